"""The node behind `/sim/pause`, `/sim/step` and `/sim/reset`. It also watches Gazebo's systems."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from simrig_msgs.srv import Step
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger

from simrig_core.errors import InputError
from simrig_gazebo.orders import Orders
from simrig_gazebo.standstill import Shutter, StartOdometry
from simrig_gazebo.world_control import WorldControl
from simrig_ros import qos
from simrig_ros.node import parameter, run_node
from simrig_systems.status import Watch


class WorldNode(Node):
    """Publishes `/sim/paused` from the moment that Gazebo and all its systems run."""

    def __init__(self, **options: Any) -> None:
        super().__init__("world", **options)
        none: list[str] = []
        world = parameter(self, "world", "default", "Gazebo's world name")
        file = parameter(self, "world_file", "", "lets sensors follow what a reset undoes")
        patience = parameter(self, "patience", 30.0, "seconds that Gazebo may stall in a request")
        if not patience > 0:
            raise InputError(f"parameter patience must be above 0, not {patience:g}")
        systems = parameter(self, "systems", none, "Python systems that must keep running")
        aliases = parameter(self, "reset_services", none, "further names of /sim/reset")
        shutter = parameter(self, "shutter", "", "a triggered camera's topic, to render at t = 0")
        self._odometry = StartOdometry(self)
        self._control = WorldControl(world, Path(file) if file else None, patience, self._report)
        self._shutter = Shutter(shutter, self._report) if shutter else None
        self._orders = orders = Orders(
            self._control, self.create_guard_condition(lambda: None).trigger
        )
        self._watches = [Watch(name) for name in systems]
        self._checked_serial = -1
        self._paused: bool | None = None
        self._paused_publisher = self.create_publisher(Bool, "/sim/paused", qos.LATCHED)
        self._offer(SetBool, "/sim/pause", lambda request: orders.pause(request.data))
        self._offer(Step, "/sim/step", lambda request: orders.step(request.steps))
        for name in ("/sim/reset", *aliases):
            self._offer(Trigger, name, lambda _: orders.reset())
        self.create_timer(0.05, self._check)

    def _offer(self, kind: Any, name: str, order: Callable[[Any], Any]) -> None:
        async def answer(request: Any, response: Any) -> Any:
            response.message = await order(request)
            response.success = not response.message
            self._check()
            return response

        self.create_service(kind, name, answer, callback_group=ReentrantCallbackGroup())

    def _check(self) -> None:
        if (statistics := self._control.statistics) is None:
            return
        is_at_start = statistics.paused and not statistics.iterations and self._orders.are_done
        self._odometry.update(is_at_start)
        if self._shutter and is_at_start:
            self._shutter.release()
        if statistics.serial == self._checked_serial:
            return
        self._checked_serial = statistics.serial
        started = [self._control.knows_the_start(), *(watch.check() for watch in self._watches)]
        if all(started) and statistics.paused != self._paused:
            self._paused = statistics.paused
            self._paused_publisher.publish(Bool(data=self._paused))

    def _report(self, error: Exception) -> None:
        if self.context.ok():
            self.get_logger().error(f"cannot read a message from Gazebo: {error}")

    def destroy_node(self) -> None:
        """Let go of Gazebo before the interpreter ends under its callback thread."""
        if self._shutter:
            self._shutter.pictures.close()
        self._control.close()
        super().destroy_node()


def main() -> int:
    """Run the node."""
    return run_node(WorldNode)
