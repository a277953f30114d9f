# shellcheck shell=bash
# What ./simrig adds to the system's ROS 2 from PyPI. It all goes in the workspace's folder, so that
# it takes no root and replaces nothing of the system's.

# Has the function $3 fill the folder $1 from the requirements $2, unless that is done.
ensure_filled() {
  local folder=$1 requirements=$SIMRIG_ROOT/env/$2 fill=$3 digest
  # A virtual environment cannot be moved, and a wheel suits one Python.
  digest=$({ echo "$folder"; python3 --version; cat "$requirements" "$SIMRIG_ROOT/env/pip-pins.txt"; } | sha256sum | cut -c1-16)
  [[ -e $folder/.$digest ]] && return 0
  mkdir -p "$(dirname "$folder")"
  (
    flock 9
    [[ -e $folder/.$digest ]] && exit 0
    say "installing env/$2 into $folder"
    rm -rf "$folder"
    "$fill" "$folder" "$requirements" ||
      give_up "could not install env/$2; see above. It needs python3-pip, and a connection to PyPI."
    touch "$folder/.$digest"
  ) 9>"$folder.lock" >&2
}

install_libraries() {
  python3 -m pip install --quiet --root-user-action ignore --no-deps --target "$1" --requirement "$2"
}

# Puts the libraries that a run needs on PYTHONPATH, unless the system has them all.
use_libraries() {
  local folder=$1 names
  mapfile -t names < <(grep '^[a-z]' "$SIMRIG_ROOT/env/ubuntu-requirements.txt")
  # The module of pin-pink is pink.
  if [[ ! -d $folder ]] && has_modules "${names[@]#pin-}"; then
    return 0
  fi
  ensure_filled "$folder" ubuntu-requirements.txt install_libraries
  export PYTHONPATH=$folder${PYTHONPATH:+:$PYTHONPATH}
}

# The tests need newer libraries than the system's. Only the tests' own Python sees those: the nodes
# that they start run on the system's, as a user's do.
install_test_tools() {
  python3 -m venv --system-site-packages --without-pip "$1" &&
    "$1/bin/python3" -m pip install --quiet --no-warn-conflicts --requirement "$2"
}

# Prints the Python that has the tests' tools.
test_python() {
  ensure_filled "$1" ubuntu-test-requirements.txt install_test_tools && echo "$1/bin/python3"
}
