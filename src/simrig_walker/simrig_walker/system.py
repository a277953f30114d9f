"""The walker's Gazebo system. Its settings are the fields of a Body.

It takes `("command", speed, turn_rate)` from its node, which lapses, and `("drive", speed,
turn_rate)` from a script, which does not. It sends its node
`("state", time, position, rotation, linear, angular, hinge_angle, hinge_rate)`.
"""

import math
import time
from dataclasses import fields
from typing import Any
from xml.etree.ElementTree import Element

from simrig_systems.channel import Message
from simrig_systems.motion import Motion
from simrig_systems.system import Host, System
from simrig_walker.body import Body
from simrig_walker.control import COMMAND_TIMEOUT, MAX_SPEED, MAX_TURN_RATE, clamp
from simrig_walker.drive import Drive
from simrig_walker.names import SYSTEM_KIND

REPORT_PERIOD = 0.02
"""Simulated seconds between two states."""

LEAST_REPORT_GAP = 0.015
"""Wall-clock seconds, so that a simulation with no speed limit does not outrun the node."""

PAUSED_REPORT_GAP = 0.2
"""Wall-clock seconds after which a paused walker repeats its state, for late subscribers."""


class WalkerSystem(System):
    """Drives one walker, and reports its state."""

    kind = SYSTEM_KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        self._model = model
        self._body = Body(*(float(settings.findtext(field.name, "")) for field in fields(Body)))
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Forget the command and the angles that are held."""
        self._drive = Drive(ecm, self._model, self._body)
        self._reported_time = self._reported_at = -math.inf

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Take a command."""
        kind, speed, turn_rate = message
        now = (info.sim_time - info.dt).total_seconds()
        until = math.inf if kind == "drive" else now + COMMAND_TIMEOUT
        self._drive.command(clamp(speed, MAX_SPEED), clamp(turn_rate, MAX_TURN_RATE), until)

    def on_place(self, motion: Motion, ecm: Any) -> bool:
        """Let go of the heading that was held."""
        self._drive.restart_at(motion, ecm)
        return False

    def step(self, info: Any, ecm: Any) -> None:
        """Set the torques, and report the state if that is due."""
        step = info.dt.total_seconds()
        now = info.sim_time.total_seconds() - step
        if info.paused:
            self.stand_still(now, ecm)
        elif step > 0:
            self._drive.apply(ecm, now, step)
            if abs(now - self._reported_time) > REPORT_PERIOD - step / 2:
                self._report(ecm, now, LEAST_REPORT_GAP)

    def stand_still(self, now: float, ecm: Any) -> None:
        """Report the last step's result."""
        self._report(ecm, now, PAUSED_REPORT_GAP if now == self._reported_time else 0.0)

    def _report(self, ecm: Any, now: float, least_gap: float) -> None:
        wall_time = time.monotonic()
        if wall_time - self._reported_at < least_gap or not (
            self.channel and self.channel.can_send
        ):
            return
        self._reported_time, self._reported_at = now, wall_time
        pose, linear, angular = self._drive.motion(ecm)
        self.channel.send(("state", now, *pose, linear, angular, *self._drive.hinge_state(ecm)))


def get_system() -> Host:
    """Return what Gazebo's PythonSystemLoader runs."""
    return Host(WalkerSystem)
