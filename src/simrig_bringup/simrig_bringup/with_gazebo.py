"""`simrig with-gazebo COMMAND ...`: run a command that must find simrig's Gazebo, and not ROS's."""

import json
import os
import signal
import sys

from simrig_core.errors import InputError
from simrig_gazebo.install import gazebo_variables

_SET_ASIDE = "SIMRIG_SET_ASIDE"
"""A variable that holds, as JSON, what the changed variables were in the user's shell."""


def set_aside() -> dict[str, str]:
    """Return the user's values of the variables that simrig changes, or has changed, for Gazebo."""
    earlier: dict[str, str] = json.loads(os.environ.get(_SET_ASIDE, "{}"))
    return earlier | {name: os.environ.get(name, "") for name in gazebo_variables(os.environ)}


def restart_with_gazebo() -> None:
    """Start this program again if it would load the wrong Gazebo's libraries.

    The dynamic loader reads LD_LIBRARY_PATH only when a process starts.
    """
    if changes := gazebo_variables(os.environ):
        environment = {**os.environ, **changes, _SET_ASIDE: json.dumps(set_aside())}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)


def main(argv: list[str]) -> int:
    """Become the command. The variables are right already, as for every simrig command."""
    if not argv:
        raise InputError("name a command, as in: simrig with-gazebo gz topic --list")
    if argv[0] in ("-h", "--help"):
        print(__doc__)
        return 0
    # Python ignores it, and so would the command: `gz topic --echo | head` would never end.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvp(argv[0], argv)
    except OSError as error:
        raise InputError(f"cannot run {argv[0]!r}: {error.strerror}") from None
