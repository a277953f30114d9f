"""What the node asks of the system's joints, and how that ends. Joints are known by their index."""

from enum import StrEnum, auto
from typing import NamedTuple


class Trajectory(NamedTuple):
    """Points for some of the joints."""

    stamp: float
    """The simulated time from which `times` count; 0 is the moment of its arrival."""
    times: list[float]
    points: dict[int, list[tuple[float, float | None, float | None]]]
    """For each time a position, and a velocity and an acceleration where they are given."""


class Supervision(NamedTuple):
    """How far joints may be off their trajectory, in position and velocity. 0 is any distance."""

    path: dict[int, tuple[float, float]]
    goal: dict[int, tuple[float, float]]
    patience: float
    """Seconds after the end, within which `goal` must hold; 0 is no limit."""
    endless: list[int]
    """The joints that turn without end."""


class Grip(NamedTuple):
    """One joint goes to a position, unless something stops it."""

    joint: int
    position: float
    effort: float
    speed: float
    """These two are the most that it may use; 0 is all that it has."""
    tolerance: float
    stall_speed: float
    patience: float
    """Seconds at less than `stall_speed`, after which it has stalled."""


class Outcome(StrEnum):
    """How a goal ends."""

    ARRIVED = auto()
    STALLED = auto()
    STRAYED = auto()
    LATE = auto()
    REPLACED = auto()
    CANCELLED = auto()


class Progress(NamedTuple):
    """A goal's joints at one moment."""

    time: float
    elapsed: float
    desired: list[tuple[float, float, float]]
    """Position, velocity and acceleration."""
    actual: list[tuple[float, float, float]]
    """Position, velocity and effort."""
