"""The Gazebo system that holds a model at its commanded pose, and reports where it is."""

import math
import time
from typing import Any
from xml.etree.ElementTree import Element

from simrig_puppet.base_holder import BaseHolder
from simrig_puppet.body import KIND, Body, State
from simrig_puppet.commands import HELD, Commands
from simrig_puppet.joint_holder import JointHolder
from simrig_systems.channel import Message
from simrig_systems.gazebo import sim
from simrig_systems.motion import Motion
from simrig_systems.pushes import Pushes
from simrig_systems.system import Host, System

PAUSED_REPORT_GAP = 0.2
COMMAND_REPORT_GAP = 0.004
"""Least wall-clock seconds between reports: while paused, and in a flood of commands."""


class Puppet(System):
    """`simrig_puppet.model` writes its settings."""

    kind = KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        root = model.canonical_link(ecm)
        others = [entity for entity in model.links(ecm) if entity != root]
        self._links = [sim.Link(entity) for entity in (root, *others)]
        self._link_names = [link.name(ecm) for link in self._links]
        self._joints = JointHolder([sim.Joint(e) for e in model.joints(ecm)], settings, ecm)
        self._base = BaseHolder(model, self._links, settings, ecm)
        body = Body(self._joints.infos, self._link_names, self._base.mass, self._base.is_anchored)
        self._body = ([tuple(joint) for joint in body.joints], *body[1:])
        self._commands = Commands(body, self._warn)
        self._period = 1 / float(settings.findtext("rate", "60"))
        self._has_started = self._owes_greeting = False
        self._reported_at = self._reported_time = 0.0
        self._restart()

    def _restart(self) -> None:
        self._pushes = Pushes()
        self._danced: Message | None = None
        self._report_due = 0.0
        self._is_commanded = self._owes_report = False
        self._is_fresh = True

    def reset(self, ecm: Any) -> None:
        """Restore the start."""
        self._joints.restart()
        self._base.restart()
        self._restart()

    def on_connect(self) -> None:
        """Describe the model to the node, once the start is known."""
        self._owes_greeting = True

    def describe(self, waiting: list[Message]) -> Any:
        """Return the fields of its Body, and whether it will be held in the next step."""
        holds = [message[1] for message in waiting if message[0] == "hold"]
        return (*self._body, holds[-1] if holds else self._base.is_held)

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Take a message that `Commands` made, or a script's or a dance's pose."""
        match message:
            case ("joints", targets):
                self._joints.command(targets)
            case ("pose", targets):  # A script's, which reads the result itself: no report is owed.
                self._joints.command(targets)
                return
            case ("dance", names, positions):
                self._joints.command(self._commands.joints(names, positions)[1])
                self._danced = message
                return
            case ("trajectory", stamp, times, tracks):
                self._joints.follow(stamp or _start_of_step(info), times, tracks)
            case ("stop",):
                self._joints.stop()
            case ("place", position):
                self._base.place(position, ecm)
            case ("hold", is_held):
                self._base.hold(is_held, ecm)
            case ("push", *_) if self._base.is_held and self.channel:
                self.channel.send(("warning", "dropped commands", f"dropped a command: {HELD}"))
            case ("push", link, point, force, seconds):
                self._pushes.add(self._links[link], point, force, seconds)
        self._is_commanded = True

    def on_place(self, motion: Motion, ecm: Any) -> bool:
        """Hold the robot at its new pose, if it is held."""
        self._base.follow(motion)
        self._is_commanded = True
        return self._base.is_held

    def step(self, info: Any, ecm: Any) -> None:
        """Report the last step's result, and prepare the next."""
        seconds = max(0.0, info.dt.total_seconds())
        self._has_started = self._has_started or self._joints.has_started(ecm)
        jump = 0.0
        if self._is_fresh:
            self._joints.place_within_limits(ecm)
        if self._has_started:
            # Straight after a reset, the joints are not back at their start yet.
            if not self._is_fresh:
                self._report(_start_of_step(info), info.paused, ecm)
            jump = self._joints.step(info.sim_time.total_seconds(), ecm)
        if self._base.is_welded or not self._base.is_held:
            self._joints.lock(ecm)
        self._base.step(seconds, jump, ecm)
        if self._pushes and seconds:
            if self._base.is_held:
                self._pushes.clear()
            self._pushes.apply(seconds, ecm)
        # What a command did shows in the next step.
        self._owes_report |= self._is_commanded
        self._is_commanded = self._is_fresh = False

    def stand_still(self, now: float, ecm: Any) -> None:
        """Report the last step's result."""
        self._report(now, True, ecm)

    def _warn(self, kind: str, text: str) -> None:
        if self.channel and self.channel.can_send:
            self.channel.send(("warning", kind, text))

    def _report(self, now: float, is_still: bool, ecm: Any) -> None:
        if not (self.channel and self.channel.can_send):
            return
        if self._owes_greeting:
            self._owes_greeting = False
            self.channel.send(("body", *self._body))
        if self._danced:
            self.channel.send(self._danced)
            self._danced = None
        waited = time.monotonic() - self._reported_at
        if now >= self._report_due - 1e-9:
            self._report_due = (math.floor(now / self._period + 1e-6) + 1) * self._period
        elif not (
            (self._owes_report and waited >= COMMAND_REPORT_GAP)
            or (is_still and (now != self._reported_time or waited >= PAUSED_REPORT_GAP))
        ):
            return
        self._owes_report, self._reported_at, self._reported_time = False, time.monotonic(), now
        state = State(
            now,
            self._base.is_held,
            self._joints.positions(ecm),
            self._joints.velocities(ecm),
            [_as_tuple(link.world_pose(ecm)) for link in self._links],
        )
        self.channel.send(("state", *state))


def _start_of_step(info: Any) -> float:
    return float(info.sim_time.total_seconds() - max(0.0, info.dt.total_seconds()))


def _as_tuple(pose: Any) -> tuple[float, ...]:
    q = pose.rot()
    return (pose.x(), pose.y(), pose.z(), q.x(), q.y(), q.z(), q.w())


def get_system() -> Host:
    """Return the system, for PythonSystemLoader."""
    return Host(Puppet)
