"""TF for the links that can move and belong to no robot, such as a ball on the floor."""

import math
import time
from collections.abc import Mapping
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped

from simrig_core.transforms import Transform
from simrig_gazebo.scene.markers import FIXED_FRAME
from simrig_gazebo.scene.world import Link, World
from simrig_ros.conversions import to_tf

_REPEAT_PERIOD = 1.0
"""Wall-clock seconds after which a link at rest is published again, for late listeners."""

_LEAST_MOVE = 1e-4
"""Metres, or the distance between two quaternions."""


class LooseLinks:
    """Turns Gazebo's stream of poses into transforms, for the links that have moved."""

    def __init__(self, world: World, links: Mapping[str, Link]) -> None:
        """Take the links by the frame that each is drawn in."""
        self._world, self._links = world, links
        self._entities = {entity for link in links.values() for entity in link.chain}
        self._published: dict[str, Transform] = {}
        self._repeated_at = -math.inf

    def transforms(self, poses: Any) -> list[TransformStamped]:
        """Take a gz.msgs.Pose_V, whose poses are each in the parent's frame."""
        for pose in poses.pose:
            if pose.id in self._entities:
                p, q = pose.position, pose.orientation
                self._world.poses[pose.id] = Transform((p.x, p.y, p.z), (q.x, q.y, q.z, q.w))
        if time.monotonic() - self._repeated_at >= _REPEAT_PERIOD:
            self._repeated_at = time.monotonic()
            self._published.clear()
        stamp = Time(sec=poses.header.stamp.sec, nanosec=poses.header.stamp.nsec)
        moved = []
        for frame, link in self._links.items():
            now, before = self._world.world_from(link), self._published.get(frame)
            if before is None or max(map(math.dist, now, before)) > _LEAST_MOVE:
                self._published[frame] = now
                moved.append(to_tf(FIXED_FRAME, frame, now, stamp))
        return moved
