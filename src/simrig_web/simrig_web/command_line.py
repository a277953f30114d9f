"""Keeps a run's token out of `ps`."""

import re
from pathlib import Path


def hide_token_argument() -> None:
    """Overwrite `token:=...` in this process's command line, which every user can read.

    Python has only copies of the arguments, such as `sys.argv`, and those stay as they are.
    """
    for match in re.finditer(rb"\0token:=([^\0]+)", Path("/proc/self/cmdline").read_bytes()):
        import ctypes  # Most commands have no token.

        start = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[45])  # arg_start
        ctypes.memset(start + match.start(1), ord("*"), len(match[1]))
