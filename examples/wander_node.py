"""An ordinary ROS 2 node, which knows nothing of simrig: it drives, and turns away from things.

./simrig up examples/rover/rover.urdf hold:=false world:=corridor
./simrig exec python examples/wander_node.py     # in a second terminal
"""

import contextlib

import rclpy
from geometry_msgs.msg import Twist
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from sensor_msgs.msg import LaserScan


class Wanderer(Node):
    """Answers each scan with a command."""

    def __init__(self) -> None:
        super().__init__("wanderer")
        self.commands = self.create_publisher(Twist, "cmd_vel", 10)
        self.create_subscription(LaserScan, "scan", self.steer, 10)

    def steer(self, scan: LaserScan) -> None:
        """Go ahead while there is room, and else turn left on the spot."""
        command = Twist()
        if min(scan.ranges) > 0.6:
            command.linear.x = 0.4
        else:
            command.angular.z = 1.0
        self.commands.publish(command)


if __name__ == "__main__":
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Wanderer())
