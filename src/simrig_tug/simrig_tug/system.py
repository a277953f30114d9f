"""A tug's Gazebo system: it drives the route or obeys commands, by simulated time and state alone.

It takes `("command", speed, turn_rate)` from its node and `("drive", speed, turn_rate)` from a
script. It sends its node

- `("state", time, position, rotation, joint_names, angles, rates)`;
- `("ended", time, position, rotation, distance, contacts, jackknifed)` when the route ends, with
  the serialized gz.msgs.Contacts and the hitches' joints that ended it, if any did;
- `("taken over",)` and `("reset",)`.
"""

import math
import time
from datetime import timedelta
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from simrig_systems import transport, wire
from simrig_systems.channel import Message
from simrig_systems.entities.skeleton import world_pose
from simrig_systems.gazebo import sim
from simrig_systems.system import Host, System
from simrig_tug.contacts import Contacts
from simrig_tug.follower import Follower
from simrig_tug.steering import SYSTEM_KIND, Steering

TICK = timedelta(milliseconds=20)
"""Simulated time between two looks at the route and the contacts, and between two states."""

COMMAND_TIMEOUT = timedelta(seconds=0.5)
"""Simulated time after which a command from the node lapses."""

LEAST_REPORT_GAP = 0.015
"""Wall-clock seconds, so that a simulation with no speed limit does not outrun the node."""

PAUSED_REPORT_GAP = 0.2
"""Wall-clock seconds after which a tug that stands still repeats its state, for late listeners."""

_AT_THE_STOP = 1e-3
"""Radians from a hitch's limit."""

_STOP = (0.0, 0.0)


class TugSystem(System):
    """Commands the tug's stock DiffDrive. The route ends at the first contact or jackknife."""

    kind = SYSTEM_KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        self._model, self._steering = model, Steering.read(settings)
        self._joints = {joint.name(ecm): joint for joint in map(sim.Joint, model.joints(ecm))}
        self._route: tuple[Follower, Contacts] | None = None
        self._start(ecm)

    def reset(self, ecm: Any) -> None:
        """Start the route again."""
        self._leave_route()
        self._start(ecm)
        self._send(("reset",))

    def _start(self, ecm: Any) -> None:
        for joint in self._joints.values():
            joint.enable_position_check(ecm, True)
            joint.enable_velocity_check(ecm, True)
        steering = self._steering
        if steering.route:
            self._route = (
                Follower(np.array(steering.route), steering.speed),
                Contacts(steering.contacts_topic, steering.clock_topic),
            )
        self._farewell: Message | None = None
        """How the route was left."""
        self._command = self._sent = _STOP
        self._lapses, self._next_tick = timedelta.max, timedelta()
        self._reported_time = self._reported_at = -math.inf

    def on_connect(self) -> None:
        """Tell a node that comes late what has become of the route."""
        if self._farewell:
            self._send(self._farewell)

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Take a command. A script's lasts; the node's lapses, and must move to end the route."""
        source, speed, turn_rate = message
        is_lasting = source == "drive"
        if self._route:
            if not (is_lasting or speed or turn_rate):
                return
            self._leave_route(("taken over",))
        self._command = (speed, turn_rate)
        self._lapses = timedelta.max if is_lasting else info.sim_time - info.dt + COMMAND_TIMEOUT

    def step(self, info: Any, ecm: Any) -> None:
        """Command the wheels, and report the state if that is due."""
        now = info.sim_time - info.dt
        if info.paused:
            self.stand_still(now.total_seconds(), ecm)
            return
        if now >= self._next_tick:
            self._next_tick = now + TICK
            if self._route:
                follower, contacts = self._route
                self._follow(follower, contacts.before(info.sim_time), now.total_seconds(), ecm)
            self._report(now.total_seconds(), ecm, LEAST_REPORT_GAP)
        if now >= self._lapses:
            self._command = _STOP
        if self._command != self._sent:
            speed, turn_rate = self._sent = self._command
            twist = wire.twist((speed, 0, 0), (0, 0, turn_rate))
            transport.publish(self._steering.drive_topic, "gz.msgs.Twist", twist)

    def stand_still(self, now: float, ecm: Any) -> None:
        """Report the last step, and then repeat it now and then."""
        is_known = math.isclose(now, self._reported_time, abs_tol=1e-6)
        self._report(now, ecm, PAUSED_REPORT_GAP if is_known else LEAST_REPORT_GAP)

    def _follow(self, follower: Follower, felt: list[bytes], now: float, ecm: Any) -> None:
        pose = world_pose(self._model.entity(), ecm)
        jackknifed = [
            name
            for name, limit in self._steering.max_angles.items()
            if abs(_first(self._joints[name].position(ecm))) > limit - _AT_THE_STOP
        ]
        command = follower.command(*pose.position[:2], pose.rpy[2])
        if command and not (felt or jackknifed):
            self._command = command
        else:
            self._command = _STOP
            self._leave_route(("ended", now, *pose, follower.distance, felt, jackknifed))

    def _leave_route(self, farewell: Message | None = None) -> None:
        if self._route:
            self._route[1].close()
        self._route, self._farewell = None, farewell
        if farewell:
            self._send(farewell)

    def _report(self, now: float, ecm: Any, least_gap: float) -> None:
        wall_time = time.monotonic()
        if wall_time - self._reported_at >= least_gap and self.channel and self.channel.can_send:
            self._reported_time, self._reported_at = now, wall_time
            angles = [_first(joint.position(ecm)) for joint in self._joints.values()]
            rates = [_first(joint.velocity(ecm)) for joint in self._joints.values()]
            pose = world_pose(self._model.entity(), ecm)
            self.channel.send(("state", now, *pose, list(self._joints), angles, rates))

    def _send(self, message: Message) -> None:
        if self.channel:
            self.channel.send(message)


def _first(axes: list[float] | None) -> float:
    """Return a joint's one value, which the physics gives from its first update on."""
    return axes[0] if axes else 0.0


def get_system() -> Host:
    """Return what Gazebo's PythonSystemLoader runs."""
    return Host(TugSystem)
