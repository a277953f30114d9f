"""Driving a robot through its topic."""

import math

from geometry_msgs.msg import Twist, Vector3


def twist(forward, turn=0.0):
    return Twist(linear=Vector3(x=forward), angular=Vector3(z=turn))


def assert_drives(sim, ros, name, topic, message):
    """Publish again and again, as a pilot does, until the robot has moved."""
    start = sim.pose(name).position

    def has_moved():
        ros.publish(topic, message)
        return math.dist(sim.pose(name).position[:2], start[:2]) > 0.03

    sim.run_until(has_moved, 30, every=0.02)
