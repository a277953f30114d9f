"""The trailers' yaws by classical Runge-Kutta, with a running bound on their error.

A trailer's axle cannot slide sideways, so its turn rate is the sideways speed of its pivot over the
length of its drawbar. docs/footprint.md derives the bound.
"""

import math

import numpy as np
from numpy.typing import NDArray

from simrig_footprint.kernels.compiling import kernel
from simrig_footprint.shapes import Floats

_LOST = 1.0
"""An error of this many radians is beyond every budget, and keeps the bound from overflowing."""

_ROUNDING = 4e-16
_STAGE_TIMES = (0.0, 0.5, 0.5, 1.0)
_STAGE_WEIGHTS = (1 / 6, 1 / 3, 1 / 3, 1 / 6)
_YAW, _RATE, _MEAN_RATE, _FORWARD_SPEED, _ERROR = range(5)


@kernel
def tow(
    changes: Floats,
    steps: NDArray[np.int64],
    substeps: NDArray[np.int64],
    local_errors: Floats,
    speeds: Floats,
    accelerations: Floats,
    pivots: Floats,
    drawbars: Floats,
    yaws: Floats,
    errors: Floats,
    state: Floats,
) -> None:
    """Fill in `yaws[1:, 1:]`, and `errors[1:]` in radians.

    Args:
        changes: The robot's change in x, y and yaw over each leg.
        steps: Steps in each leg; a sample is stored after each.
        substeps: Runge-Kutta steps in each step of a leg.
        local_errors: A bound on the error that one of them adds.
        speeds: A bound on each pivot's speed over each leg.
        accelerations: The same for its acceleration.
        pivots: Each hitch's x.
        drawbars: Each hitch's drawbar.
        yaws: Samples x links; the first sample and the robot's column are given.
        errors: Samples x trailers.
        state: Zeros to work in, 5 x trailers or more.
    """
    trailers = len(drawbars)
    for trailer in range(trailers):
        state[_YAW, trailer] = yaws[0, trailer + 1]
    sample = 0
    for leg in range(len(steps)):
        h = 1.0 / (steps[leg] * substeps[leg])
        turn = changes[leg, 2]
        for _ in range(steps[leg]):
            for substep in range(substeps[leg]):
                for stage in range(4):
                    lead = _STAGE_TIMES[stage] * h
                    vx, vy = changes[leg, 0], changes[leg, 1]
                    if pivots[0] != 0:
                        yaw = yaws[sample, 0] + turn * (substep * h + lead)
                        vx -= pivots[0] * turn * math.sin(yaw)
                        vy += pivots[0] * turn * math.cos(yaw)
                    for trailer in range(trailers):
                        yaw = state[_YAW, trailer] + lead * state[_RATE, trailer]
                        cos, sin = math.cos(yaw), math.sin(yaw)
                        rate = (vy * cos - vx * sin) / drawbars[trailer]
                        if stage == 0:
                            state[_FORWARD_SPEED, trailer] = vx * cos + vy * sin
                            state[_MEAN_RATE, trailer] = 0.0
                        state[_RATE, trailer] = rate
                        state[_MEAN_RATE, trailer] += _STAGE_WEIGHTS[stage] * rate
                        if trailer + 1 < trailers:
                            span = pivots[trailer + 1] - drawbars[trailer]
                            vx, vy = vx - span * rate * sin, vy + span * rate * cos

                velocity_error = 0.0
                for trailer in range(trailers):
                    speed, drawbar = speeds[leg, trailer], drawbars[trailer]
                    error = state[_ERROR, trailer]
                    # exp(x) <= 1 + x + x * x wherever x <= 1, and these exponents are far smaller.
                    fastest = h * speed / drawbar
                    worst_growth = 1 + fastest + fastest * fastest
                    inherited = h * velocity_error / drawbar * worst_growth
                    peak = error * worst_growth + inherited
                    # Going forwards shrinks the error, and going backwards feeds it.
                    unsure = h * accelerations[leg, trailer] + speed * (fastest + peak)
                    exponent = h * (unsure - state[_FORWARD_SPEED, trailer]) / drawbar
                    error = error * (1 + exponent + exponent * exponent) + inherited
                    error += local_errors[leg] + _ROUNDING * (1 + abs(state[_YAW, trailer]))
                    state[_ERROR, trailer] = min(error, _LOST)
                    state[_YAW, trailer] += h * state[_MEAN_RATE, trailer]
                    if trailer + 1 < trailers:
                        ratio = pivots[trailer + 1] / drawbar
                        velocity_error *= max(1.0, abs(ratio))
                        velocity_error += abs(1 - ratio) * speed * peak
            sample += 1
            for trailer in range(trailers):
                yaws[sample, trailer + 1] = state[_YAW, trailer]
                errors[sample, trailer] = state[_ERROR, trailer]
