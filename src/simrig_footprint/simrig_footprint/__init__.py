"""Collision checks for a robot and its trailers, over the whole of a motion. Needs no ROS."""

from simrig_footprint.checker import Checker
from simrig_footprint.footprint import Body, Footprint, Hitch
from simrig_footprint.occupancy import OccupancyMap
from simrig_footprint.readers.footprint_file import read_footprint
from simrig_footprint.readers.map_file import read_map
from simrig_footprint.readers.obstacle_file import read_obstacles
from simrig_footprint.readers.path_file import read_path
from simrig_footprint.shapes import Circle, Polygon
from simrig_footprint.verdict import Contact, EdgeVerdicts, Verdict

__all__ = [
    "Body",
    "Checker",
    "Circle",
    "Contact",
    "EdgeVerdicts",
    "Footprint",
    "Hitch",
    "OccupancyMap",
    "Polygon",
    "Verdict",
    "read_footprint",
    "read_map",
    "read_obstacles",
    "read_path",
]
