"""The node `navigator`: goals in; the plan and the progress out. It calls the worker too."""

import threading
from pathlib import Path as File
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.node import Node

from simrig_core.errors import InputError
from simrig_core.goals import Progress
from simrig_gazebo.worker import Worker
from simrig_navigator import vehicle
from simrig_ros.goals import GoalTopics, Spot, read_spot
from simrig_ros.node import parameter, run_node
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.run_folder import run_file, system_name

_PATIENCE = 300.0
"""Wall-clock seconds for an answer. The very first has the planner compiled."""

_WORKER, _WORKERS_TURN = Worker("simrig_navigator.worker"), threading.Lock()


class NavigatorNode(Node):
    """The ROS side of a robot's navigator system."""

    def __init__(self, **options: Any) -> None:
        super().__init__("navigator", **options)
        model = parameter(self, "model", "", "the model's name in Gazebo")
        self._floor = parameter(self, "floor", 0.0, "the height at which the plan is shown")
        self._name, self._goals = system_name(vehicle.KIND, model), GoalTopics(self)
        self._ticket: File | None = None
        """A file that exists for as long as an answer is wanted."""
        self._is_listening = False
        self._wake = self.create_guard_condition(self._listen).trigger
        self._system = NodeEnd(self._name)
        self._system.connect(self._on_message)

    def _listen(self) -> None:
        """Subscribe only once the system is there, so that no goal is lost."""
        cancel = ("cancel", "cancelled on request", True)
        self._goals.listen(self._on_goal, lambda: self._system.send(cancel))

    def _on_goal(self, message: PoseStamped) -> None:
        try:
            x, y, _, yaw = read_spot(message.pose, message.header.frame_id)
            self._system.send(("goal", (x, y) if yaw is None else (x, y, yaw)))
        except InputError as error:
            self._system.send(("refuse", str(error)))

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
        self._goals.show_plan(time, map(self._spot, poses))

    def _on_progress(self, time: float, goal: vehicle.Goal, *fields: Any) -> None:
        self._goals.report(time, self._spot(goal) if goal else None, Progress(*fields))

    def _spot(self, pose: vehicle.Goal) -> Spot:
        return (pose[0], pose[1], self._floor, pose[2] if pose[2:] else None)


def main() -> int:
    """Run the node."""
    return run_node(NavigatorNode)
