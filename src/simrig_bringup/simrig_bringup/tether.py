"""Runs a program so that the kernel kills it when its parent dies, even of SIGKILL.

    python -IS tether.py PARENT_PID INTERRUPT PROGRAM [ARGUMENT ...]

INTERRUPT is `held` to start the program with SIGINT blocked, and else `free`.
Run as a file, with the standard library alone, to add no more than a few milliseconds.
"""

import ctypes
import os
import signal
import sys

PID_VARIABLE = "SIMRIG_PID_FILE"
"""Names a file, which is given the program's process id."""

_PR_SET_PDEATHSIG = 1


def tethered(command: tuple[str, ...], *, holds_interrupt: bool = False) -> list[str]:
    """Return the command line that runs `command` tethered to this process.

    `holds_interrupt` is for simrig's own nodes, which unblock SIGINT once they can end quietly.
    """
    interrupt = "held" if holds_interrupt else "free"
    return [sys.executable, "-IS", __file__, str(os.getpid()), interrupt, *command]


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    # Ignored signals stay so across exec: Python ignores one, a background job the other.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    how = signal.SIG_BLOCK if sys.argv[2] == "held" else signal.SIG_UNBLOCK
    signal.pthread_sigmask(how, {signal.SIGINT})
    # Gazebo is the slowest to start, so a node leaves it a core until it has been made. Unlike
    # a lower priority, that can be undone with no privilege: see `simrig_ros.node.making_nodes`.
    cores = sorted(os.sched_getaffinity(0))
    if sys.argv[2] == "held" and len(cores) > 1:
        os.environ["SIMRIG_CORES"] = " ".join(map(str, cores))
        os.sched_setaffinity(0, cores[1:])
    if pid_file := os.environ.pop(PID_VARIABLE, ""):
        with open(pid_file, "w") as file:
            file.write(str(os.getpid()))
    # The parent may have died before the tether was tied.
    if os.getppid() == int(sys.argv[1]):
        os.execvp(sys.argv[3], sys.argv[3:])
