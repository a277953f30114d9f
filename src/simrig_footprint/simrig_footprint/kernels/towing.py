"""The trailers' yaws by classical Runge-Kutta, with a running bound on their error.

A trailer's axle cannot slide sideways, so its turn rate is the sideways speed of its pivot over the
length of its drawbar. docs/footprint-proof.md has the bound. Time runs from 0 to 1 over a leg.
"""

import math

from simrig_footprint.kernels.compiling import inlined, shared
from simrig_footprint.kernels.layout import Point, Train
from simrig_footprint.shapes import Floats

YAW, ERROR, TOP_SPEED, TOP_ACCELERATION, _COS, _SIN, _RATE, _MEAN_RATE, _FORWARD_SPEED = range(9)
WORK_ROWS = 9
"""The rows of `work`, which has a column for each link. Speeds are those of a trailer's pivot."""

_LOST = 1.0
"""An error of this many radians is beyond every budget, and keeps the bound from overflowing."""

_ROUNDING = 4e-16
_STAGE_TIMES = (0.0, 0.5, 0.5, 1.0)
_STAGE_WEIGHTS = (1 / 6, 1 / 3, 1 / 3, 1 / 6)


@inlined
def _turned(work: Floats, link: int, angle: float) -> Point:
    """Return a link's direction after a turn. The series are exact to rounding up to 0.05 rad."""
    x, y, square = work[_COS, link], work[_SIN, link], angle * angle
    if angle == 0:
        return x, y
    fourth = square * square
    cos = 1 - square / 2 + fourth * (1 / 24 - square * (1 / 720) + fourth * (1 / 40320))
    sin = angle * (1 - square * (1 / 6) + fourth * (1 / 120 - square * (1 / 5040)))
    return x * cos - y * sin, y * cos + x * sin


@shared
def tow(train: Train, work: Floats, dx: float, dy: float, turn: float, h: float) -> None:
    """Advance `work[YAW]` by the part `h` of a leg, in which the robot moves and turns so far."""
    # The robot's own direction matters only if the first pivot is off its origin.
    for link in range(0 if train[1].pivot else 1, len(train)):
        work[_COS, link], work[_SIN, link] = math.cos(work[YAW, link]), math.sin(work[YAW, link])
        work[_RATE, link] = work[_MEAN_RATE, link] = 0.0
    for stage in range(4):
        lead = _STAGE_TIMES[stage] * h
        cos, sin = _turned(work, 0, lead * turn) if train[1].pivot else (0.0, 0.0)
        vx, vy, rate = dx, dy, turn
        for link in range(1, len(train)):
            span = train[link].pivot - train[link - 1].drawbar
            vx, vy = vx - span * rate * sin, vy + span * rate * cos
            cos, sin = _turned(work, link, lead * work[_RATE, link])
            rate = (vy * cos - vx * sin) * (1 / train[link].drawbar)
            if stage == 0:
                work[_FORWARD_SPEED, link] = vx * cos + vy * sin
            work[_RATE, link] = rate
            work[_MEAN_RATE, link] += _STAGE_WEIGHTS[stage] * rate
    work[YAW, 0] += h * turn
    for link in range(1, len(train)):
        work[YAW, link] += h * work[_MEAN_RATE, link]


@inlined
def bound_errors(train: Train, work: Floats, h: float, local_error: float) -> None:
    """Advance `work[ERROR]`, in radians, by the step that `tow` has just taken."""
    velocity_error = 0.0
    for link in range(1, len(train)):
        speed, share = work[TOP_SPEED, link], h / train[link].drawbar
        error = work[ERROR, link]
        # exp(x) <= 1 + x + x * x wherever x <= 1, and these exponents are far smaller.
        fastest = share * speed
        worst_growth = 1 + fastest + fastest * fastest
        inherited = share * velocity_error * worst_growth
        peak = error * worst_growth + inherited
        # Going forwards shrinks the error, and going backwards feeds it.
        unsure = h * work[TOP_ACCELERATION, link] + speed * (fastest + peak)
        exponent = share * (unsure - work[_FORWARD_SPEED, link])
        error = error * (1 + exponent + exponent * exponent) + inherited
        error += local_error + _ROUNDING * (1 + abs(work[YAW, link]))
        work[ERROR, link] = min(error, _LOST)
        if link + 1 < len(train):
            ratio = train[link + 1].pivot / train[link].drawbar
            velocity_error = velocity_error * max(1.0, abs(ratio)) + abs(1 - ratio) * speed * peak


@inlined
def drift(train: Train, work: Floats, margin: float) -> tuple[float, int]:
    """Return the most metres by which a point within `margin` of a trailer may be off, and which.

    An error in a trailer's yaw swings that trailer, and shifts all those behind it.
    """
    most, worst, shift = 0.0, 0, 0.0
    for link in range(1, len(train)):
        error, drawbar = work[ERROR, link], train[link].drawbar
        metres = shift + error * (drawbar + train[link].reach + margin)
        if metres > most:
            most, worst = metres, link
        if link + 1 < len(train):
            shift += error * abs(drawbar - train[link + 1].pivot)
    return most, worst
