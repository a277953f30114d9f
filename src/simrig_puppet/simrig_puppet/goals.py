"""Watches over the goals of actions, on every step. Runs inside Gazebo.

`simrig_puppet.controllers` sends them, and gets back `("progress", serial, *Progress)` and, once,
`("outcome", serial, code, text, *Progress)`.
"""

import math
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from simrig_puppet.joint_holder import JointHolder
from simrig_puppet.orders import Grip, Outcome, Progress, Supervision, Trajectory
from simrig_puppet.track import Knot, Setpoint, Track
from simrig_systems.channel import Message

_FEEDBACK_GAP = 0.05
"""Simulated seconds."""


class _Verdict(NamedTuple):
    outcome: Outcome
    text: str


def start_tracks(
    joints: JointHolder, trajectory: Trajectory, now: float, ecm: Any, *, wrap: Collection[int] = ()
) -> dict[int, Track]:
    """Start the joints. Those of `wrap` that turn without end take the short way to their start."""
    tracks = {}
    for index, points in trajectory.points.items():
        turns = 0.0
        if index in wrap:
            turns = round((joints.state(index, ecm)[0] - points[0][0]) / math.tau) * math.tau
        knots = [
            Knot((trajectory.stamp or now) + time, position + turns, *rates)
            for time, (position, *rates) in zip(trajectory.times, points, strict=True)
        ]
        tracks[index] = joints.follow(index, knots, now, ecm)
    return tracks


class _Goal:
    """Whatever has the joints `indices` until it ends."""

    def __init__(self, serial: int, joints: JointHolder, indices: list[int], start: float) -> None:
        self.serial, self.indices = serial, indices
        self._joints, self._start = joints, start
        self.feedback_due = 0.0

    def judge(self, now: float, ecm: Any) -> _Verdict | None:
        """Return how it has ended, if it has."""
        raise NotImplementedError

    def setpoint(self, index: int, now: float) -> Setpoint:
        """Return what a joint should be doing."""
        raise NotImplementedError

    def progress(self, now: float, ecm: Any) -> Progress:
        """Return what its joints should do, and what they do."""
        joints = self._joints
        actual = [(*joints.state(i, ecm), joints.effort(i, ecm)) for i in self.indices]
        return Progress(
            now, now - self._start, [self.setpoint(i, now) for i in self.indices], actual
        )


class _Following(_Goal):
    def __init__(
        self, serial: int, joints: JointHolder, order: Message, now: float, ecm: Any
    ) -> None:
        trajectory, self._rules = Trajectory(*order[0]), Supervision(*order[1])
        self._tracks = start_tracks(joints, trajectory, now, ecm, wrap=self._rules.endless)
        super().__init__(serial, joints, list(self._tracks), trajectory.stamp or now)
        self._end = self._start + trajectory.times[-1]

    def setpoint(self, index: int, now: float) -> Setpoint:
        return self._tracks[index].at(now)

    def judge(self, now: float, ecm: Any) -> _Verdict | None:
        rules = self._rules
        if now < self._end - 1e-9:
            fault = self._fault(rules.path, now, ecm)
            return _Verdict(Outcome.STRAYED, f"on the path, {fault}") if fault else None
        if not (fault := self._fault(rules.goal, self._end, ecm) or self._unsettled()):
            return _Verdict(Outcome.ARRIVED, "the goal is reached")
        if rules.patience and now - self._end > rules.patience:
            return _Verdict(Outcome.LATE, f"{rules.patience:g} s after the end, {fault}")
        return None

    def _fault(self, tolerances: dict[int, tuple[float, float]], time: float, ecm: Any) -> str:
        for index, limits in tolerances.items():
            wanted, found = self.setpoint(index, time), self._joints.state(index, ecm)
            for what, limit, a, b in zip(
                ("position", "velocity"), limits, wanted, found, strict=False
            ):
                if limit and abs(a - b) > limit:
                    name = self._joints.infos[index].name
                    return f"the {what} of {name} is off by {abs(a - b):.4g}; {limit:g} is allowed"
        return ""

    def _unsettled(self) -> str:
        """Name a motor that is still on its way, where no tolerance says what is near enough."""
        for index in self.indices:
            position, velocity = self._rules.goal.get(index, (0.0, 0.0))
            motor = self._joints.motors.get(index)
            if velocity and not position and motor and motor.is_moving:
                return f"{self._joints.infos[index].name} is still moving"
        return ""


class _Gripping(_Goal):
    def __init__(
        self, serial: int, joints: JointHolder, order: Message, now: float, _ecm: Any
    ) -> None:
        self._grip = grip = Grip(*order)
        super().__init__(serial, joints, [grip.joint], now)
        self._moved_at = now
        joints.command({grip.joint: (target := joints.infos[grip.joint].clamp(grip.position))})
        if motor := joints.motors.get(grip.joint):
            motor.go_to(target, speed=grip.speed or math.inf, effort=grip.effort or math.inf)

    def setpoint(self, index: int, now: float) -> Setpoint:
        return self._grip.position, 0.0, 0.0

    def judge(self, now: float, ecm: Any) -> _Verdict | None:
        grip = self._grip
        position, velocity = self._joints.state(grip.joint, ecm)
        if abs(position - grip.position) < grip.tolerance:
            return _Verdict(Outcome.ARRIVED, "the goal is reached")
        if abs(velocity) > grip.stall_speed:
            self._moved_at = now
        return (
            _Verdict(Outcome.STALLED, "it stalled")
            if now - self._moved_at > grip.patience
            else None
        )


_KINDS: dict[str, type[_Following | _Gripping]] = {"follow": _Following, "grip": _Gripping}


class Goals(dict[str, _Goal]):
    """Each controller's goal, by its name. `now` is the time of the state that `ecm` holds."""

    def __init__(self, joints: JointHolder, send: Callable[[Message, bool], None]) -> None:
        """`send(message, is_needed)` may drop one that is not needed."""
        super().__init__()
        self._joints, self._send = joints, send

    def start(self, message: Message, now: float, ecm: Any) -> None:
        """Take a goal, in place of its controller's last one and of others for its joints."""
        kind, controller, serial, *order = message
        if earlier := self.pop(controller, None):
            self._joints.stop(earlier.indices, ecm)
        goal = _KINDS[kind](serial, self._joints, tuple(order), now, ecm)
        self.make_way(goal.indices, now, ecm)
        self[controller] = goal

    def cancel(self, controller: str, serial: int, ecm: Any) -> None:
        """Stop a goal's joints, if it is still under way."""
        if controller in self and self[controller].serial == serial:
            self._joints.stop(self.pop(controller).indices, ecm)

    def make_way(self, taken: Collection[int], now: float, ecm: Any) -> None:
        """End the goals that have any of these joints, and stop their other joints."""
        for controller, goal in list(self.items()):
            if shared := [index for index in goal.indices if index in taken]:
                text = f"another command took over {self._joints.infos[shared[0]].name}"
                self._end(controller, _Verdict(Outcome.REPLACED, text), now, ecm)
                self._joints.stop(set(goal.indices).difference(shared), ecm)

    def judge(self, now: float, ecm: Any) -> None:
        """End the goals that are over, and report on the others. It may be repeated."""
        for controller, goal in list(self.items()):
            if verdict := goal.judge(now, ecm):
                self._end(controller, verdict, now, ecm)
                if verdict.outcome in (Outcome.STRAYED, Outcome.LATE):
                    self._joints.stop(goal.indices, ecm)
            elif now >= goal.feedback_due:
                goal.feedback_due = now + _FEEDBACK_GAP - 1e-9
                self._send(("progress", goal.serial, *goal.progress(now, ecm)), False)

    def _end(self, controller: str, verdict: _Verdict, now: float, ecm: Any) -> None:
        goal = self.pop(controller)
        outcome = ("outcome", goal.serial, verdict.outcome.value, verdict.text)
        self._send((*outcome, *goal.progress(now, ecm)), True)
