"""Runs a program so that the kernel kills it when its parent dies, even of SIGKILL.

    python -IS tether.py PARENT_PID PROGRAM [ARGUMENT ...]

Run as a file, with the standard library alone, to add no more than a few milliseconds.
"""

import ctypes
import os
import signal
import sys

_PR_SET_PDEATHSIG = 1


def tethered(command: tuple[str, ...]) -> list[str]:
    """Return the command line that runs `command` tethered to this process."""
    return [sys.executable, "-IS", __file__, str(os.getpid()), *command]


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    # Ignored signals stay so across exec: Python ignores one, a background job the other.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The parent may have died before the tether was tied.
    if os.getppid() == int(sys.argv[1]):
        os.execvp(sys.argv[2], sys.argv[2:])
