"""Cutting a motion into steps so short that every point moves along a chord, but for a known slack.

docs/footprint.md derives the bounds. Time runs from 0 to 1 over each leg of the path.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simrig_core.errors import InputError
from simrig_footprint.footprint import Footprint
from simrig_footprint.kernels.towing import tow
from simrig_footprint.shapes import Floats
from simrig_footprint.verdict import Outcome

STRIDE = 0.5
"""The most metres that a link's origin travels in one step."""

ERROR_SHARE = 0.2
"""The part of the tolerance that the chords may use, and the part that integration may use."""

MAX_FRAMES = 8_000_000
"""The most steps, times links, that a motion may take."""

_MAX_SUBSTEPS = 200_000_000
_FINENESSES = (0.04, 0.01, 0.0025, 0.0006)
"""Runge-Kutta steps to try, as parts of the radius of convergence. Below them rounding prevails."""


class Stop(NamedTuple):
    """Why a motion ends before its path does."""

    outcome: Outcome
    link: int


@dataclass(frozen=True)
class Motion:
    """The links' poses at the ends of each step."""

    distances: Floats
    """Metres along the path."""
    yaws: Floats
    """Samples x links, not wrapped."""
    frames: Floats
    """Samples x links x 4, as `Footprint.link_frames` gives them."""
    slack: Floats
    """For each step, the most metres by which a gap measured on its chords can be wrong."""
    stop: Stop | None


class _Bounds(NamedTuple):
    """Upper bounds over each leg."""

    pivot_speeds: Floats
    """Legs x trailers."""
    pivot_accelerations: Floats
    speed: Floats
    """Of any link's origin."""
    turn_rate: Floats
    """Of any link."""
    bend: Floats
    """The acceleration of a body's point in the world, or of an obstacle's in a link's frame."""


def trace(
    footprint: Footprint, legs: Floats, start_yaws: Floats, tolerance: float, horizon: float
) -> Motion:
    """Follow the legs to their end, or to where a trailer jackknifes or cannot be bounded.

    The slack holds for obstacle points up to `horizon` metres from a body.
    """
    if len(legs) == 1:
        legs = np.repeat(legs, 2, axis=0)
    changes = np.diff(legs, axis=0)
    lengths = np.hypot(changes[:, 0], changes[:, 1])
    budget = ERROR_SHARE * tolerance
    reaches = footprint.link_reaches() + STRIDE + tolerance
    bounds = _bounds(footprint, lengths, np.abs(changes[:, 2]), reaches + horizon)
    needed = np.maximum(np.sqrt(bounds.bend / (8 * budget)), bounds.speed / STRIDE)
    steps = _whole_steps(needed, MAX_FRAMES // len(start_yaws))

    samples, corners = np.arange(steps.sum() + 1), np.concatenate([[0], np.cumsum(steps)])
    x, y, yaw = (np.interp(samples, corners, column) for column in legs.T)
    distances = np.interp(samples, corners, np.concatenate([[0], np.cumsum(lengths)]))
    slack = np.repeat(bounds.bend / (8 * steps**2), steps)
    yaws = np.empty((len(samples), len(start_yaws)))
    yaws[0], yaws[:, 0] = start_yaws, yaw
    positions, stop = np.column_stack([x, y]), None
    if footprint.hitches:
        drifts = _tow_trailers(footprint, changes, steps, bounds, reaches + horizon, budget, yaws)
        stop, end = _first_stop(footprint, yaws, drifts > budget)
        distances, yaws, positions = (_until(rows, end) for rows in (distances, yaws, positions))
        drift = drifts[: len(yaws)].max(axis=1)
        slack = slack[: len(yaws) - 1] + np.maximum(drift[:-1], drift[1:])
    return Motion(distances, yaws, footprint.link_frames(positions, yaws), slack, stop)


def subdivided(footprint: Footprint, motion: Motion, tolerance: float, gap: float) -> Motion:
    """Cut the steps evenly, until their chords serve for obstacles `gap` metres further away."""
    turns = np.abs(np.diff(motion.yaws, axis=0)).max(axis=1)
    budget = max(ERROR_SHARE * tolerance, 1e-6 * gap)
    parts = np.maximum(np.ceil(turns * math.sqrt(gap / (8 * budget))), 1).astype(np.int64)
    samples, corners = np.arange(parts.sum() + 1), np.concatenate([[0], np.cumsum(parts)])
    columns = (motion.distances, *motion.frames[:, 0, :2].T, *motion.yaws.T)
    rows = np.column_stack([np.interp(samples, corners, column) for column in columns])
    frames = footprint.link_frames(rows[:, 1:3], rows[:, 3:])
    slack = np.repeat(motion.slack + budget, parts)
    return Motion(rows[:, 0], rows[:, 3:], frames, slack, motion.stop)


def _bounds(footprint: Footprint, lengths: Floats, turns: Floats, levers: Floats) -> _Bounds:
    """Bound the motion of each link from that of the link ahead."""
    speeds, accelerations = np.empty((2, len(lengths), len(footprint.hitches)))
    bend = 2 * turns * lengths + levers[0] * turns**2
    top_speed, top_rate = lengths, turns
    for index, hitch in enumerate(footprint.hitches):
        if index == 0:
            speed, acceleration = lengths + abs(hitch.x) * turns, abs(hitch.x) * turns**2
        else:
            # A trailer passes on its pivot's velocity, with the sideways part scaled by `ratio`.
            drawbar_ahead = footprint.hitches[index - 1].drawbar
            ratio = hitch.x / drawbar_ahead
            gain = max(1.0, abs(ratio))
            acceleration = gain * acceleration + abs(1 - ratio) * speed**2 / drawbar_ahead
            speed = gain * speed
        speeds[:, index], accelerations[:, index] = speed, acceleration
        rate = speed / hitch.drawbar
        axle_acceleration = acceleration + speed * rate
        spin = rate**2 + axle_acceleration / hitch.drawbar
        bend = np.maximum(bend, axle_acceleration + 2 * rate * speed + levers[index + 1] * spin)
        top_speed, top_rate = np.maximum(top_speed, speed), np.maximum(top_rate, rate)
    return _Bounds(speeds, accelerations, top_speed, top_rate, bend)


def _whole_steps(needed: Floats, limit: int) -> NDArray[np.int64]:
    steps = np.maximum(np.ceil(needed), 1)
    if not steps.sum() <= limit:
        raise InputError(
            f"this motion needs {steps.sum():.3g} steps, over the limit of {limit}; "
            "check it in parts, or raise the tolerance"
        )
    return steps.astype(np.int64)


def _tow_trailers(
    footprint: Footprint,
    changes: Floats,
    steps: NDArray[np.int64],
    bounds: _Bounds,
    levers: Floats,
    budget: float,
    yaws: Floats,
) -> Floats:
    """Fill in the trailers' yaws, and return how many metres each may be off at each sample."""
    pivots = np.array([hitch.x for hitch in footprint.hitches], dtype=np.float64)
    drawbars = np.array([hitch.drawbar for hitch in footprint.hitches], dtype=np.float64)
    # An error in a trailer's yaw swings that trailer, and shifts all those behind it.
    spans = np.abs(drawbars - np.append(pivots[1:], 0))
    metres_per_radian = np.diag(drawbars + levers[1:]) + np.triu(spans[:, None] + 0 * spans, 1)
    # Within `disc` complex radians of any state, no turn rate is over e times its real bound.
    disc = 1 / (2 * len(drawbars))
    step_in_radii = math.e * bounds.turn_rate / (disc * steps)

    limit = _MAX_SUBSTEPS // yaws.shape[1]
    _whole_steps(steps * step_in_radii / _FINENESSES[0], limit)
    for fineness in _FINENESSES:
        substeps = np.maximum(np.ceil(step_in_radii / fineness), 1).astype(np.int64)
        local_errors = 2 * disc * (step_in_radii / substeps) ** 5
        errors = np.zeros((len(yaws), len(drawbars)))
        tow(
            *(changes, steps, substeps, local_errors),
            *(bounds.pivot_speeds, bounds.pivot_accelerations, pivots, drawbars),
            *(yaws, errors, np.zeros((5, yaws.shape[1]))),
        )
        drifts = np.einsum("st,tb->sb", errors, metres_per_radian)
        stop, _ = _first_stop(footprint, yaws, drifts > budget)
        if stop is None or stop.outcome != "undecided" or 4 * (steps * substeps).sum() > limit:
            break
    return np.asarray(drifts)


def _first_stop(
    footprint: Footprint, yaws: Floats, is_lost: NDArray[np.bool_]
) -> tuple[Stop | None, float]:
    """Return what ends the motion, and the sample, whole or not, at which it does."""
    stop, end = None, len(yaws) - 1.0
    if is_lost.any():
        sample, trailer = np.argwhere(is_lost)[0]
        stop, end = Stop("undecided", int(trailer) + 1), sample - 1.0
    limits = [hitch.max_angle + 1e-9 for hitch in footprint.hitches]
    excess = np.abs(np.diff(yaws[: int(end) + 1], axis=1)) - limits
    for trailer in np.flatnonzero((excess > 0).any(axis=0)):
        sample = np.argmax(excess[:, trailer] > 0)
        before, after = excess[sample - 1, trailer], excess[sample, trailer]
        crossing = sample - after / (after - before) if sample else 0.0
        if crossing <= end:
            stop, end = Stop("jackknife", int(trailer) + 1), crossing
    return stop, float(end)


def _until(rows: Floats, end: float) -> Floats:
    """Return the rows up to `end`, the last one interpolated."""
    whole, part = int(end), end % 1
    if not part:
        return rows[: whole + 1]
    return np.concatenate([rows[: whole + 1], [(1 - part) * rows[whole] + part * rows[whole + 1]]])
