"""GripperCommand, and ParallelGripperCommand."""

import math
from typing import Any

from control_msgs.action import GripperCommand, ParallelGripperCommand
from sensor_msgs.msg import JointState

from simrig_puppet.commands import DroppedCommandError, index_by_name
from simrig_puppet.controllers.action import Action, Puppet
from simrig_puppet.controllers.specs import GripperSpec
from simrig_puppet.orders import Grip, Outcome, Progress
from simrig_ros.conversions import to_stamp
from simrig_systems.channel import Message


class GripperController(Action):
    """The joint goes on pressing after its goal has stalled."""

    def __init__(self, puppet: Puppet, spec: GripperSpec) -> None:
        self._spec, self._kind = (
            spec,
            ParallelGripperCommand if spec.is_parallel else GripperCommand,
        )
        self._index = index_by_name([joint.name for joint in puppet.body.joints])[spec.joint]
        super().__init__(puppet, self._kind, spec.action)

    def order(self, goal: Any) -> tuple[str, list[str], Message]:
        """Check a goal. An effort or a speed of 0 or less is the controller's own."""
        spec, command = self._spec, goal.command
        if not spec.is_parallel:
            position, effort, speed = command.position, command.max_effort, 0.0
        elif len(command.position) == 1 and list(command.name) in ([], [spec.joint]):
            position, effort, speed = (
                next(iter(each), 0.0)
                for each in (command.position, command.effort, command.velocity)
            )
        else:
            raise DroppedCommandError(f"it must have one position, for the joint {spec.joint}")
        if not math.isfinite(position) or math.isnan(effort) or math.isnan(speed):
            raise DroppedCommandError("its position, effort and speed must be numbers")
        limits = max(effort, 0.0) or spec.effort, max(speed, 0.0) or spec.speed
        grip = Grip(
            self._index, position, *limits, spec.tolerance, spec.stall_speed, spec.stall_time
        )
        return "grip", [spec.joint], tuple(grip)

    def feedback(self, names: list[str], progress: Progress) -> Any:
        """Return the joint's state."""
        return self._filled(self._kind.Feedback(), progress)

    def result(self, outcome: Outcome, text: str, progress: Progress | None) -> tuple[Any, bool]:
        """Return the joint's state, and whether it arrived or stalled."""
        result = self._kind.Result(
            reached_goal=outcome is Outcome.ARRIVED, stalled=outcome is Outcome.STALLED
        )
        is_success = result.reached_goal or (result.stalled and self._spec.may_stall)
        return self._filled(result, progress) if progress else result, is_success

    def _filled(self, message: Any, progress: Progress) -> Any:
        ((position, velocity, effort),) = progress.actual
        effort = 0.0 if math.isnan(effort) else effort
        if self._spec.is_parallel:
            message.state = JointState(
                name=[self._spec.joint], position=[position], velocity=[velocity], effort=[effort]
            )
            message.state.header.stamp = to_stamp(progress.time)
        else:
            message.position, message.effort = position, effort
        return message
