"""One question to the planner, in the terms of its kernels."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from simrig_footprint import Footprint
from simrig_footprint.shapes import Floats
from simrig_planner.kernels.curves import MAX_WORDS, PIECES
from simrig_planner.kernels.layout import MAX_TRAILERS, Room, Site
from simrig_planner.rig import Rig

GOAL_DISTANCE = 0.01
GOAL_ANGLE = np.radians(1)
"""How near to the goal a path ends, in metres, and in radians of yaw and of each hitch angle."""


class Deadline:
    """The end of a search's time."""

    def __init__(
        self, seconds: float, idle: Callable[[], float], is_cancelled: Callable[[], bool]
    ) -> None:
        """`idle` gives the seconds so far that do not count."""
        self.seconds, self._idle, self._is_cancelled = seconds, idle, is_cancelled
        self._began = time.monotonic()
        self.has_ended_work = False

    @property
    def elapsed(self) -> float:
        """Wall-clock seconds."""
        return time.monotonic() - self._began - self._idle()

    def is_over(self, grace: float = 0.0) -> bool:
        """Return whether the caller, who may take so many seconds more, must stop."""
        is_over = self.elapsed >= self.seconds + grace or self._is_cancelled()
        self.has_ended_work |= is_over
        return is_over

    def give_up(self) -> None:
        """Bring the end forward to now."""
        self.seconds = min(self.seconds, self.elapsed)


@dataclass
class Problem:
    """States count from the start's position, as `kernels.layout` says."""

    footprint: Footprint
    rig: Rig
    site: Site
    start: Floats
    goals: Floats
    """Free states at the goal: several if its yaw or hitch angles are open, the best first."""
    has_goal_yaw: bool
    has_goal_hitches: bool
    random: np.random.Generator
    deadline: Deadline
    room: Room = field(init=False)

    def __post_init__(self) -> None:
        self.room = Room(
            words=np.zeros((MAX_WORDS, PIECES, 2)),
            costs=np.zeros(MAX_WORDS),
            pieces=np.zeros((PIECES + MAX_TRAILERS, 2)),
            states=np.zeros((5, len(self.start))),
            algebra=np.zeros((2 + MAX_TRAILERS, MAX_TRAILERS)),
        )

    def arrives(self, state: Floats, share: float = 0.5) -> bool:
        """Return whether a state is at the goal, within this share of what is allowed."""
        miss = state - self.goals[0]
        angles = np.diff(miss[2:]) if self.has_goal_hitches else np.empty(0)
        yaw = (miss[2] + np.pi) % (2 * np.pi) - np.pi if self.has_goal_yaw else 0.0
        worst = max(abs(yaw), np.abs(angles).max(initial=0))
        return bool(np.hypot(*miss[:2]) <= share * GOAL_DISTANCE and worst <= share * GOAL_ANGLE)
