"""Subscribing and unsubscribing without crashing the thread that receives.

gz-transport polls its ZeroMQ socket outside its lock, and each poll matches a message against the
subscribed topics. If another thread changes those just then, the process dies of a segmentation
fault. So while messages flow, the receiving thread makes the changes itself, between two of them.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

_QUIET = 0.05
"""Wall-clock seconds without a message, after which none is likely to be under way."""


class _Reception:
    """A process has one, as it has one socket."""

    def __init__(self) -> None:
        self._changes: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._quiet_at = -math.inf
        self._thread: int | None = None

    def between_messages(self, change: Callable[[], T]) -> T:
        """Call `change` when it is safe, and return its result. This may wait for a moment."""
        patience = self._quiet_at - time.monotonic()
        if patience > 0 and threading.get_ident() != self._thread:
            outcome: Future[T] = Future()
            self._changes.append((change, outcome))
            wait([outcome], patience)
            if not outcome.cancel():
                return outcome.result()
        return change()

    def after_message(self, callback: FrameType | None) -> None:
        """Make the changes that wait. Each callback ends with this, and passes its own frame."""
        if callback and callback.f_back:
            return  # What this process publishes is delivered at once, in the publishing thread.
        self._thread, self._quiet_at = threading.get_ident(), time.monotonic() + _QUIET
        while self._changes:
            change, outcome = self._changes.popleft()
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(change())
                except Exception as error:
                    outcome.set_exception(error)


reception = _Reception()
