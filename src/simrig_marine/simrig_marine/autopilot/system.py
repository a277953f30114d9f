"""The autopilot's Gazebo system. It rides with the vessel's, whose propellers it takes over.

Its settings are `speed`, in m/s, and `mission`: JSON of the waypoints that it starts on.

From its node or a script it takes `("goal", waypoints)` and `("cancel", message)`, and from its
node `("refuse", message)` for a faulty goal. It sends its node `("plan", time, spots)` and
`("progress", time, goal, progress, is_steering)`.
"""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element

from simrig_core.goals import TAKEN_OVER, Progress
from simrig_marine.autopilot import KIND, TICK
from simrig_marine.autopilot.senses import Senses
from simrig_marine.autopilot.steering import Steering
from simrig_marine.autopilot.voyage import Voyage, setting_out
from simrig_marine.sea.sea import SEA
from simrig_marine.settings import number_in
from simrig_marine.vessel import Moment, Vessel
from simrig_marine.vessel_system import VesselSystem
from simrig_marine.waypoints import Waypoint
from simrig_systems.channel import Message
from simrig_systems.gazebo import start_of_step
from simrig_systems.motion import Motion
from simrig_systems.reporter import Reporter
from simrig_systems.system import Host, systems_of

_REPORT_GAP = 0.2
"""Simulated seconds between two reports that differ only in what remains."""


class Autopilot(Reporter):
    """It steers by simulated time and state alone."""

    kind = KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        super().__init__()
        self._entity, self._speed = model.entity(), number_in(settings, "speed")
        self._mission = json.loads(settings.findtext("mission") or "[]")
        self._progress, self._next_tick = Progress(""), 0.0
        self._voyage: Voyage | None = None
        self._commands_heard: int | None = None
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Forget the goal, and start the mission again if there is one."""
        self._now = self._next_report = 0.0
        self._goal: tuple[Any, ...] | None = None
        self._senses: Senses | None = None
        self._end(Progress())
        if self._mission:
            self._begin(self._mission)

    def on_place(self, motion: Motion, ecm: Any) -> bool:
        """Take the jump for no force."""
        self._has_jumped = True
        return False

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Take a goal, or its end."""
        self._now = start_of_step(info)
        if message[0] == "goal":
            self._begin(message[1])
        elif message[0] == "refuse":
            self._goal, self._progress = None, Progress("")
            self._end(Progress("failed", message[1]))
        elif self._waypoints:
            self._end(Progress("cancelled", message[1], 0.0, self._progress.reached))

    def read(self, what: str, waiting: list[Message]) -> Any:
        """Return the fields of its Progress, as it is once the waiting messages are taken."""
        progress, is_steering = self._progress, bool(self._waypoints)
        for kind, detail, *_ in waiting:
            if kind == "goal":
                progress, is_steering = setting_out(len(detail)), True
            elif is_steering:
                progress, is_steering = Progress("cancelled", detail, 0.0, progress.reached), False
        return tuple(progress)

    def step(self, info: Any, ecm: Any) -> None:
        """Give way to a pilot, or else set the thrusts if a tick is due."""
        if not self._waypoints:
            return
        propellers, self._now = self._vessel.propellers, start_of_step(info)
        if self._commands_heard is None:
            propellers.forget_commands()
            self._commands_heard = propellers.heard
        if propellers.heard != self._commands_heard:
            self._end(Progress("cancelled", TAKEN_OVER, 0.0, self._progress.reached))
        elif self._steering.problem:
            self._end(Progress("failed", self._steering.problem))
        elif not info.paused and self._now >= self._next_tick - 1e-9 and self._vessel.moment:
            self._next_tick = max(self._next_tick, self._now - TICK / 2) + TICK
            self._tick(self._vessel.moment)

    @cached_property
    def _vessel(self) -> Vessel:
        """Its system is made after this one."""
        return next(s.vessel for s in systems_of(self._entity) if isinstance(s, VesselSystem))

    @cached_property
    def _steering(self) -> Steering:
        assert self._vessel.drag
        return Steering(self._vessel, self._vessel.drag)

    def _tick(self, moment: Moment) -> None:
        vessel, steering = self._vessel, self._steering
        assert vessel.drag
        self._senses = senses = self._senses or Senses(
            moment, vessel.drag, vessel.mass, steering.most_force
        )
        if self._has_jumped:
            self._has_jumped = False
            senses.restart(moment)
        senses.update(moment, SEA.weather)
        if self._voyage is None:
            self._voyage = Voyage(self._waypoints, self._speed, steering, senses)
            self._ticks = self._voyage.ticks()
            spots = [(*leg.end, leg.waypoint.yaw) for leg in self._voyage.legs]
            self._goal, start = spots[-1], (*senses.position, senses.yaw)
            self.report(("plan", self._now, [start, *((*s[:3], s[3] or 0.0) for s in spots)]))
        vessel.propellers.ordered = next(self._ticks)
        self._tell(self._voyage.progress)

    def _begin(self, waypoints: Sequence[Sequence[Any]]) -> None:
        self._waypoints = [Waypoint(*each) for each in waypoints]
        x, y, z, yaw, *_ = self._waypoints[-1]
        self._goal, self._progress, self._next_tick = (x, y, z or 0.0, yaw), Progress(""), self._now
        self._voyage = self._commands_heard = None
        self.is_idle = self._has_jumped = False
        self._tell(setting_out(len(waypoints)))

    def _end(self, progress: Progress) -> None:
        if self._senses:
            self._vessel.propellers.ordered = None
        self._waypoints, self._senses, self.is_idle = [], None, True
        self.report(("plan", self._now, []))
        self._tell(progress)

    def _tell(self, progress: Progress) -> None:
        is_due = self._now >= self._next_report and self.keeps_up
        if progress[:2] != self._progress[:2] or (is_due and progress != self._progress):
            self._next_report = self._now + _REPORT_GAP
            self.report(("progress", self._now, self._goal, tuple(progress), bool(self._waypoints)))
        self._progress = progress


def get_system() -> Host:
    """Return the system, for Gazebo's loader."""
    return Host(Autopilot)
