"""How every simrig program ends: an exit status, and for a known fault a message."""

import os
import select
import sys
from collections.abc import Callable

from simrig_core.errors import SimrigError

INTERRUPTED = 130
READER_GONE = 141
"""As a shell reports SIGINT and SIGPIPE."""


def run_command(command: Callable[[], int | None]) -> int:
    """Call the command and return its exit status. A SimrigError is printed with no traceback."""
    try:
        try:
            return command() or 0
        finally:
            sys.stdout.flush()
    except SimrigError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        return error.exit_status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        if not _is_output_closed():
            raise
        # As after `| head`. Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_GONE


def _is_output_closed() -> bool:
    outputs = select.poll()
    for stream in (sys.stdout, sys.stderr):
        outputs.register(stream, select.POLLERR)
    return bool(outputs.poll(0))
