"""From a list of waypoints to a motion: which way the robot faces between them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simrig_core.errors import InputError
from simrig_core.values import parse_choice
from simrig_footprint.kernels.layout import HALF_TURN
from simrig_footprint.shapes import Floats, finite_places

HEADINGS = ("auto", "given", "tangent")

_SAME_PLACE = 1e-9
_SAME_ANGLE = 1e-9


class Waypoints(NamedTuple):
    """A path's poses, and whether their yaws mean anything."""

    poses: Floats
    """N x 3: x, y and yaw."""
    has_headings: bool


def as_waypoints(path: Waypoints | ArrayLike) -> Waypoints:
    """Return checked waypoints; N x 2 points have no headings, and N x 3 poses have."""
    rows = finite_places(path.poses if isinstance(path, Waypoints) else path, "a path's poses")
    if not rows.size:
        raise InputError("the path is empty")
    if rows.ndim != 2 or rows.shape[1] not in (2, 3):
        raise InputError(f"a path must be rows of x, y or of x, y, yaw, not of shape {rows.shape}")
    if rows.shape[1] == 2:
        return Waypoints(np.column_stack([rows, np.zeros(len(rows))]), False)
    return Waypoints(rows, not isinstance(path, Waypoints) or path.has_headings)


def as_pose(pose: ArrayLike, what: str = "a pose") -> Floats:
    """Return a checked x, y and yaw."""
    values = finite_places(pose, what)
    if values.shape != (3,):
        raise InputError(f"{what} must be x, y and yaw, not of shape {values.shape}")
    return values


def as_poses(poses: ArrayLike, what: str = "poses") -> Floats:
    """Return checked rows of x, y and yaw."""
    rows = finite_places(poses, what)
    if rows.ndim != 2 or rows.shape[1] != 3:
        raise InputError(f"{what} must be N x 3 (x, y, yaw), not of shape {rows.shape}")
    return rows


def from_message_poses(poses: ArrayLike) -> Waypoints:
    """Return waypoints from the rows (x, y, qx, qy, qz, qw) of a nav_msgs/Path.

    An unset orientation cannot be told from facing +x, and planners such as NavFn set only the
    last. So the headings count as real if one before the last is set, if the path goes nowhere, or
    if it runs along +x and ends with a turn on the spot.
    """
    rows = finite_places(poses, "a path's poses").reshape(-1, 6)
    x, y, qx, qy, qz, qw = rows.T
    yaws = np.arctan2(2 * (qw * qz + qx * qy), qw * qw + qx * qx - qy * qy - qz * qz)
    moves = _moves(rows)
    runs_along_x = (np.abs(np.diff(y)) <= _SAME_PLACE).all() and (np.diff(x) >= 0).all()
    is_set = np.abs(yaws) > _SAME_ANGLE
    is_real = (
        is_set[:-1].any() or not moves.any() or (runs_along_x and is_set[-1] and not moves[-1])
    )
    return as_waypoints(Waypoints(np.column_stack([x, y, yaws]), bool(is_real)))


def legs(path: Waypoints, heading: str) -> tuple[Floats, str]:
    """Return the poses between which x, y and yaw all change linearly, and the mode used."""
    heading = parse_choice(heading, HEADINGS, "heading")
    if heading == "auto":
        heading = "given" if path.has_headings else "tangent"
    poses = path.poses.copy() if heading == "given" else _tangent_poses(path.poses[:, :2])
    turns = HALF_TURN - (HALF_TURN - np.diff(poses[:, 2])) % math.tau  # The shorter arc.
    unwrapped = poses[0, 2] + np.cumsum(turns)
    poses[1:, 2] += math.tau * np.round((unwrapped - poses[1:, 2]) / math.tau)
    return poses, heading


def _moves(points: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.hypot(*np.diff(points[:, :2], axis=0).T) > _SAME_PLACE)


def _tangent_poses(points: Floats) -> Floats:
    """Return both ends of each segment, facing along it, so that corners are turns on the spot."""
    moves = np.flatnonzero(_moves(points))
    if not moves.size:
        raise InputError("the path stays in one place, so it has no tangent; give it headings")
    starts, ends = points[moves], points[moves + 1]
    yaws = np.arctan2(ends[:, 1] - starts[:, 1], ends[:, 0] - starts[:, 0])
    return np.column_stack([starts, yaws, ends, yaws]).reshape(-1, 3)
