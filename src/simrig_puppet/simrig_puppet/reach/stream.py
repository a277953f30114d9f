"""Goals as they come from ROS, and which of a topic's are to be solved next."""

import math
import threading
from typing import NamedTuple

from simrig_core.transforms import Quaternion, Vector

_LIFETIME = 0.5
"""Wall-clock seconds for which a goal is part of a stream."""

_LONGEST_STRIDE = 0.15
"""Metres from one goal of a stream to the next."""


class Wish(NamedTuple):
    """A goal in a named frame. Nothing in it has been checked."""

    link: str
    frame: str
    position: Vector
    rotation: Quaternion | None


class Stream:
    """The newest goal of each link. One thread may add while another takes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._newest: dict[str, tuple[Wish, float]] = {}
        self._waiting: set[str] = set()
        self._is_following = True

    def add(self, wish: Wish, now: float) -> bool:
        """Replace a link's goal. Return True unless a `take` was due already."""
        with self._lock:
            last, then = self._newest.get(wish.link, (wish, -math.inf))
            is_near = math.dist(wish.position, last.position) <= _LONGEST_STRIDE
            self._is_following &= is_near and wish.frame == last.frame and now - then <= _LIFETIME
            self._newest[wish.link] = (wish, now)
            was_idle = not self._waiting
            self._waiting.add(wish.link)
            return was_idle

    def take(self, now: float) -> tuple[list[Wish], bool]:
        """Return the goals that are new or still alive, and whether each follows on its last."""
        with self._lock:
            self._newest = {
                link: (wish, then)
                for link, (wish, then) in self._newest.items()
                if link in self._waiting or now - then <= _LIFETIME
            }
            is_following, self._is_following, self._waiting = self._is_following, True, set()
            return [wish for wish, _ in self._newest.values()], is_following
