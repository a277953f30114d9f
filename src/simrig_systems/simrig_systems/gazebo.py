"""Harmonic's bindings for use inside Gazebo, and conversions to and from simrig's plain values."""

import importlib
from datetime import timedelta
from typing import Any

from simrig_core.transforms import Transform

# gz.sim8 needs the maths types registered first.
gz_math: Any = importlib.import_module("gz.math7")
sim: Any = importlib.import_module("gz.sim8")

ONE_AXIS_JOINTS = ("REVOLUTE", "CONTINUOUS", "PRISMATIC")
"""The names of the joint types that have one position."""

_MICROSECOND = timedelta(microseconds=1)


def nanoseconds(time: timedelta) -> int:
    """Return one of an UpdateInfo's times, which Python is given in whole microseconds."""
    return time // _MICROSECOND * 1000


def start_of_step(info: Any) -> float:
    """Return the simulated seconds before an UpdateInfo's step, whose dt is negative at a reset."""
    return float(info.sim_time.total_seconds() - max(0.0, info.dt.total_seconds()))


def from_gz_pose(pose: Any) -> Transform:
    """Return a Pose3d as a transform."""
    q = pose.rot()
    return Transform((pose.x(), pose.y(), pose.z()), (q.x(), q.y(), q.z(), q.w()))


def to_gz_pose(transform: Transform) -> Any:
    """Return a transform as a Pose3d."""
    x, y, z, w = transform.rotation
    return gz_math.Pose3d(gz_math.Vector3d(*transform.position), gz_math.Quaterniond(w, x, y, z))
