"""The node `drive`: a base's commands in; its odometry and its place in TF out."""

import math
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from tf2_msgs.msg import TFMessage

from simrig_core.transforms import Transform
from simrig_ros import qos
from simrig_ros.conversions import to_pose, to_stamp, to_tf
from simrig_ros.diagnostics import Warnings
from simrig_ros.frames import publish_map_frame
from simrig_ros.node import parameter, run_node
from simrig_ros.twists import TwistInput
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.run_folder import system_name
from simrig_wheels.base import KIND


class DriveNode(Node):
    """Both edges of TF have one stamp, so that together they are the true pose."""

    def __init__(self, **options: Any) -> None:
        super().__init__("drive", **options)
        none: list[str] = []
        model = parameter(self, "model", "", "the model's name in Gazebo")
        self._warnings = Warnings(self, ("not_finite",))
        self._odom = parameter(self, "odom_frame", "odom", "where the odometry starts")
        self._base = parameter(self, "base_frame", "base_link", "what the odometry follows")
        self._root = parameter(self, "root_frame", "base_link", "the robot's top frame in TF")
        self._edges = parameter(
            self, "edges", none, "those to publish, by their parents: world, odom, base"
        )
        x, y, z, qx, qy, qz, qw = parameter(
            self, "root_pose", [0.0] * 6 + [1.0], "x y z qx qy qz qw, in the base frame"
        )
        self._base_from_root = Transform((x, y, z), (qx, qy, qz, qw))
        self._tf = self.create_publisher(TFMessage, "/tf", qos.STREAM)
        if parameter(self, "has_map", False, "whether to publish map, equal to world"):
            publish_map_frame(self)
        self._odometry = message = Odometry(child_frame_id=self._base)
        message.header.frame_id = self._odom
        variances = parameter(self, "variances", [0.0] * 12, "six of the pose, six of the twist")
        message.pose.covariance[::7], message.twist.covariance[::7] = variances[:6], variances[6:]
        self._outputs = [
            self.create_publisher(Odometry, topic, qos.STREAM)
            for topic in parameter(self, "odometry_topics", none, "where the odometry goes")
        ]
        self._commands = parameter(self, "command_topics", none, "for Twist and TwistStamped")
        self._is_stamped = parameter(self, "stamped", False, "the first of those's own type")
        self._is_listening = False
        self._wake = self.create_guard_condition(self._listen).trigger
        self._system = NodeEnd(system_name(KIND, model))
        self._system.connect(self._on_state)

    def _listen(self) -> None:
        """Subscribe only once the system is there, so that no command is lost."""
        # A plugin keeps to a single command, which must not be lost. A controller needs a stream.
        profile = qos.ANY_PUBLISHER if self._is_stamped else qos.COMMANDS
        for index, topic in enumerate(self._commands):
            is_stamped = self._is_stamped and not index
            TwistInput(self, topic, self._on_command, profile, is_stamped=is_stamped)

    def _on_command(self, twist: Twist) -> None:
        speeds = [n for v in (twist.linear, twist.angular) for n in (v.x, v.y, v.z)]
        if all(map(math.isfinite, speeds)):
            self._system.send(("command", *speeds))
        else:
            self._warnings.warn("not_finite", "ignored a command with NaN or infinity in it")

    def _on_state(self, state: Message) -> None:
        if not self._is_listening:
            self._is_listening = True
            self._wake()
        time, root, base, speeds, is_sample = state
        stamp, odom_from_base = to_stamp(time), Transform(*base)
        if self._edges and self._tf.get_subscription_count():
            self._publish_frames(Transform(*root), odom_from_base, stamp)
        if is_sample and (heard := [o for o in self._outputs if o.get_subscription_count()]):
            message, twist = self._odometry, self._odometry.twist.twist
            message.header.stamp, message.pose.pose = stamp, to_pose(odom_from_base)
            v, w = twist.linear, twist.angular
            v.x, v.y, v.z, w.x, w.y, w.z = map(float, speeds)
            for output in heard:
                output.publish(message)

    def _publish_frames(self, world_from_root: Transform, base: Transform, stamp: Any) -> None:
        # A frame has one parent. So `odom` goes above the root link, even if the base is below it.
        odom_from_root = base @ self._base_from_root
        top = self._base if "base" in self._edges else self._root
        edges = {
            "world": ("world", self._odom, world_from_root @ odom_from_root.inverse()),
            "odom": (self._odom, top, odom_from_root),
            "base": (self._base, self._root, Transform()),
        }
        self._tf.publish(TFMessage(transforms=[to_tf(*edges[e], stamp) for e in self._edges]))


def main() -> int:
    """Run the node."""
    return run_node(DriveNode)
