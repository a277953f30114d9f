"""Cutting a motion into steps so short that every point moves along a chord, but for a known slack.

docs/footprint-proof.md derives the bounds. Time runs from 0 to 1 over each leg of the path.
"""

import math

from simrig_footprint.kernels import towing
from simrig_footprint.kernels.compiling import inlined, kernel, shared
from simrig_footprint.kernels.layout import (
    FREE,
    JACKKNIFE,
    TOO_FINE,
    TOO_LONG,
    UNDECIDED,
    Track,
    Train,
)
from simrig_footprint.kernels.towing import ERROR, TOP_ACCELERATION, TOP_SPEED, YAW
from simrig_footprint.shapes import Floats

STRIDE = 0.5
"""The most metres that a link's origin travels in one step."""

ERROR_SHARE = 0.2
"""The part of the tolerance that the chords may use, and the part that integration may use."""

MAX_SUBSTEPS = 200_000_000
"""The most Runge-Kutta steps, times links, that a motion may take."""

_COARSEST, _USUAL, _FINEST = 0.25, 0.04, 0.0006
"""Runge-Kutta steps, as parts of the radius of convergence. Below them rounding prevails."""

_ROUGH_BUDGET = 0.015
"""Metres that a first look uses in the place of a share of the tolerance."""


@shared
def place_links(train: Train, track: Track, sample: int, x: float, y: float) -> None:
    """Fill in a sample's frames, from its yaws and the robot's position."""
    cos = sin = 0.0
    for link in range(len(train)):
        x, y = x + train[link].pivot * cos, y + train[link].pivot * sin
        cos, sin = math.cos(track.yaws[sample, link]), math.sin(track.yaws[sample, link])
        x, y = x - train[link].drawbar * cos, y - train[link].drawbar * sin
        frame = track.frames[sample, link]
        frame[0], frame[1], frame[2], frame[3] = x, y, cos, sin


@shared
def cut_step(train: Train, track: Track, step: int, part: float) -> None:
    """Move the sample at a step's end back, to where this part of the step has passed."""
    distances, yaws, frames = track.distances, track.yaws, track.frames
    distances[step + 1] = distances[step] + part * (distances[step + 1] - distances[step])
    for link in range(len(train)):
        yaws[step + 1, link] = yaws[step, link] + part * (yaws[step + 1, link] - yaws[step, link])
    x = frames[step, 0, 0] + part * (frames[step + 1, 0, 0] - frames[step, 0, 0])
    y = frames[step, 0, 1] + part * (frames[step + 1, 0, 1] - frames[step, 0, 1])
    place_links(train, track, step + 1, x, y)


@shared
def _bound_leg(
    train: Train, legs: Floats, leg: int, budget: float, margin: float, work: Floats
) -> tuple[float, float, float]:
    """Bound the motion of each link from that of the link ahead.

    Return the steps that the leg needs; a bound on the acceleration of a body's point in the world,
    or of an obstacle's in a link's frame; and the leg's duration in radii of convergence.
    """
    length = math.hypot(legs[leg + 1, 0] - legs[leg, 0], legs[leg + 1, 1] - legs[leg, 1])
    turn = abs(legs[leg + 1, 2] - legs[leg, 2])
    bend = 2 * turn * length + (train[0].reach + margin) * turn**2
    top_speed, top_rate, speed, acceleration = length, turn, 0.0, 0.0
    for link in range(1, len(train)):
        pivot, drawbar = train[link].pivot, train[link].drawbar
        if link == 1:
            speed, acceleration = length + abs(pivot) * turn, abs(pivot) * turn**2
        else:
            # A trailer passes on its pivot's velocity, with the sideways part scaled by `ratio`.
            ratio = pivot / train[link - 1].drawbar
            gain = max(1.0, abs(ratio))
            acceleration *= gain
            acceleration += abs(1 - ratio) * speed**2 / train[link - 1].drawbar
            speed *= gain
        work[TOP_SPEED, link], work[TOP_ACCELERATION, link] = speed, acceleration
        rate = speed / drawbar
        axle_acceleration = acceleration + speed * rate
        spin = rate**2 + axle_acceleration / drawbar
        lever = train[link].reach + margin
        bend = max(bend, axle_acceleration + 2 * rate * speed + lever * spin)
        top_speed, top_rate = max(top_speed, speed), max(top_rate, rate)
    steps = max(math.sqrt(bend / (8 * budget)), top_speed / STRIDE)
    # With k trailers, no turn rate is over e times its real bound within 1 / 2k complex radians.
    return _whole(steps), bend, math.e * top_rate * 2 * (len(train) - 1)


@inlined
def _whole(steps: float) -> float:
    """Round up, to at least 1. It stays a float, as it may be beyond every integer."""
    return float(max(math.ceil(steps), 1)) if steps < 1e15 else steps


@inlined
def _likely_fineness(train: Train, radii: float, budget: float, margin: float) -> float:
    """Return the Runge-Kutta step to try first. Each radius adds its fourth power to the error."""
    lever = train[-1].drawbar + train[-1].reach + margin
    return min(max(math.sqrt(math.sqrt(budget / (1.5 * radii * lever))), _USUAL), _COARSEST)


@inlined
def _jackknife(train: Train, yaws: Floats, before: int, after: int) -> tuple[int, float]:
    """Return the first link to pass its limit between two samples, or 0, and the part before it."""
    first, earliest = 0, 1.0
    for link in range(1, len(train)):
        limit = train[link].limit + 1e-9
        excess = abs(yaws[after, link] - yaws[after, link - 1]) - limit
        if excess > 0:
            room = limit - abs(yaws[before, link] - yaws[before, link - 1])
            part = room / (room + excess) if room > 0 else 0.0
            if part <= earliest:
                first, earliest = link, part
    return first, earliest


@shared
def _walk(
    train: Train, legs: Floats, budget: float, margin: float, fineness: float, track: Track
) -> tuple[int, int, int]:
    work, sample, last_drift = track.work, 0, 0.0
    for link in range(len(train)):
        work[YAW, link], work[ERROR, link] = track.yaws[0, link], 0.0
    for leg in range(len(legs) - 1):
        steps, bend, radii = _bound_leg(train, legs, leg, budget, margin, work)
        x, y, yaw = legs[leg, 0], legs[leg, 1], legs[leg, 2]
        dx, dy, turn = legs[leg + 1, 0] - x, legs[leg + 1, 1] - y, legs[leg + 1, 2] - yaw
        distance, length = track.distances[sample], math.hypot(dx, dy)
        substeps = int(_whole(radii / steps / fineness)) if len(train) > 1 else 0
        h = 1 / (steps * substeps)
        local_error = (radii * h) ** 5 / (len(train) - 1)
        for step in range(1, int(steps) + 1):
            for _ in range(substeps):
                towing.tow(train, work, dx, dy, turn, h)
                towing.bound_errors(train, work, h, local_error)
            metres, link = towing.drift(train, work, margin)
            if metres > budget:
                return UNDECIDED, link, sample + 1
            track.slack[sample] = bend / (8 * steps**2) + max(metres, last_drift)
            sample, last_drift, part = sample + 1, metres, step / steps
            track.distances[sample], work[YAW, 0] = distance + part * length, yaw + part * turn
            for link in range(len(train)):
                track.yaws[sample, link] = work[YAW, link]
            place_links(train, track, sample, x + part * dx, y + part * dy)
            link, part = _jackknife(train, track.yaws, sample - 1, sample)
            if link:
                cut_step(train, track, sample - 1, part)
                return JACKKNIFE, link, sample + 1
    return FREE, 0, sample + 1


@inlined
def trace_roughly(train: Train, legs: Floats, horizon: float, track: Track) -> int:
    """Trace one leg in a few steps with a wide slack. Return their number, or 0 if that is unsure.

    Hitches must keep so far from their limits as their angles can bulge between two samples.
    """
    margin = STRIDE + _ROUGH_BUDGET / ERROR_SHARE + horizon
    steps, _, radii = _bound_leg(train, legs, 0, _ROUGH_BUDGET, margin, track.work)
    if not (steps < len(track.distances) and radii < len(track.distances)):
        return 0
    fineness = _likely_fineness(train, radii, _ROUGH_BUDGET, margin)
    outcome, _, samples = _walk(train, legs, _ROUGH_BUDGET, margin, fineness, track)
    for sample in range(samples):
        for link in range(1, len(train)):
            angle = abs(track.yaws[sample, link] - track.yaws[sample, link - 1])
            if angle + 4 * _ROUGH_BUDGET / STRIDE > train[link].limit:
                return 0
    return samples - 1 if outcome == FREE else 0


@kernel
def trace(
    train: Train, legs: Floats, tolerance: float, horizon: float, track: Track
) -> tuple[int, float, int]:
    """Follow the legs from `track.yaws[0]`, until they end or a trailer jackknifes or is lost.

    Return the outcome, the number of samples, and the link that it is about; or what is too many,
    and how many. The slack holds for obstacle points up to `horizon` metres from a body.
    """
    budget, margin = ERROR_SHARE * tolerance, STRIDE + tolerance + horizon
    track.distances[0] = 0.0
    place_links(train, track, 0, legs[0, 0], legs[0, 1])
    samples, radii = 1.0, 0.0
    for leg in range(len(legs) - 1):
        steps, _, duration = _bound_leg(train, legs, leg, budget, margin, track.work)
        samples, radii = samples + steps, radii + duration
    if not samples <= len(track.distances):
        return TOO_LONG, samples, 0
    fineness, limit = _likely_fineness(train, radii, budget, margin), MAX_SUBSTEPS // len(train)
    if radii / fineness > limit:
        return TOO_FINE, radii / fineness, 0
    link, _ = _jackknife(train, track.yaws, 0, 0)
    if link:
        return JACKKNIFE, 1.0, link
    while True:
        outcome, link, count = _walk(train, legs, budget, margin, fineness, track)
        is_finest, fineness = fineness == _FINEST, max(fineness / 4, _FINEST)
        if outcome != UNDECIDED or is_finest or samples + radii / fineness > limit:
            return outcome, float(count), link
