"""Paths that a robot and its trailers are proved to clear. Needs no ROS."""

from simrig_planner.plan import Plan
from simrig_planner.planner import Planner

__all__ = ["Plan", "Planner"]
