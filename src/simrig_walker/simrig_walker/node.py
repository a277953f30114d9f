"""The node `walker`: commands in; odometry, TF and the hinge's state out."""

import math
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import JointState

from simrig_core.transforms import Transform
from simrig_ros import qos
from simrig_ros.conversions import to_pose, to_stamp
from simrig_ros.diagnostics import Warnings
from simrig_ros.frames import TrueFrames
from simrig_ros.node import parameter, run_node
from simrig_ros.twists import TwistInput
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.run_folder import system_name
from simrig_walker import names
from simrig_walker.control import MAX_SPEED, MAX_TURN_RATE, clamp


class WalkerNode(Node):
    """The ROS side of the walker's Gazebo system."""

    def __init__(self, **options: Any) -> None:
        super().__init__("walker", **options)
        self._warnings = Warnings(self, ("not_finite", "clamped"))
        model = parameter(self, "model", names.MODEL, "its name in Gazebo, and in its topics")
        prefix = parameter(self, "frame_prefix", "", "goes before its frames' names")
        self._frame = prefix + names.TORSO
        self._odometry = Odometry(child_frame_id=self._frame)
        self._odometry.header.frame_id = "world"
        self._joints = JointState(name=[names.HINGE])
        self._odometry_publisher = self.create_publisher(
            Odometry, names.odometry_topic(model), qos.STREAM
        )
        self._joint_publisher = self.create_publisher(JointState, "joint_states", qos.STREAM)
        self._frames = TrueFrames(self, self._frame)
        self._system = NodeEnd(system_name(names.SYSTEM_KIND, model))
        self._system.connect(self._on_state)
        commands = names.command_topic(model)
        TwistInput(self, commands, self._on_command, qos.ANY_PUBLISHER)

    def _on_command(self, twist: Twist) -> None:
        if not all(
            math.isfinite(n) for v in (twist.linear, twist.angular) for n in (v.x, v.y, v.z)
        ):
            self._warnings.warn("not_finite", "ignored a command with NaN or infinity in it")
            return
        asked = (twist.linear.x, twist.angular.z)
        allowed = (clamp(asked[0], MAX_SPEED), clamp(asked[1], MAX_TURN_RATE))
        if allowed != asked:
            self._warnings.warn(
                "clamped",
                f"a command of {asked[0]:g} m/s and {asked[1]:g} rad/s was held to the limits "
                f"of {MAX_SPEED:g} m/s and {MAX_TURN_RATE:g} rad/s",
            )
        self._system.send(("command", *allowed))

    def _on_state(self, message: Message) -> None:
        _, time, position, rotation, linear, angular, hinge_angle, hinge_rate = message
        stamp, pose = to_stamp(time), Transform(position, rotation)
        self._odometry.header.stamp = self._joints.header.stamp = stamp
        self._odometry.pose.pose = to_pose(pose)
        twist = self._odometry.twist.twist
        twist.linear.x, twist.linear.y, twist.linear.z = linear
        twist.angular.x, twist.angular.y, twist.angular.z = angular
        self._joints.position, self._joints.velocity = [hinge_angle], [hinge_rate]
        self._odometry_publisher.publish(self._odometry)
        self._joint_publisher.publish(self._joints)
        self._frames.publish(pose, stamp)


def main() -> int:
    """Run the node."""
    return run_node(WalkerNode)
