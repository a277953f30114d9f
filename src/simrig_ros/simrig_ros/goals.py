"""The topics and the service of a robot that takes goals."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from geometry_msgs.msg import Pose, PoseStamped
from nav_msgs.msg import Path
from rclpy.node import Node
from simrig_msgs.msg import GoalProgress
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from simrig_core import goals
from simrig_core.errors import InputError
from simrig_core.goals import Progress
from simrig_core.transforms import Transform, about_axis
from simrig_ros import qos
from simrig_ros.conversions import from_pose, to_pose, to_stamp
from simrig_ros.node import parameter

Spot = tuple[float, float, float, float | None]
"""x, y and z in the world, and a yaw unless any will do."""

_FRAMES = ("world", "map", "")
_NAV2 = "navigate_to_pose/_action/status"
"""Beside `goal_pose`, if Nav2 listens there too."""


def read_spot(pose: Pose, frame: str) -> Spot:
    """Return a goal, or raise InputError. An orientation of all zeros leaves the heading open."""
    (x, y, z), rotation = from_pose(pose)
    if (frame := frame.lstrip("/")) not in _FRAMES:
        raise InputError(f"a goal must be in world or map, not in {frame!r:.60}")
    if not (math.hypot(x, y, z) <= goals.FARTHEST and math.isfinite(sum(rotation))):
        raise InputError(f"a goal must be finite, and within {goals.FARTHEST:g} m")
    qx, qy, qz, qw = rotation
    yaw = math.atan2(2 * (qw * qz + qx * qy), qw * qw + qx * qx - qy * qy - qz * qz)
    return (x, y, z, yaw if any(rotation) else None)


class GoalTopics:
    """They belong to a node, whose parameters name them. Times are simulated seconds."""

    def __init__(self, node: Node) -> None:
        self._node, self._logged = node, Progress().message
        self._goal_topics = parameter(node, "goal_topics", [goals.GOAL_TOPIC], "for goals")
        self._plans = [
            node.create_publisher(Path, topic, qos.LATCHED)
            for topic in parameter(node, "plan_topics", [goals.PLAN_TOPIC], "for the plan")
        ]
        self._progress = node.create_publisher(GoalProgress, goals.PROGRESS_TOPIC, qos.LATCHED)

    def listen(self, on_goal: Callable[[PoseStamped], None], cancel: Callable[[], bool]) -> None:
        """Take goals from now on. `cancel` returns whether it could."""

        def take(nav2: str, message: PoseStamped) -> None:
            if self._node.count_publishers(nav2):
                self._node.get_logger().info("Nav2 is running, so the goal is left to it")
            else:
                on_goal(message)

        def answer(_request: Any, response: Any) -> Any:
            response.success = cancel()
            return response

        for topic in self._goal_topics:
            nav2 = self._node.resolve_topic_name(topic).removesuffix(goals.GOAL_TOPIC) + _NAV2
            self._node.create_subscription(PoseStamped, topic, partial(take, nav2), qos.COMMANDS)
        self._node.create_service(Trigger, goals.CANCEL_SERVICE, answer)

    def show_plan(self, time: float, spots: Iterable[Spot]) -> None:
        """Publish the plan."""
        header = Header(stamp=to_stamp(time), frame_id=_FRAMES[0])
        stamped = [PoseStamped(header=header, pose=_pose(spot)) for spot in spots]
        for publisher in self._plans:
            publisher.publish(Path(header=header, poses=stamped))

    def report(self, time: float, goal: Spot | None, progress: Progress) -> None:
        """Publish the progress, and log its message if that is new."""
        header = Header(stamp=to_stamp(time), frame_id=_FRAMES[0])
        pose = _pose(goal) if goal else Pose()
        self._progress.publish(GoalProgress(header=header, goal=pose, **progress._asdict()))
        if progress.message != self._logged and progress.state != "idle":
            text = "failed: " * (progress.state == "failed") + progress.message
            self._node.get_logger().info(text)
        self._logged = progress.message


def _pose(spot: Spot) -> Pose:
    x, y, z, yaw = spot
    rotation = (0.0, 0.0, 0.0, 0.0) if yaw is None else about_axis((0, 0, 1), yaw)
    return to_pose(Transform((x, y, z), rotation))
