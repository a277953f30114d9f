"""What a world that is paused at its start should say of itself, and Gazebo does not."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_gazebo.bindings import message_type
from simrig_gazebo.publication import Publication
from simrig_gazebo.subscription import Subscription
from simrig_ros import qos
from simrig_ros.node import parameter

SHUTTER_GAP = 0.25
"""Wall-clock seconds."""

_POSE_NUMBERS = 7


class StartOdometry:
    """Gazebo sends odometry only as it steps, so a reset in a pause would leave the old place."""

    def __init__(self, node: Node) -> None:
        """Declare the node's parameters `odometry_...`, which list the same robots in one order."""
        topics, frames, children = (
            parameter(node, f"odometry_{name}", list[str](), description)
            for name, description in (
                ("topics", "where the start is published while the world is paused there"),
                ("frames", "each one's frame_id"),
                ("child_frames", "each one's child_frame_id"),
            )
        )
        poses = parameter(node, "odometry_poses", list[float](), "x y z qx qy qz qw for each")
        if not len(topics) == len(frames) == len(children) == len(poses) / _POSE_NUMBERS:
            raise InputError("the parameters odometry_... must list equally many robots")
        self._outputs: list[tuple[Any, Any]] = []
        self._listeners: dict[Any, int] = {}
        for index, (topic, frame, child) in enumerate(zip(topics, frames, children, strict=True)):
            message = _odometry(frame, child, poses[index * _POSE_NUMBERS :][:_POSE_NUMBERS])
            self._outputs.append((node.create_publisher(type(message), topic, qos.STREAM), message))

    def update(self, is_at_start: bool) -> None:
        """Publish on reaching the start, and again there for each new listener."""
        if not is_at_start:
            self._listeners.clear()
            return
        for publisher, message in self._outputs:
            count = publisher.get_subscription_count()
            if count > self._listeners.get(publisher, 0):
                publisher.publish(message)
            self._listeners[publisher] = count


def _odometry(frame: str, child_frame: str, pose: list[float]) -> Any:
    # Imported only by a run that has odometry: these bring numpy, which is slow to load.
    from nav_msgs.msg import Odometry

    from simrig_ros.conversions import to_pose

    x, y, z, qx, qy, qz, qw = pose
    message = Odometry(child_frame_id=child_frame)
    message.header.frame_id = frame
    message.pose.pose = to_pose(Transform((x, y, z), (qx, qy, qz, qw)))
    return message


class Shutter:
    """Makes a paused Gazebo render, by triggering a tiny camera that is there for the purpose.

    Every camera and lidar that is due and has a listener is rendered with it. Left alone, Gazebo
    renders a paused world once, at a moment that a listener may or may not be in time for.
    """

    def __init__(self, topic: str, on_error: Callable[[Exception], None]) -> None:
        """Take the Gazebo topic of that camera's images."""
        self._trigger = Publication(f"{topic}/trigger", message_type("Boolean"))
        # With no listener, a trigger would stay pending, and be rendered for at every step.
        self.pictures = Subscription(topic, message_type("Image"), lambda _: None, on_error)
        self.pictures.listen()
        self._due = 0.0

    def release(self) -> None:
        """Ask for a rendering, unless one was asked for a moment ago."""
        if (now := time.monotonic()) >= self._due:
            self._due = now + SHUTTER_GAP
            self._trigger.publish(message_type("Boolean")(data=True).SerializeToString())
