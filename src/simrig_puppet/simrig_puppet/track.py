"""One joint's part of a trajectory, with the splines of joint_trajectory_controller."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

Setpoint = tuple[float, float, float]
"""A position, a velocity and an acceleration."""


class Knot(NamedTuple):
    """What a joint does at one moment, in simulated seconds."""

    time: float
    position: float
    velocity: float | None = None
    acceleration: float | None = None


class Track:
    """Straight between knots; cubic if both have a velocity; quintic with accelerations too."""

    def __init__(self, present: Knot, knots: Sequence[Knot]) -> None:
        """Lead from the joint's present state to the first knot, unless that is past."""
        self._knots = [present, *knots] if present.time < knots[0].time else list(knots)
        self._times = [knot.time for knot in self._knots]
        self.end_time = self._times[-1]
        self._piece: tuple[int, tuple[float, ...]] = (0, ())

    def at(self, time: float) -> Setpoint:
        """Return where it is at a time. Before the start and after the end it stands still."""
        after = bisect_right(self._times, time)
        if after in (0, len(self._times)):
            return self._knots[-1 if after else 0].position, 0.0, 0.0
        if after != self._piece[0]:
            self._piece = (after, _coefficients(*self._knots[after - 1 : after + 1]))
        t, (c0, c1, c2, c3, c4, c5) = time - self._times[after - 1], self._piece[1]
        return (
            c0 + t * (c1 + t * (c2 + t * (c3 + t * (c4 + t * c5)))),
            c1 + t * (2 * c2 + t * (3 * c3 + t * (4 * c4 + t * 5 * c5))),
            2 * c2 + t * (6 * c3 + t * (12 * c4 + t * 20 * c5)),
        )


def _coefficients(first: Knot, second: Knot) -> tuple[float, ...]:
    """Return those of the polynomial in the time since `first`, from the constant up."""
    (start, position, v0, a0), (end, goal, v1, a1) = first, second
    span = end - start
    slope = (goal - position) / span
    if v0 is None or v1 is None:
        return position, slope, 0.0, 0.0, 0.0, 0.0
    if a0 is None or a1 is None:
        c2, c3 = (3 * slope - 2 * v0 - v1) / span, (v0 + v1 - 2 * slope) / span**2
        return position, v0, c2, c3, 0.0, 0.0
    # What a steady acceleration of a0 would leave undone, each as an acceleration.
    p, v, a = (slope - v0) / span - a0 / 2, (v1 - v0) / span - a0, a1 - a0
    c3, c4, c5 = 10 * p - 4 * v + a / 2, 7 * v - 15 * p - a, 6 * p - 3 * v + a / 2
    return position, v0, a0 / 2, c3 / span, c4 / span**2, c5 / span**3
