"""The navigator's Gazebo system: it steers the model's drive, by simulated time and state alone.

From its node or a script it takes `("goal", goal)` and `("cancel", message, stops)`, and from its
node `("refuse", message)` for a faulty goal, and `("answer", ticket, value)`. It sends its node

- `("ask", ticket, question, model, vehicle, *arguments)`, for the worker;
- `("drop",)`, when it no longer needs that answer;
- `("progress", time, goal, *progress)` and `("course", time, poses)`.
"""

import math
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from simrig_core.goals import TAKEN_OVER, Progress
from simrig_navigator.follower import Course
from simrig_navigator.journey import TICK, Ticks, journey
from simrig_navigator.lookout import Lookout, Sighting
from simrig_navigator.vehicle import KIND, NEW_GOAL, Goal, Vehicle
from simrig_systems.channel import Message
from simrig_systems.entities.skeleton import world_pose
from simrig_systems.gazebo import sim, start_of_step
from simrig_systems.reporter import Reporter
from simrig_systems.system import RUNNERS, Host, Runner

_SHOWN_SPACING = 0.1
"""Metres, or radians, between the poses of the plan that is published."""


class Navigator(Reporter):
    """It is a `journey.Robot`."""

    kind = KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        super().__init__()
        self.vehicle = Vehicle.from_text(settings.findtext("vehicle", ""))
        self._model, self._name = model, model.name(ecm)
        self._hitches = [sim.Joint(model.joint_by_name(ecm, j)) for j in self.vehicle.hitches]
        self._ticket, self._next_tick, self._progress = 0, 0.0, Progress("")
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Forget the goal, and set out for the first one again if there is one."""
        self._ecm, self._now, self._goal = ecm, 0.0, self.vehicle.first_goal
        self._lookout = Lookout(Path(self.vehicle.solids), ecm)
        self._journey: Ticks[Progress] | None = None
        self._commands_heard: int | None = None
        self._end(Progress())
        if self._goal:
            self._begin(self._goal)

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Take a goal, its end, or an answer. The journey sees that at its next tick."""
        self._now = start_of_step(info)
        if message[0] == "goal":
            self._begin(message[1])
        elif message[0] == "refuse":
            if self._journey:
                self.steer(0.0, 0.0)
            self._goal, self._progress = (), Progress("")
            self._end(Progress("failed", message[1]))
        elif message[0] == "cancel" and self._journey:
            if message[2]:
                self.steer(0.0, 0.0)
            self._end(Progress("cancelled", message[1]))
        elif message[:2] == self.awaits:
            self.answer, self.awaits = message[2], None
            del self.reported["ask"]

    def read(self, what: str, waiting: list[Message]) -> Any:
        """Return the fields of its Progress, as it is once the waiting messages are taken."""
        progress = self._progress
        for kind, detail, *_ in waiting:
            if kind == "goal":
                progress = NEW_GOAL
            elif not progress.is_done:
                progress = Progress("cancelled", detail)
        return tuple(progress)

    def step(self, info: Any, ecm: Any) -> None:
        """Take the journey on, if a tick is due."""
        if not self._journey:
            return
        self._ecm, self._now = ecm, start_of_step(info)
        if self._commands_heard is None:
            self._commands_heard = self._drive.heard
        if self._drive.heard != self._commands_heard:
            self._end(Progress("cancelled", TAKEN_OVER))
        elif not info.paused and self._now >= self._next_tick - 1e-9:
            self._next_tick = self._now + TICK
            try:
                next(self._journey)
            except StopIteration as ending:
                self.steer(0.0, 0.0)
                self._end(ending.value)

    def state(self) -> list[float]:
        """Return x and y of the axle, the yaw and the hitch angles."""
        pose = world_pose(self._model.entity(), self._ecm)
        x, y, _ = pose.apply((self.vehicle.axle[0], self.vehicle.axle[1], 0.0))
        return [x, y, pose.rpy[2], *((j.position(self._ecm) or [0.0])[0] for j in self._hitches)]

    def steer(self, speed: float, turn_rate: float) -> None:
        """Command the drive."""
        self._drive.post(("drive", speed, turn_rate))

    def ask(self, question: str, *arguments: Any) -> None:
        """Call one of the worker's functions."""
        self._ticket += 1
        self.answer, self.awaits = None, ("answer", self._ticket)
        self.report(("ask", self._ticket, question, self._name, tuple(self.vehicle), *arguments))

    def everything(self) -> list[Sighting]:
        """As `Lookout.everything`."""
        return self._lookout.everything(self._ecm)

    def changes(self) -> tuple[list[Sighting], list[Sighting]]:
        """As `Lookout.changes`, without the robot's own links."""
        resting, moving = (
            [each for each in found if each[0] != self._name]
            for found in self._lookout.changes(self._ecm)
        )
        return resting, moving

    def tell(self, progress: Progress, course: Course | None = None) -> None:
        """Report. A course is shown for as long as it is driven, and once it has been."""
        if course or progress.state not in ("driving", "arrived"):
            self.report(("course", self._now, _thinned(course) if course else []))
        if course or progress[:2] != self._progress[:2] or self.keeps_up:
            self.report(("progress", self._now, tuple(self._goal), *progress))
        self._progress = progress

    @property
    def _drive(self) -> Runner:
        return RUNNERS[self._model.entity()][self.vehicle.drive]

    def _begin(self, goal: Goal) -> None:
        self._end(None)
        self._goal, self._journey, self.is_idle = goal, journey(self, goal), False
        # Straight after a reset, the links are not back at their start yet.
        self._next_tick, self._progress = max(self._now, TICK), Progress("")
        self.tell(NEW_GOAL)

    def _end(self, progress: Progress | None) -> None:
        self._journey = self._commands_heard = self.answer = self.awaits = None
        self.is_idle = True
        if self.reported.pop("ask", None) and self.channel:
            self.channel.send(("drop",))
        if progress:
            self.tell(progress)


def _thinned(course: Course) -> list[list[float]]:
    """Return poses that are a little apart, with both ends and each change of direction."""
    poses, lengths = [list(course.states[0][:3])], [*course.lengths, math.nan]
    for index, state in enumerate(course.states[1:]):
        is_a_stop = (
            not lengths[index] * lengths[index + 1] > 0 and lengths[index] != lengths[index + 1]
        )
        if is_a_stop or math.dist(state[:3], poses[-1]) >= _SHOWN_SPACING:
            poses.append(list(state[:3]))
    return poses


def get_system() -> Host:
    """Return what Gazebo's PythonSystemLoader runs."""
    return Host(Navigator)
