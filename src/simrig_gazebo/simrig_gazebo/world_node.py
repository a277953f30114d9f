"""The node behind the services in `/sim/`. It also watches Gazebo's systems."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from simrig_msgs.srv import Step
from simulation_interfaces import srv
from std_msgs.msg import Bool, Empty
from std_srvs.srv import SetBool, Trigger

from simrig_core.errors import InputError
from simrig_gazebo.desk import Desk
from simrig_gazebo.entities import STATIC_MOVED_TOPIC, answers
from simrig_gazebo.entities.control import EntityControl, Placing
from simrig_gazebo.orders import Orders
from simrig_gazebo.standstill import Shutter, StillOdometry
from simrig_gazebo.statistics import Statistics
from simrig_gazebo.step_threads import StepThreads
from simrig_gazebo.world_control import Pace, WorldControl
from simrig_ros import qos
from simrig_ros.frames import publish_map_frame
from simrig_ros.node import parameter, run_node
from simrig_systems.lockstep import DESK
from simrig_systems.run_folder import model_of, run_file
from simrig_systems.status import Watch

_REPORTS_A_CHECK = 10
"""While nothing changes, the systems are checked at every tenth of Gazebo's reports."""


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
        shutter = parameter(self, "shutter", "", "a triggered camera's topic, to render in a pause")
        robots = parameter(self, "robots", none, "the models that cannot be deleted")
        folders = parameter(
            self,
            "model_folders",
            [each for each in os.environ.get("GZ_SIM_RESOURCE_PATH", "").split(os.pathsep) if each],
            "where the files of a spawned model must be",
        )
        pace = Pace(
            parameter(self, "step_ns", 1_000_000, "the length of a physics step"),
            parameter(self, "real_time_factor", 0.0, "the world's, if scripts are to exceed it"),
        )
        pid_file = parameter(self, "pid_file", "", "has Gazebo's process id, to pin its loop")
        self._step_threads = StepThreads(Path(pid_file)) if pid_file else None
        self._watches = [Watch(name) for name in systems]
        self._checked_serial = -1
        self._paused: bool | None = None
        self._paused_publisher = self.create_publisher(Bool, "/sim/paused", qos.LATCHED)
        self._static_moved = self.create_publisher(Empty, STATIC_MOVED_TOPIC, qos.STREAM)
        if parameter(self, "map_frame", False, "whether to publish map, equal to world"):
            publish_map_frame(self)
        self._odometry = StillOdometry(self)
        self._shutter = Shutter(shutter, patience, self._report) if shutter else None
        render = self._shutter.render if self._shutter else lambda *_: None
        self._wake = self.create_guard_condition(self._check).trigger
        self._control = WorldControl(
            world,
            Path(file) if file else None,
            pace,
            patience,
            render,
            self._on_statistics,
            self._report,
        )
        needed = {*robots, *map(model_of, systems)}
        self._entities = entities = EntityControl(world, needed, folders, patience, render)
        self._orders = orders = Orders(self._control, entities.reader, self._wake)
        self._offer(SetBool, "/sim/pause", lambda request: orders.pause(request.data))
        self._offer(Step, "/sim/step", lambda request: orders.step(request.steps))
        for name in ("/sim/reset", *aliases):
            self._offer(Trigger, name, lambda _: self._reset())
        self._offer_entities(answers.Answers(entities, self._on_placed))
        if desk := run_file(DESK, ".sock"):
            Desk(desk, self._control, entities, orders, self._reset, render, self._on_placed)

    def _offer(self, kind: Any, name: str, order: Callable[[Any], Any]) -> None:
        async def answer(request: Any, response: Any) -> Any:
            error = await order(request)
            response.success, response.message = not error, str(error or "")
            self._check()
            return response

        self.create_service(kind, name, answer, callback_group=ReentrantCallbackGroup())

    def _offer_entities(self, handlers: answers.Answers) -> None:
        def offer(kind: Any, name: str, handle: Callable[[Any, Any], None]) -> None:
            async def answer(request: Any, response: Any) -> Any:
                error = await self._orders.add(
                    partial(self._once_started, handle, request, response)
                )
                answers.set_result(response, error)
                return response

            self.create_service(kind, name, answer, callback_group=ReentrantCallbackGroup())

        offer(srv.SpawnEntity, "/sim/spawn_entity", handlers.spawn)
        offer(srv.DeleteEntity, "/sim/delete_entity", handlers.delete)
        offer(srv.GetEntities, "/sim/get_entities", handlers.select)
        offer(srv.GetEntityState, "/sim/get_entity_state", handlers.measure)
        offer(srv.SetEntityState, "/sim/set_entity_state", handlers.place)
        self.create_service(
            srv.GetSimulatorFeatures, "/sim/get_simulator_features", answers.features
        )

    def _once_started(self, handle: Callable[[Any, Any], None], *messages: Any) -> None:
        self._control.wait_until_responsive()
        handle(*messages)

    def _reset(self) -> Any:
        self._orders.add(self._odometry.forget_placings)
        self._orders.add(self._entities.forget_spawned)
        return self._orders.reset()

    def _on_placed(self, model: str, placing: Placing) -> None:
        if placing.is_static:
            self._static_moved.publish(Empty())
        if placing.is_paused:
            self._odometry.place(model, placing.motion, placing.time)

    def _on_statistics(self, now: Statistics) -> None:
        """Wake the executor if there is cause to: that costs far more than this."""
        if self._step_threads:
            self._step_threads.report(now)
        is_due = now.serial >= self._checked_serial + _REPORTS_A_CHECK
        if is_due or now.paused != self._paused or now.is_at_start:
            self._wake()

    def _check(self) -> None:
        if (statistics := self._control.statistics) is None:
            return
        is_at_start = statistics.is_at_start and self._orders.are_done
        self._odometry.update(is_at_start)
        if self._shutter:
            self._shutter.repeat(is_at_start)
        reports = min(statistics.serial - self._checked_serial, _REPORTS_A_CHECK)
        if not reports and statistics.paused == self._paused:
            return
        self._checked_serial = statistics.serial
        started = [
            self._control.knows_the_start(),
            *(each.check(reports) for each in self._watches),
        ]
        if all(started) and statistics.paused != self._paused:
            self._paused = statistics.paused
            self._paused_publisher.publish(Bool(data=self._paused))

    def _report(self, error: Exception) -> None:
        if self.context.ok():
            self.get_logger().error(f"cannot read a message from Gazebo: {error}")

    def destroy_node(self) -> None:
        """Let go of Gazebo before the interpreter ends under its callback thread."""
        if self._shutter:
            self._shutter.close()
        self._control.close()
        super().destroy_node()


def main() -> int:
    """Run the node."""
    return run_node(WorldNode)
