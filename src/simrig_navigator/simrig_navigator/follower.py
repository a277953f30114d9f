"""Driving a course with feedback, in either direction. It runs inside Gazebo."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from simrig_navigator.vehicle import Vehicle

BRAKING = 0.6
"""m/s², that speeds are planned with. The same goes for speeding up."""

_HARD_BRAKING = 2.0
_SPIN_UP = 2.0
"""rad/s², on the spot."""
_CREEP = 0.02
"""m/s or rad/s, at which the last of a stretch is closed."""
_CLOSING = 3.0
"""Per second, by which what is left of it shrinks before that."""
_LEAD = 0.1
"""m/s, by which a command may be ahead of the true speed."""
_NEAR = 0.001
"""Metres or radians."""
_ASTRAY = 0.5
"""Radians of error in the heading, or in a hitch angle."""


class Course(NamedTuple):
    """Chord i leads from state i to state i + 1."""

    states: Sequence[Sequence[float]]
    """x and y of the axle, a yaw that is not wrapped, and the hitch angles."""
    lengths: Sequence[float]
    """Negative in reverse, and 0 for a turn on the spot."""
    speeds: Sequence[float]
    gains: Sequence[Sequence[float]]
    """The curvature to take off for each error: of the offset, the yaw and the hitch angles."""
    scale: float
    """Metres in which an error dies away."""
    leeway: float
    """Metres by which the robot may stray."""


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _clamped(number: float, most: float) -> float:
    return min(max(number, -most), most)


class Follower:
    """It stops at the end of each *stretch*: a run of chords in one gear, or a turn on the spot.

    Attributes:
        chord: The one that the robot is on.
        covered: Metres and radians of the course that lie behind it.
        is_astray: Whether it has left the course, so that the plan no longer holds.
    """

    def __init__(self, course: Course, vehicle: Vehicle, state: Sequence[float]) -> None:
        """Start from a state like those of the course, but for whole turns of its yaw."""
        self._course, self._vehicle, self._last = course, vehicle, state
        self._yaw = course.states[0][2] + math.remainder(state[2] - course.states[0][2], math.tau)
        self._distances = [0.0, *itertools.accumulate(map(abs, course.lengths))]
        runs = (len(list(run)) for _, run in itertools.groupby(course.lengths, _sign))
        self._ends = list(itertools.accumulate(runs))[::-1]
        self._speed = self._turn_rate = self._curvature = 0.0
        self.chord, self.covered, self.is_astray = 0, 0.0, False

    @property
    def remaining(self) -> float:
        """Metres."""
        return self._distances[-1] - self._distances[self.chord]

    def command(self, state: Sequence[float], seconds: float) -> tuple[float, float] | None:
        """Return the speed and turn rate, so long after the last call; or None at the end."""
        last, self._last = self._last, state
        turned = math.remainder(state[2] - last[2], math.tau)
        moved = (state[0] - last[0]) * math.cos(state[2]) + (state[1] - last[1]) * math.sin(
            state[2]
        )
        self._yaw += turned
        while self._ends:
            if self._course.lengths[self.chord]:
                command = self._drive(state, moved, turned, seconds)
            else:
                command = self._turn(state, turned, seconds)
            if command:
                return command
            self.chord, self._speed, self._turn_rate = self._ends.pop(), 0.0, 0.0
        return None

    def _turn(
        self, state: Sequence[float], turned: float, seconds: float
    ) -> tuple[float, float] | None:
        end = self._course.states[self._ends[-1]]
        left = end[2] - self._yaw
        self.is_astray |= math.dist(state[:2], end[:2]) > self._course.leeway
        if abs(left) < 3 * _NEAR:
            return None
        rate = min(self._vehicle.turn_rate, _CREEP + _CLOSING * abs(left))
        rate = min(rate, math.sqrt(_SPIN_UP * abs(left)))
        self._turn_rate = min(rate, self._turn_rate + _SPIN_UP * seconds)
        self.covered += turned * _sign(left)
        return 0.0, self._turn_rate * _sign(left)

    def _drive(
        self, state: Sequence[float], moved: float, turned: float, seconds: float
    ) -> tuple[float, float] | None:
        course, end = self._course, self._ends[-1]
        along, errors = self._locate(state, end)
        length, (a, b) = course.lengths[self.chord], course.states[self.chord : self.chord + 2]
        left = self._distances[end] - self._distances[self.chord] - along
        off = math.hypot(errors[0], min(along, left, 0.0))
        self.is_astray |= off > course.leeway or max(map(abs, errors[1:])) > _ASTRAY
        if left < _NEAR:
            return None
        speed = min(course.speeds[self.chord], math.sqrt(2 * BRAKING * left))
        speed = min(speed, _CREEP + _CLOSING * left)
        # While the steering lags, such as a car's does, every metre adds to the error. A tight
        # bend is over within about its radius.
        metres = course.scale / max(1.0, course.scale * abs(self._curvature))
        lag = abs(turned / moved - self._curvature) * metres if abs(moved) > 1e-5 else 0.0
        speed = max(speed / (1 + (6 * lag) ** 2), min(speed, self._speed - _HARD_BRAKING * seconds))
        speed = min(speed, self._speed + BRAKING * seconds, abs(moved) / seconds + _LEAD)
        feedback = sum(g * error for g, error in zip(course.gains[self.chord], errors, strict=True))
        self._curvature = (b[2] - a[2]) / length - feedback
        if self._vehicle.turning_radius:
            self._curvature = _clamped(self._curvature, 1 / self._vehicle.turning_radius)
        most = self._vehicle.turn_rate / max(abs(self._curvature), 1e-9)
        self._speed = min(max(speed, min(_CREEP, course.speeds[self.chord])), most)
        self.covered += moved * _sign(length)
        return self._speed * _sign(length), self._speed * _sign(length) * self._curvature

    def _locate(self, state: Sequence[float], end: int) -> tuple[float, list[float]]:
        """Move on to the robot's chord. Return its metres along that, and its errors."""
        while True:
            a, b = self._course.states[self.chord : self.chord + 2]
            length, heading = self._course.lengths[self.chord], (a[2] + b[2]) / 2
            cos, sin, dx, dy = (
                math.cos(heading),
                math.sin(heading),
                state[0] - a[0],
                state[1] - a[1],
            )
            along = (cos * dx + sin * dy) * _sign(length)
            if along <= abs(length) or self.chord + 1 == end:
                break
            self.chord += 1
        part, angles = min(max(along / abs(length), 0.0), 1.0), (self._yaw, *state[3:])
        errors = (now - p - part * (q - p) for now, p, q in zip(angles, a[2:], b[2:], strict=True))
        return along, [cos * dy - sin * dx, *errors]
