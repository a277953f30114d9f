"""How every simrig program ends: an exit status, and for a known fault a message."""

import sys
from collections.abc import Callable

from simrig_core.errors import SimrigError

INTERRUPTED = 130


def run_command(command: Callable[[], int | None]) -> int:
    """Call the command and return its exit status. A SimrigError is printed with no traceback."""
    try:
        return command() or 0
    except SimrigError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        return error.exit_status
    except KeyboardInterrupt:
        return INTERRUPTED
