"""Answers each joint command with a joint state: what ROS alone adds to a robot's latency."""

import contextlib

import rclpy
from roboy_communication_middleware.msg import JointCommand
from sensor_msgs.msg import JointState

from simrig_ros import qos
from simrig_tests.puppet import JOINT_COMMAND

if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("echo")
    states = node.create_publisher(JointState, "/joint_states", qos.STREAM)

    def answer(command):
        states.publish(JointState(name=command.link_name, position=list(command.angle)))

    node.create_subscription(JointCommand, JOINT_COMMAND, answer, qos.COMMANDS)
    with contextlib.suppress(KeyboardInterrupt):
        rclpy.spin(node)
