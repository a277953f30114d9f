"""What a world that is paused should say of itself, and Gazebo does not."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from rclpy.node import Node

from simrig_core.errors import InputError
from simrig_core.transforms import Transform, conjugate, rotate
from simrig_core.waiting import wait_until
from simrig_gazebo.bindings import message_type
from simrig_gazebo.publication import Publication
from simrig_gazebo.subscription import Subscription
from simrig_ros import qos
from simrig_ros.conversions import to_pose, to_stamp
from simrig_ros.node import parameter
from simrig_systems.motion import Motion

SHUTTER_GAP = 0.25
"""Wall-clock seconds."""

_POSE_NUMBERS = 7


class StillOdometry:
    """Gazebo sends odometry only as it steps, so a move in a pause would leave the old place."""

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
        models = parameter(
            node, "odometry_models", list[str](), "whose true pose each gives; '' for none"
        ) or [""] * len(topics)
        if (
            not len(topics)
            == len(models)
            == len(frames)
            == len(children)
            == len(poses) / _POSE_NUMBERS
        ):
            raise InputError("the parameters odometry_... must list equally many robots")
        self._outputs: list[tuple[str, Any, Any]] = []
        self._placed: dict[Any, Any] = {}
        self._listeners: dict[Any, int] = {}
        for index, (topic, frame, child) in enumerate(zip(topics, frames, children, strict=True)):
            x, y, z, qx, qy, qz, qw = poses[index * _POSE_NUMBERS :][:_POSE_NUMBERS]
            start = _odometry(frame, child, Motion(Transform((x, y, z), (qx, qy, qz, qw))))
            publisher = node.create_publisher(Odometry, topic, qos.STREAM)
            self._outputs.append((models[index], publisher, start))

    def place(self, model: str, motion: Motion, time: float) -> None:
        """Publish the motion in the world that a model was given in a pause."""
        for name, publisher, start in self._outputs:
            if name == model:
                message = _odometry(start.header.frame_id, start.child_frame_id, motion, time)
                self._placed[publisher] = message
                publisher.publish(message)

    def forget_placings(self) -> None:
        """Prepare for a reset."""
        self._placed.clear()
        self._listeners.clear()

    def update(self, is_at_start: bool) -> None:
        """Publish on reaching the start, and again there for each new listener."""
        if not is_at_start:
            self._listeners.clear()
            return
        for _, publisher, start in self._outputs:
            count = publisher.get_subscription_count()
            if count > self._listeners.get(publisher, 0):
                placed = self._placed.get(publisher, start)
                # Gazebo's own window resets the world too, and tells nobody.
                publisher.publish(placed if placed.header.stamp == start.header.stamp else start)
            self._listeners[publisher] = count


def _odometry(frame: str, child_frame: str, motion: Motion, time: float = 0.0) -> Any:
    message = Odometry(child_frame_id=child_frame)
    message.header.frame_id, message.header.stamp = frame, to_stamp(time)
    message.pose.pose = to_pose(motion.pose)
    v, w = message.twist.twist.linear, message.twist.twist.angular
    v.x, v.y, v.z = rotate(conjugate(motion.pose.rotation), motion.linear)
    w.x, w.y, w.z = rotate(conjugate(motion.pose.rotation), motion.angular)
    return message


class Shutter:
    """Makes Gazebo render, by triggering a tiny camera that is there for the purpose.

    Every camera and lidar that is due and has a listener is rendered with it. Left alone, Gazebo
    renders a paused world once, at a moment that a listener may or may not be in time for.
    """

    def __init__(self, topic: str, patience: float, on_error: Callable[[Exception], None]) -> None:
        """Take the Gazebo topic of that camera's images, and the seconds that one may take."""
        self._trigger = Publication(f"{topic}/trigger", message_type("Boolean"))
        self._pictures = Subscription(topic, message_type("Image"), self._count, on_error)
        # With no listener, a trigger would stay pending, and be rendered for at every step.
        self._pictures.listen()
        self._patience, self._due, self._taken = patience, 0.0, 0

    def repeat(self, is_wanted: bool) -> None:
        """Ask for a rendering if it is wanted, unless one was asked for a moment ago."""
        if is_wanted and (now := time.monotonic()) >= self._due:
            self._due = now + SHUTTER_GAP
            self._trigger.publish(message_type("Boolean")(data=True).SerializeToString())

    def render(self, pictures: int = 2) -> None:
        """Return once the renderer has caught up with the world. Do so round each removal.

        The renderer queues what is added and removed, and tells their order by the iteration. That
        stands still in a pause and falls at a reset, so it would keep or miss a model.
        The first picture may have been under way already, so only two make sure.
        """
        for _ in range(pictures):
            self._due = 0.0
            wait_until(
                partial(self._has_more_than, self._taken),
                "Gazebo to render",
                self._patience,
                gap=0.001,
            )

    def close(self) -> None:
        """Stop listening."""
        self._pictures.close()

    def _has_more_than(self, pictures: int) -> bool:
        self.repeat(self._taken <= pictures)
        return self._taken > pictures

    def _count(self, _picture: bytes) -> None:
        self._taken += 1
