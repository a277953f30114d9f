"""The node `navigator`: goals in; the plan and the progress out. It calls the worker too."""

import math
import threading
from functools import partial
from pathlib import Path as File
from typing import Any

from geometry_msgs.msg import Pose, PoseStamped
from nav_msgs.msg import Path
from rclpy.node import Node
from simrig_msgs.msg import GoalProgress
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from simrig_core.transforms import Transform, about_axis
from simrig_gazebo.worker import Worker
from simrig_navigator import vehicle
from simrig_ros import qos
from simrig_ros.conversions import from_pose, to_pose, to_stamp
from simrig_ros.node import parameter, run_node
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.run_folder import run_file, system_name

_FRAMES = ("world", "map", "")
_NAV2 = "navigate_to_pose/_action/status"
"""Beside `goal_pose`, if Nav2 listens there too."""

_PATIENCE = 300.0
"""Wall-clock seconds for an answer. The very first has the planner compiled."""

_WORKER, _WORKERS_TURN = Worker("simrig_navigator.worker"), threading.Lock()


class NavigatorNode(Node):
    """The ROS side of a robot's navigator system."""

    def __init__(self, **options: Any) -> None:
        super().__init__("navigator", **options)
        model = parameter(self, "model", "", "the model's name in Gazebo")
        self._floor = parameter(self, "floor", 0.0, "the height at which the plan is shown")
        self._goal_topics = parameter(self, "goal_topics", [vehicle.GOAL_TOPIC], "for goals")
        self._plans = [
            self.create_publisher(Path, topic, qos.LATCHED)
            for topic in parameter(self, "plan_topics", [vehicle.PLAN_TOPIC], "for the plan")
        ]
        self._progress = self.create_publisher(GoalProgress, vehicle.PROGRESS_TOPIC, qos.LATCHED)
        self._name, self._logged = system_name(vehicle.KIND, model), vehicle.Progress().message
        self._ticket: File | None = None
        """A file that exists for as long as an answer is wanted."""
        self._is_listening = False
        self._wake = self.create_guard_condition(self._listen).trigger
        self._system = NodeEnd(self._name)
        self._system.connect(self._on_message)

    def _listen(self) -> None:
        """Subscribe only once the system is there, so that no goal is lost."""
        for topic in self._goal_topics:
            nav2 = self.resolve_topic_name(topic).removesuffix(vehicle.GOAL_TOPIC) + _NAV2
            self.create_subscription(PoseStamped, topic, partial(self._on_goal, nav2), qos.COMMANDS)
        self.create_service(Trigger, vehicle.CANCEL_SERVICE, self._cancel)

    def _on_goal(self, nav2: str, message: PoseStamped) -> None:
        if self.count_publishers(nav2):
            self.get_logger().info("Nav2 is running, so the goal is left to it")
            return
        frame, ((x, y, _), rotation) = message.header.frame_id.lstrip("/"), from_pose(message.pose)
        if frame not in _FRAMES:
            self._system.send(("refuse", f"a goal must be in world or map, not in {frame!r:.60}"))
        elif not (math.hypot(x, y) <= vehicle.FARTHEST and math.isfinite(sum(rotation))):
            problem = f"a goal must be finite, and within {vehicle.FARTHEST:g} m"
            self._system.send(("refuse", problem))
        else:
            qx, qy, qz, qw = rotation
            yaw = math.atan2(2 * (qw * qz + qx * qy), qw * qw + qx * qx - qy * qy - qz * qz)
            self._system.send(("goal", (x, y, yaw) if any(rotation) else (x, y)))

    def _cancel(self, _request: Any, response: Any) -> Any:
        response.success = self._system.send(("cancel", "cancelled on request", True))
        return response

    def _on_message(self, message: Message) -> None:
        """It is called in the channel's own thread."""
        if not self._is_listening:
            self._is_listening = True
            self._wake()
        getattr(self, f"_on_{message[0]}")(*message[1:])

    def _on_drop(self) -> None:
        if self._ticket:
            self._ticket.unlink(missing_ok=True)

    def _on_ask(self, number: int, *question: Any) -> None:
        self._on_drop()
        self._ticket = ticket = run_file(f"{self._name} {number}", ".ticket")
        assert ticket
        ticket.touch()
        threading.Thread(target=self._answer, args=(ticket, number, question), daemon=True).start()

    def _answer(self, ticket: File, number: int, question: tuple[Any, ...]) -> None:
        with _WORKERS_TURN:
            if not ticket.exists():
                return
            answer = _WORKER.call([str(ticket), *question], _PATIENCE)
        if answer is None:
            is_plan = question[0] == "plan"
            answer = ("the planner's process ended", None) if is_plan else "something unknown"
        self._system.send(("answer", number, answer))

    def _on_course(self, time: float, poses: list[list[float]]) -> None:
        header = Header(stamp=to_stamp(time), frame_id=_FRAMES[0])
        stamped = [PoseStamped(header=header, pose=self._pose(pose)) for pose in poses]
        for publisher in self._plans:
            publisher.publish(Path(header=header, poses=stamped))

    def _on_progress(self, time: float, goal: vehicle.Goal, *fields: Any) -> None:
        progress = vehicle.Progress(*fields)
        header = Header(stamp=to_stamp(time), frame_id=_FRAMES[0])
        pose = self._pose(goal) if goal else Pose()
        self._progress.publish(GoalProgress(header=header, goal=pose, **progress._asdict()))
        if progress.message != self._logged and progress.state != "idle":
            self.get_logger().info("failed: " * (progress.state == "failed") + progress.message)
        self._logged = progress.message

    def _pose(self, pose: vehicle.Goal) -> Pose:
        x, y, *yaw = pose
        rotation = about_axis((0, 0, 1), *yaw) if yaw else (0.0, 0.0, 0.0, 0.0)
        return to_pose(Transform((x, y, self._floor), rotation))


def main() -> int:
    """Run the node."""
    return run_node(NavigatorNode)
