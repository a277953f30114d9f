"""Errors, file readers, atomic writes and geometry, with no ROS and no Gazebo."""

from simrig_core.errors import InputError, SimrigError

__all__ = ["InputError", "SimrigError"]
