"""Saying again what gz-transport says only once.

A publisher sends nothing until a subscriber has registered with it. The subscriber does that in one
UDP datagram, which nobody acknowledges or repeats. A busy process drops datagrams, since its socket
also gets those of every other Gazebo program on the machine, and the topic then stays silent for
good. So a connection that shows no sign of life is asked for again.
"""

import threading
import time
from collections.abc import Callable
from typing import ClassVar

SHORTEST_GAP = 1.0
LONGEST_GAP = 8.0
"""Wall-clock seconds between two reminders. The gap doubles, as a topic may be rightly silent."""

_TICK = 0.25
_PACE = 0.005
"""Seconds after each reminder, so that those of many topics do not flood a socket themselves."""


class Reminder:
    """While it is active, calls `remind` now and then unless `is_connected`."""

    _active: ClassVar[dict["Reminder", None]] = {}
    _has_thread = threading.Lock()

    def __init__(self, is_connected: Callable[[], bool], remind: Callable[[], None]) -> None:
        """Both are called in a thread that all reminders share."""
        self._is_connected, self._remind = is_connected, remind

    def start(self) -> None:
        """Take the first look a moment from now."""
        self._look_in(SHORTEST_GAP)
        self._active[self] = None
        if self._has_thread.acquire(blocking=False):
            threading.Thread(target=self._serve_all, daemon=True).start()

    def stop(self) -> None:
        """Look no more."""
        self._active.pop(self, None)

    def _look_in(self, gap: float) -> None:
        self._gap, self._due = gap, time.monotonic() + gap

    def _look(self) -> None:
        if self._is_connected():
            self._look_in(SHORTEST_GAP)
        else:
            self._remind()
            self._look_in(min(2 * self._gap, LONGEST_GAP))
            time.sleep(_PACE)

    @classmethod
    def _serve_all(cls) -> None:
        while True:
            time.sleep(_TICK)
            for reminder in list(cls._active):
                if reminder in cls._active and time.monotonic() >= reminder._due:
                    reminder._look()
