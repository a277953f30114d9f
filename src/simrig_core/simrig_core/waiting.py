"""The one way to wait for something: with a condition and a deadline."""

import time
from collections.abc import Callable
from typing import TypeVar

from simrig_core.errors import SimrigError

T = TypeVar("T")


class WaitTimeoutError(SimrigError):
    """What was waited for did not happen in time."""


def wait_until(
    condition: Callable[[], T | None], what: str, timeout: float = 60.0, *, gap: float = 0.005
) -> T:
    """Poll until the condition returns a true value, and return that value.

    Args:
        condition: Called again after each `gap`.
        what: Completes the sentence "gave up waiting for ...".
        timeout: Wall-clock seconds.
        gap: Wall-clock seconds too.
    """
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise WaitTimeoutError(f"gave up waiting for {what} after {timeout:g} s")
        time.sleep(gap)
    return result
