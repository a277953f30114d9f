#!/usr/bin/env bash
# Adds optional parts to the self-contained environment that is active: install_parts.sh PART ...
# A part is the lines of pip-pins.txt that name it in their comment.
set -eo pipefail

SIMRIG_ROOT=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=env/environment.sh
source "$SIMRIG_ROOT/env/environment.sh"
# shellcheck source=env/setup_steps.sh
source "$SIMRIG_ROOT/env/setup_steps.sh"

for part in "$@"; do
  stamp=$SIMRIG_PREFIX/.simrig-steps/part.$part
  [[ -e $stamp ]] && continue
  (
    flock 9
    [[ -e $stamp ]] && exit 0
    say "installing the libraries for '$part' from PyPI, once"
    grep -E "# $part\$" "$SIMRIG_ROOT/env/pip-pins.txt" | install_pins ||
      give_up "could not install the libraries for '$part'; see above"
    touch "$stamp"
  ) 9>"$SIMRIG_PREFIX.lock" >&2
done
