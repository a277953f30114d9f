"""The Gazebo system that holds a model at its commanded pose, and reports where it is."""

import math
import time
from typing import Any
from xml.etree.ElementTree import Element

from simrig_puppet.base_holder import BaseHolder
from simrig_puppet.body import KIND, Body, State
from simrig_puppet.commands import HELD, Commands
from simrig_puppet.goals import Goals, start_tracks
from simrig_puppet.grip import Grips
from simrig_puppet.joint_holder import JointHolder
from simrig_puppet.orders import Trajectory
from simrig_systems.channel import Message
from simrig_systems.gazebo import sim, start_of_step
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
        self._ecm, root = ecm, model.canonical_link(ecm)
        others = [entity for entity in model.links(ecm) if entity != root]
        self._links = [sim.Link(entity) for entity in (root, *others)]
        self._link_names = [link.name(ecm) for link in self._links]
        self._joints = JointHolder([sim.Joint(e) for e in model.joints(ecm)], settings, ecm)
        links = dict(zip(self._link_names, self._links, strict=True))
        motors = (m for m in self._joints.motors.values() if m.mount in links)
        self._grips = Grips({motor: links[motor.mount] for motor in motors})
        self._base = BaseHolder(model, self._links, settings, ecm)
        body = Body(self._joints.infos, self._link_names, self._base.mass, self._base.is_anchored)
        self._body = ([tuple(joint) for joint in body.joints], *body[1:])
        self._commands = Commands(body, self._warn)
        self._period = 1 / float(settings.findtext("rate", "60"))
        self._has_started = self._owes_greeting = False
        self._reported_at = self._reported_time = 0.0
        self._restart()

    def _restart(self) -> None:
        self._pushes, self._goals = Pushes(), Goals(self._joints, self._send)
        self._danced: Message | None = None
        self._report_due = 0.0
        self._is_commanded = self._owes_report = False
        self._is_fresh = True

    def reset(self, ecm: Any) -> None:
        """Restore the start."""
        self._joints.restart()
        self._base.restart()
        self._grips.restart()
        self._restart()
        self._send(("reset",), True)

    def on_connect(self) -> None:
        """Describe the model to the node, once the start is known."""
        self._owes_greeting = True

    def describe(self, waiting: list[Message]) -> Any:
        """Return the fields of its Body, and whether it will be held in the next step."""
        holds = [message[1] for message in waiting if message[0] == "hold"]
        return (*self._body, holds[-1] if holds else self._base.is_held)

    def read(self, what: str, waiting: list[Message]) -> Any:
        """Return the `efforts` by name, the `targets` by index, or whether a joint `is_moving`."""
        joints, ecm = self._joints, self._ecm
        if what == "efforts":
            return {joints.infos[index].name: joints.effort(index, ecm) for index in joints.motors}
        if what == "targets":
            told = {i: at for kind, *rest in waiting if kind == "pose" for i, at in rest[0].items()}
            return [told.get(i, setpoint[0]) for i, setpoint in enumerate(joints.setpoints(ecm))]
        return joints.is_moving or any(message[0] != "hold" for message in waiting)

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Take a message that `Commands` or a controller made, or a script's or a dance's pose."""
        joints, now = self._joints, start_of_step(info)
        match message:
            case ("joints" | "pose" as kind, targets):
                self._goals.make_way(targets, now, ecm)
                joints.command_together(targets, ecm)
                if kind == "pose":  # A script's, which reads the result itself: no report is owed.
                    return
            case ("dance", names, positions):
                targets = self._commands.joints(names, positions)[1]
                self._goals.make_way(targets, now, ecm)
                joints.command(targets)
                self._danced = message
                return
            case ("shift", offset):
                self._base.shift(offset)
                return
            case ("velocities", velocities):
                self._goals.make_way(velocities, now, ecm)
                for index, velocity in velocities.items():
                    joints.motor(index).spin(velocity)
            case ("efforts", efforts):
                self._goals.make_way(efforts, now, ecm)
                for index, effort in efforts.items():
                    joints.motor(index).exert(effort)
            case ("trajectory", *fields):
                self._goals.make_way(start_tracks(joints, Trajectory(*fields), now, ecm), now, ecm)
            case ("follow" | "grip", *_):
                self._goals.start(message, now, ecm)
            case ("cancel", controller, serial):
                self._goals.cancel(controller, serial, ecm)
            case ("stop",):
                self._goals.make_way(joints.tracked, now, ecm)
                joints.stop(joints.tracked, ecm)
            case ("place", position):
                self._base.place(position, ecm)
            case ("hold", is_held):
                self._base.hold(is_held, ecm)
            case ("push", *_) if self._is_rigid:
                self._warn("dropped commands", f"dropped a command: {HELD}")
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
        if self._is_fresh:
            self._joints.place_at_start(ecm)
        # Straight after a reset, the joints are not back at their start yet.
        elif self._has_started:
            self._report(start_of_step(info), info.paused, ecm)
        jump = self._joints.step(info.sim_time.total_seconds(), seconds, ecm)
        if self._joints.motors and seconds:
            self._grips.step(ecm)
        if self._base.loads_joints:
            self._joints.lock(ecm)
        self._base.step(seconds, jump, ecm)
        if self._pushes and seconds:
            if self._is_rigid:
                self._pushes.clear()
            self._pushes.apply(seconds, ecm)
        # What a command did shows in the next step.
        self._owes_report |= self._is_commanded
        self._is_commanded = self._is_fresh = False

    def stand_still(self, now: float, ecm: Any) -> None:
        """Report the last step's result."""
        self._report(now, True, ecm)

    @property
    def _is_rigid(self) -> bool:
        """Whether no push could move any part of it."""
        return self._base.is_held and not self._joints.motors

    def _warn(self, kind: str, text: str) -> None:
        self._send(("warning", kind, text), False)

    def _send(self, message: Message, is_needed: bool) -> None:
        if self.channel and (is_needed or self.channel.can_send):
            self.channel.send(message)

    def _report(self, now: float, is_still: bool, ecm: Any) -> None:
        if under_way := len(self._goals):
            self._goals.judge(now, ecm)
            self._owes_report |= len(self._goals) < under_way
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
            self._joints.efforts(ecm),
            self._joints.setpoints(ecm),
            [_as_tuple(link.world_pose(ecm)) for link in self._links],
        )
        self.channel.send(("state", *state))


def _as_tuple(pose: Any) -> tuple[float, ...]:
    q = pose.rot()
    return (pose.x(), pose.y(), pose.z(), q.x(), q.y(), q.z(), q.w())


def get_system() -> Host:
    """Return the system, for PythonSystemLoader."""
    return Host(Puppet)
