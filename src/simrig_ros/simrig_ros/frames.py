"""The frames above a robot: `world`, `map` and `odom`."""

from builtin_interfaces.msg import Time
from rclpy.node import Node
from tf2_msgs.msg import TFMessage

from simrig_core.transforms import Transform
from simrig_ros import qos
from simrig_ros.conversions import to_tf
from simrig_ros.node import parameter


def publish_map_frame(node: Node) -> None:
    """Put `map` in TF, equal to `world`."""
    _weld_to_world(node, "map", Transform())


def _weld_to_world(node: Node, frame: str, pose: Transform) -> None:
    publisher = node.create_publisher(TFMessage, "/tf_static", qos.LATCHED)
    publisher.publish(TFMessage(transforms=[to_tf("world", frame, pose, Time())]))


class TrueFrames:
    """TF for a robot whose odometry is its true pose, so that its `odom` is fixed in the world."""

    def __init__(self, node: Node, root_frame: str) -> None:
        """Declare the node's parameters `odom_frame`, `odom_pose` and `external_localization`."""
        odom = parameter(node, "odom_frame", "", "a frame for Nav2, fixed in the world; or none")
        x, y, z, yaw = parameter(node, "odom_pose", [0.0] * 4, "its x, y, z and yaw there")
        is_external = parameter(
            node, "external_localization", False, "leave its parent to another node"
        )
        pose = Transform.from_xyz_rpy((x, y, z), (0.0, 0.0, yaw))
        self._root, self._parent = root_frame, odom if odom and is_external else "world"
        self._parent_from_world = None if self._parent == "world" else pose.inverse()
        self._tf = node.create_publisher(TFMessage, "/tf", qos.STREAM)
        if odom and not is_external:
            _weld_to_world(node, odom, pose)

    @property
    def is_heard(self) -> bool:
        """Whether TF has a listener."""
        return bool(self._tf.get_subscription_count())

    def publish(self, world_from_root: Transform, stamp: Time) -> None:
        """Publish where the robot is."""
        above = self._parent_from_world
        pose = above @ world_from_root if above else world_from_root
        self._tf.publish(TFMessage(transforms=[to_tf(self._parent, self._root, pose, stamp)]))
