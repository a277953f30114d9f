"""What the boat's tests and benchmarks share."""

import math

from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from std_msgs.msg import Float64

from simrig_bringup.installed import shipped
from simrig_core.transforms import Transform
from simrig_core.waiting import wait_until
from simrig_ros.conversions import from_pose, to_seconds

KEEL_AMIDSHIPS = (0.027, 0, -0.031)
"""Between the bottoms of the shipped pontoons."""
NO_PING = ("{slot: ping_mount, type: none}",)
"""For a boat of 14.208 kg, in whose run nothing need be rendered."""


def archimedes(mass):
    """Return the draft in metres of two 1.05 m by 0.18 m pontoons in sea water."""
    return mass / (1025 * 2 * 1.05 * 0.18)


def seabed_depth(x):
    return 3 + x / 20


def boat_config(path, *, parts=(), more=""):
    """Write the default boat's config with more parts and keys, and return its path."""
    text = shipped("config", "vehicles", "blueboat.yaml").read_text()
    entries = "".join(f"  - {part}\n" for part in parts)
    path.write_text(text.replace("parts:\n", f"parts:\n{entries}") + more)
    return path


def pose_of(odometry):
    return from_pose(odometry.pose.pose)


def draft_at(pose):
    return -Transform(*pose).apply(KEEL_AMIDSHIPS)[2]


def draft_of(odometry):
    return draft_at(pose_of(odometry))


def speed_of(odometry):
    velocity = odometry.twist.twist.linear
    return math.hypot(velocity.x, velocity.y, velocity.z)


def time_of(message):
    return to_seconds(message.header.stamp)


class Pilot:
    """Commands one vehicle, and watches its odometry."""

    def __init__(self, ros, name):
        self._ros, self._name = ros, name
        self.odometry = ros.listen(f"/{name}/odom", Odometry, keep=5000)

    def throttle(self, **commands):
        for propeller, command in commands.items():
            self._ros.publish(f"/{self._name}/{propeller}/cmd", Float64(data=float(command)))

    def steer(self, x=0.0, y=0.0, z=0.0, yaw=0.0):
        twist = Twist(linear=Vector3(x=x, y=y, z=z), angular=Vector3(z=yaw))
        self._ros.publish(f"/{self._name}/cmd_vel", twist)

    def connect(self, sim):
        """Step until Gazebo's odometry arrives: what is sent before DDS has matched is lost."""

        def has_heard():
            sim.step(seconds=0.05)
            return any(map(time_of, self.odometry.messages))

        wait_until(has_heard, f"Gazebo's odometry of {self._name}")
        return self

    def at(self, seconds):
        """Return the odometry once the simulation has reached this time."""
        return self.odometry.latest(lambda message: time_of(message) >= seconds, timeout=200)

    def after(self, seconds):
        return self.at(time_of(self.odometry.next()) + seconds)

    def step(self, sim, seconds):
        """Step a script's simulation, and return the odometry of that time."""
        sim.step(seconds=seconds)
        return self.at(sim.time - 0.1)
