"""The node behind `/sim/pause`, `/sim/step` and `/sim/reset`. It also watches Gazebo's systems."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from simrig_msgs.srv import Step
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger

from simrig_core.errors import SimrigError
from simrig_gazebo.world_control import WorldControl
from simrig_ros import qos
from simrig_ros.node import parameter, run_node
from simrig_systems.status import Watch


class WorldNode(Node):
    """Publishes `/sim/paused` from the moment that Gazebo and all its systems run."""

    def __init__(self) -> None:
        super().__init__("world")
        none: list[str] = []
        self._control = WorldControl(parameter(self, "world", "default", "Gazebo's world name"))
        systems = parameter(self, "systems", none, "Python systems that must keep running")
        aliases = parameter(self, "reset_services", none, "further names of /sim/reset")
        self._watches = [Watch(name) for name in systems]
        self._checked_serial = -1
        self._paused: bool | None = None
        self._paused_publisher = self.create_publisher(Bool, "/sim/paused", qos.LATCHED)
        self._offer(SetBool, "/sim/pause", lambda request: self._control.pause(request.data))
        self._offer(Step, "/sim/step", lambda request: self._control.step(request.steps))
        for name in ("/sim/reset", *aliases):
            self._offer(Trigger, name, lambda _: self._control.reset())
        self.create_timer(0.05, self._check)

    def _offer(self, kind: Any, name: str, action: Callable[[Any], object]) -> None:
        def answer(request: Any, response: Any) -> Any:
            try:
                action(request)
                response.success = True
            except SimrigError as error:
                response.message = str(error)
            self._check()
            return response

        self.create_service(kind, name, answer)

    def _check(self) -> None:
        statistics = self._control.statistics
        if statistics is None or statistics.serial == self._checked_serial:
            return
        self._checked_serial = statistics.serial
        started = [watch.check() for watch in self._watches]
        if all(started) and statistics.paused != self._paused:
            self._paused = statistics.paused
            self._paused_publisher.publish(Bool(data=self._paused))

    def destroy_node(self) -> None:
        """Let go of Gazebo before the interpreter ends under its callback thread."""
        self._control.close()
        super().destroy_node()


def main() -> int:
    """Run the node."""
    return run_node(WorldNode)
