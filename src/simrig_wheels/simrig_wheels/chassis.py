"""How a base's wheels and its motion go together. Lengths are metres, and angles radians.

A *twist* is forward and leftward speed and rate of turn, of the point that the wheels are measured
from: the middle between them, or for a steered base the middle of the axle that does not steer.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

Twist = tuple[float, float, float]

STILL: Twist = (0.0, 0.0, 0.0)


class Wheel(NamedTuple):
    """A driven wheel."""

    joint: str
    radius: float
    y: float
    """How far to the left it is. For a mecanum wheel, half the wheelbase is added to that."""
    roller: int = 0
    """1 if a mecanum wheel turns forward as the base moves left, and -1 if it turns back."""
    pivot: int | None = None
    """The index of the Pivot that carries it, if one does."""


class Pivot(NamedTuple):
    """A steering joint."""

    joint: str
    x: float
    """The wheelbase; negative if the rear steers."""
    y: float
    sign: int = 1
    """-1 if its axis points down."""
    limit: float = math.pi / 2
    rate: float = math.inf


class Chassis(NamedTuple):
    """With no pivots it is differential, or holonomic if its wheels have rollers."""

    wheels: Sequence[Wheel] = ()
    pivots: Sequence[Pivot] = ()

    def steering(self, twist: Twist) -> list[float] | None:
        """Return each pivot's angle to the left, or None if the twist leaves that open."""
        forward, _, turn = twist
        if forward:
            curvature = turn / forward
        elif turn and self._turns_on_the_spot:
            curvature = math.copysign(1e9, turn)
        else:
            return None
        side = math.copysign(1.0, curvature)
        sharpest = max(abs(p.x) / math.tan(p.limit) + side * p.y for p in self.pivots)
        curvature = side * min(abs(curvature), 1 / max(sharpest, 1e-9))
        return [math.atan2(p.x * curvature, 1 - p.y * curvature) for p in self.pivots]

    def wheel_rates(self, twist: Twist, angles: Sequence[float]) -> list[float]:
        """Return each wheel's rad/s. They suit the pivots' present angles, so that none scrubs."""
        forward, left, turn = twist
        if self._turns_on_the_spot:
            x, angle = self.pivots[0].x, angles[0]
            speed = forward * math.cos(angle) + turn * x * math.sin(angle)
            return [speed / wheel.radius for wheel in self.wheels]
        if self.pivots:
            curvature = self._curvature(angles)
            return [forward * self._pace(w, curvature) / w.radius for w in self.wheels]
        return [(forward + w.roller * left - w.y * turn) / w.radius for w in self.wheels]

    def twist(self, rates: Sequence[float], angles: Sequence[float]) -> Twist:
        """Undo `wheel_rates`. From the angles that the wheels have turned, it gives distances."""
        speeds = [(w, rate * w.radius) for w, rate in zip(self.wheels, rates, strict=True)]
        if self._turns_on_the_spot:
            speed, angle = fmean(speed for _, speed in speeds), angles[0]
            return (speed * math.cos(angle), 0.0, speed * math.sin(angle) / self.pivots[0].x)
        if self.pivots:
            curvature = self._curvature(angles)
            paces = sum(self._pace(wheel, curvature) ** 2 for wheel in self.wheels)
            forward = sum(speed * self._pace(w, curvature) for w, speed in speeds) / (paces or 1.0)
            return (forward, 0.0, forward * curvature)
        middle = fmean(wheel.y for wheel in self.wheels)
        spread = sum((wheel.y - middle) ** 2 for wheel in self.wheels)
        turn = sum(speed * (middle - wheel.y) for wheel, speed in speeds) / spread
        left = fmean(speed * wheel.roller for wheel, speed in speeds)
        return (fmean(speed for _, speed in speeds) + middle * turn, left, turn)

    @property
    def turning_radius(self) -> float:
        """That of the tightest turn that any of Gazebo's drives would give it; 0 is on the spot."""
        radii = (abs(p.x) / math.sin(p.limit) + abs(p.y) for p in self.pivots)
        return max(radii, default=0.0)

    @property
    def _turns_on_the_spot(self) -> bool:
        """Whether it is a tricycle whose steered wheel drives it."""
        return len(self.pivots) == 1 and all(wheel.pivot == 0 for wheel in self.wheels)

    def _curvature(self, angles: Sequence[float]) -> float:
        return fmean(
            math.sin(angle) / (p.x * math.cos(angle) + p.y * math.sin(angle))
            for p, angle in zip(self.pivots, angles, strict=True)
        )

    def _pace(self, wheel: Wheel, curvature: float) -> float:
        """Return how far a wheel rolls in a metre of a curve."""
        along = 1 - wheel.y * curvature
        if wheel.pivot is None:
            return along
        return math.hypot(along, self.pivots[wheel.pivot].x * curvature)


def advance(pose: Twist, distances: Twist) -> Twist:
    """Return x, y and yaw after an arc, which is given in the frame of its start."""
    (x, y, yaw), (forward, left, turn) = pose, distances
    chord = math.sin(turn / 2) / (turn / 2) if turn else 1.0
    cos, sin = chord * math.cos(yaw + turn / 2), chord * math.sin(yaw + turn / 2)
    return (x + forward * cos - left * sin, y + forward * sin + left * cos, yaw + turn)


class Limit(NamedTuple):
    """Of one of a twist's speeds, and of how fast it changes while it is forward or in reverse."""

    lowest: float = -math.inf
    highest: float = math.inf
    forward: tuple[float, float] = (-math.inf, math.inf)
    reverse: tuple[float, float] = (-math.inf, math.inf)

    def approach(self, speed: float, wanted: float, seconds: float) -> float:
        """Return the speed that is allowed so much later."""
        wanted = min(max(wanted, self.lowest), self.highest)
        down, up = self.forward if (speed or wanted) > 0 else self.reverse
        return min(max(wanted, speed + down * seconds), speed + up * seconds)
