"""The node `map_publisher`: a map file on `/map`, in a frame `map` that is the world's."""

import warnings
from array import array
from typing import Any

from builtin_interfaces.msg import Time
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from tf2_msgs.msg import TFMessage

from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_footprint.names import MAP_TOPIC
from simrig_footprint.nodes.messages import to_planar_pose
from simrig_footprint.readers.map_file import read_map
from simrig_ros import qos
from simrig_ros.conversions import to_tf
from simrig_ros.node import parameter, run_node

FRAME = "map"


class MapPublisher(Node):
    """Publishes once, for late subscribers too, as Nav2's map_server does."""

    def __init__(self, **options: Any) -> None:
        super().__init__("map_publisher", **options)
        if not (file := parameter(self, "map", "", "a Nav2 map's YAML file")):
            raise InputError("give the parameter map: a Nav2 map's YAML file")
        with warnings.catch_warnings(action="ignore"):  # The planner has shown them.
            grid = read_map(file)
        message = OccupancyGrid(data=array("b", grid.cells.tobytes()))
        message.header.frame_id = FRAME
        message.info.height, message.info.width = grid.cells.shape
        message.info.resolution, message.info.origin = grid.resolution, to_planar_pose(*grid.origin)
        edge = to_tf("world", FRAME, Transform(), Time())
        self.create_publisher(TFMessage, "/tf_static", qos.LATCHED).publish(
            TFMessage(transforms=[edge])
        )
        self.create_publisher(OccupancyGrid, MAP_TOPIC, qos.LATCHED).publish(message)


def main() -> int:
    """Run the node."""
    return run_node(MapPublisher)
