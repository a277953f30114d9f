"""The states in which a path may start and end."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from simrig_core.errors import InputError
from simrig_footprint import Checker, Footprint
from simrig_footprint.shapes import Floats
from simrig_planner.hitches import steady_angles

_HEADINGS = 24
_FINE = math.radians(5)
_MOST_ROOTS = 9


def checked_angles(footprint: Footprint, angles: ArrayLike | None, end: str) -> Floats:
    """Return the hitch angles at the start or the goal, or raise InputError."""
    row = footprint.hitch_rows(angles)[0]
    for body, angle in zip((body for body in footprint.bodies if body.hitch), row, strict=True):
        if body.hitch and abs(angle) > body.hitch.max_angle:
            degrees, most = math.degrees(angle), math.degrees(body.hitch.max_angle)
            raise InputError(
                f"at the {end}, the hitch angle of {body.name} is {degrees:.4g} degrees, "
                f"beyond its max_angle of {most:.4g}"
            )
    return np.asarray(row)


def free_goals(
    checker: Checker,
    footprint: Footprint,
    goal: Sequence[float],
    angles: Floats | None,
    radius: float,
    least_gap: float,
) -> tuple[Floats, Floats]:
    """Return rows of x, y, yaw and hitch angles that are more than `least_gap` clear, and gaps.

    The goal may lack a yaw. With no `angles`, trailers stand in line or as on a bend with this
    radius or more; or failing that, in whichever ways are free and the least bent.
    """
    yaws = goal[2:] or [math.tau * turn / _HEADINGS for turn in range(_HEADINGS)]

    def free(choices: ArrayLike) -> tuple[Floats, Floats]:
        each = np.asarray(choices)
        rows = np.empty((len(each), len(yaws), 3 + each.shape[1]))
        rows[..., :2], rows[..., 2], rows[..., 3:] = goal[:2], yaws, each[:, None]
        rows = rows.reshape(-1, rows.shape[-1])
        rows = rows[~checker.collisions(rows[:, :3], rows[:, 3:])]
        gaps = checker.clearances(rows[:, :3], rows[:, 3:])
        return rows[gaps > least_gap], gaps[gaps > least_gap]

    hitches = footprint.hitches
    if angles is not None or not hitches:
        return free([() if angles is None else angles])
    bends = (0.0, 0.3, -0.3, 0.6, -0.6, 1.0, -1.0) if len(yaws) == 1 else (0.0,)
    rows, gaps = free([steady_angles(hitches, bend / radius) for bend in bends])
    if not len(rows):
        step = _FINE if len(yaws) == 1 else 3 * _FINE
        ranges = (np.arange(-(n := int(h.max_angle / step)), n + 1) * step for h in hitches)
        rows, gaps = free(list(itertools.product(*ranges)))
    if len(rows) > max(_MOST_ROOTS, len(yaws)):
        order = np.abs(rows[:, 3:]).sum(axis=1).argsort(kind="stable")
        chosen = order[np.unique(np.geomspace(1, len(order), _MOST_ROOTS).astype(int)) - 1]
        rows, gaps = rows[chosen], gaps[chosen]
    return rows, gaps


def as_states(rows: Floats, origin: Floats) -> Floats:
    """Return rows of x, y, yaw and hitch angles as the kernels' states."""
    return np.hstack([rows[:, :2] - origin, np.cumsum(rows[:, 2:], axis=1)])
