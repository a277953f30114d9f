"""FollowJointTrajectory, and a trajectory controller's topics."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory
from control_msgs.msg import JointTolerance, JointTrajectoryControllerState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from simrig_core.errors import unknown_choice
from simrig_puppet.body import State
from simrig_puppet.commands import DroppedCommandError, Point, index_by_name
from simrig_puppet.controllers.action import Action, Puppet
from simrig_puppet.controllers.specs import TrajectorySpec
from simrig_puppet.orders import Outcome, Progress, Supervision
from simrig_ros import qos
from simrig_ros.conversions import to_seconds, to_stamp
from simrig_systems.channel import Message

_Result = FollowJointTrajectory.Result
_CODES = {
    Outcome.STRAYED: _Result.PATH_TOLERANCE_VIOLATED,
    Outcome.LATE: _Result.GOAL_TOLERANCE_VIOLATED,
    Outcome.REPLACED: _Result.INVALID_GOAL,
}
_AT_REST = 1.2e-7
"""A last velocity below this is zero, as it is to joint_trajectory_controller."""


def points_of(trajectory: JointTrajectory) -> list[Point]:
    """Return a message's points."""
    return [
        Point(to_seconds(each.time_from_start), each.positions, each.velocities, each.accelerations)
        for each in trajectory.points
    ]


class TrajectoryController(Action):
    """One goal, or one message of its topic, at a time."""

    def __init__(self, puppet: Puppet, spec: TrajectorySpec) -> None:
        self._spec, self._commands = spec, puppet.strict_commands()
        self._index = index_by_name([joint.name for joint in puppet.body.joints])
        self._own = [self._index[name] for name in spec.joints]
        self._commanded = [index for index in self._own if not puppet.body.joints[index].leader]
        self._state = spec.state_topic and puppet.node.create_publisher(
            JointTrajectoryControllerState, spec.state_topic, qos.STREAM
        )
        super().__init__(puppet, FollowJointTrajectory, spec.action)
        if spec.topic:
            puppet.node.create_subscription(JointTrajectory, spec.topic, self._take, qos.COMMANDS)

    def order(self, goal: FollowJointTrajectory.Goal) -> tuple[str, list[str], Message]:
        """Check a goal as joint_trajectory_controller does."""
        spec, joints, message = self._spec, self._puppet.body.joints, goal.trajectory
        if not (message.joint_names and message.points):
            raise DroppedCommandError("the trajectory has no joints, or no points")
        if len(set(message.joint_names)) < len(message.joint_names):
            raise DroppedCommandError("the trajectory names a joint twice")
        now = self._puppet.now()
        trajectory = self._commands.checked_trajectory(
            message.joint_names, points_of(message), to_seconds(message.header.stamp), now
        )
        for index in trajectory.points.keys() - self._own:
            raise DroppedCommandError(
                unknown_choice("joint", joints[index].name, spec.joints).problem
            )
        missing = ", ".join(joints[i].name for i in self._commanded if i not in trajectory.points)
        if missing and not spec.takes_some_joints:
            raise DroppedCommandError(
                f"it lacks {missing}, and allow_partial_joints_goal is not set"
            )
        if not spec.may_end_moving and any(
            abs(v) > _AT_REST for v in message.points[-1].velocities
        ):
            raise DroppedCommandError("the last point's velocities must be zero")
        if trajectory.stamp and (end := trajectory.stamp + trajectory.times[-1]) < now:
            raise DroppedCommandError(f"it ended at {end:g} s, and the time is {now:g} s")
        moved, patience = list(trajectory.points), to_seconds(goal.goal_time_tolerance)
        supervision = Supervision(
            self._tolerances(moved, goal.path_tolerance, spec.path_tolerances, 0.0),
            self._tolerances(moved, goal.goal_tolerance, spec.goal_tolerances, spec.stopped_speed),
            _resolved(patience, spec.goal_time),
            [index for index in moved if joints[index].is_endless],
        )
        return "follow", [joints[i].name for i in moved], (tuple(trajectory), tuple(supervision))

    def feedback(self, names: list[str], progress: Progress) -> FollowJointTrajectory.Feedback:
        """Return where the goal's joints should be, and are."""
        desired, actual, error = _compared(progress)
        feedback = FollowJointTrajectory.Feedback(
            joint_names=names, desired=desired, actual=actual, error=error
        )
        feedback.header.stamp = to_stamp(progress.time)
        return feedback

    def result(self, outcome: Outcome, text: str, progress: Progress | None) -> tuple[Any, bool]:
        """Return the error's code and text."""
        code = _CODES.get(outcome, _Result.SUCCESSFUL)
        return _Result(error_code=code, error_string=text), outcome is Outcome.ARRIVED

    def publish(self, state: State) -> None:
        """Publish the controller's state, if anybody listens."""
        if self._state and self._state.get_subscription_count():
            efforts = state.efforts or [math.nan] * len(state.positions)
            actual = [(state.positions[i], state.velocities[i], efforts[i]) for i in self._own]
            progress = Progress(state.time, 0.0, [state.setpoints[i] for i in self._own], actual)
            message = JointTrajectoryControllerState(
                joint_names=self._spec.joints, speed_scaling_factor=1.0
            )
            message.header.stamp = to_stamp(state.time)
            message.reference, message.feedback, message.error = _compared(progress)
            message.output = message.reference
            self._state.publish(message)

    def _take(self, message: JointTrajectory) -> None:
        try:
            self.start(self.order(FollowJointTrajectory.Goal(trajectory=message)))
        except DroppedCommandError as error:
            self._puppet.warn(
                "dropped commands", f"dropped a command on {self._spec.topic}: {error}"
            )

    def _tolerances(
        self,
        moved: list[int],
        asked: Sequence[JointTolerance],
        defaults: Mapping[str, float],
        speed: float,
    ) -> dict[int, tuple[float, float]]:
        for each in asked:
            if self._index.get(each.name) not in self._own:
                problem = unknown_choice("joint", each.name, self._spec.joints).problem
                raise DroppedCommandError(f"among the tolerances, {problem}")
        given, tolerances = {self._index[each.name]: each for each in asked}, {}
        for index in moved:
            own, name = given.get(index, JointTolerance()), self._puppet.body.joints[index].name
            pair = _resolved(own.position, defaults.get(name, 0.0)), _resolved(own.velocity, speed)
            if any(pair):
                tolerances[index] = pair
        return tolerances


def _resolved(asked: float, default: float) -> float:
    """Return a goal's tolerance, in which 0 asks for the default, and -1 for none."""
    if not (asked >= 0 or asked == -1):
        raise DroppedCommandError(f"a tolerance must be above 0, 0 or -1, not {asked:g}")
    return max(0.0, asked) if asked else default


def _compared(progress: Progress) -> tuple[JointTrajectoryPoint, ...]:
    """Return what is desired, what is so, and the first less the second."""
    stamp = to_stamp(progress.elapsed)
    elapsed = Duration(sec=stamp.sec, nanosec=stamp.nanosec)
    desired, actual, error = (JointTrajectoryPoint(time_from_start=elapsed) for _ in range(3))
    desired.positions, desired.velocities, desired.accelerations = _columns(progress.desired)
    actual.positions, actual.velocities, efforts = _columns(progress.actual)
    actual.effort = efforts if all(map(math.isfinite, efforts)) else []
    for field in ("positions", "velocities"):
        pairs = zip(getattr(desired, field), getattr(actual, field), strict=True)
        setattr(error, field, [wanted - found for wanted, found in pairs])
    return desired, actual, error


def _columns(rows: Sequence[Sequence[float]]) -> list[list[float]]:
    return [list(column) for column in zip(*rows, strict=True)]
