"""A base's Gazebo system: it obeys commands, and reckons its way from the wheels.

It takes `("command", *speeds)` from its node, with the six numbers of a Twist, and
`("drive", forward, turn[, sideways])` from a script or the navigator. It sends its node
`(time, root, base, twist, is_sample)`: the root link's true pose, the base's pose and twist by the
odometry, and whether the odometry's topic is due. Both poses are of one instant.
"""

import math
import time
from typing import Any
from xml.etree.ElementTree import Element

from simrig_core.transforms import Transform, conjugate, rotate
from simrig_core.values import parse_switch
from simrig_systems.channel import Message
from simrig_systems.gazebo import from_gz_pose, sim, start_of_step, to_gz_pose
from simrig_systems.system import Host, System
from simrig_wheels.base import KIND, Mechanics
from simrig_wheels.chassis import STILL, Twist, advance
from simrig_wheels.movers import Joints, Slider, command_stock

PAUSED_REPORT_GAP = 0.2
"""Wall-clock seconds after which a base that stands still repeats its state, for late listeners."""

_RECKONING_RATE = 200.0
"""Arcs in a simulated second. It is fixed, so that a result never depends on who listens."""


class _Beat:
    """Is due at each multiple of a period of simulated time."""

    def __init__(self, rate: float) -> None:
        self._rate, self._next = rate, 0.0

    def is_due(self, now: float) -> bool:
        if now < self._next - 1e-9:
            return False
        self._next = (math.floor(now * self._rate + 1e-6) + 1) / self._rate
        return True


class Wheels(System):
    """`simrig_wheels.model` writes its settings."""

    kind = KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        self._mechanics = mechanics = Mechanics.from_text(settings.findtext("mechanics", ""))
        x, y, z, qx, qy, qz, qw = map(float, settings.findtext("base_pose", "").split())
        self._root_from_base = Transform((x, y, z), (qx, qy, qz, qw))
        self._tf_rate = float(settings.findtext("rate", ""))
        self._root = sim.Link(model.canonical_link(ecm))
        self._root.enable_velocity_checks(ecm, True)
        self._joints = Joints(mechanics.chassis, model, ecm)
        self._mover: Joints | Slider | None = None
        if parse_switch(settings.findtext("acts", ""), "acts") and not mechanics.gz_topic:
            has_wheels = bool(mechanics.chassis.wheels)
            self._mover = self._joints if has_wheels else Slider(model, self._root_from_base, ecm)
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Stand still, with the odometry at zero."""
        self._wanted = self._twist = self._pose = STILL
        self._lapses = math.inf
        self._turns = self._mechanics.start_turns or [0.0] * len(self._mechanics.chassis.wheels)
        self._reckoning, self._tf = _Beat(_RECKONING_RATE), _Beat(self._tf_rate)
        self._samples = _Beat(self._mechanics.odometry_rate)
        self._reported: tuple[float, Transform] | None = None
        self._reported_at, self._is_fresh = 0.0, True

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Take a command. A script's lasts, and the node's lapses if the drive has a timeout."""
        source, *speeds = message
        self._lapses = math.inf
        if source == "drive":
            forward, turn, sideways = (*speeds, 0.0)[:3]
            speeds = [forward, sideways, 0.0, 0.0, 0.0, turn]
        elif self._mechanics.timeout:
            self._lapses = start_of_step(info) + self._mechanics.timeout
        self._wanted = (speeds[0], speeds[1], speeds[5])
        if self._mechanics.gz_topic:
            command_stock(self._mechanics.gz_topic, tuple(speeds))

    def step(self, info: Any, ecm: Any) -> None:
        """Report the last step's result, and prepare the next."""
        now, seconds = start_of_step(info), info.dt.total_seconds()
        # Straight after a reset, the links and joints are not back at their start yet.
        if self._is_fresh:
            self._is_fresh = False
        elif info.paused:
            self.stand_still(now, ecm)
        else:
            if self._mechanics.odometry == "wheels" and self._reckoning.is_due(now):
                self._pose, self._turns = self._reckon(ecm)
            is_sample = self._samples.is_due(now)
            if self._tf.is_due(now) or is_sample:
                self._report(now, is_sample, ecm)
        if self._mover and seconds > 0 and not info.paused:
            wanted = STILL if now >= self._lapses - 1e-9 else self._wanted
            if wanted != self._twist:
                each = zip(self._mechanics.limits, self._twist, wanted, strict=True)
                x, y, turn = (limit.approach(old, new, seconds) for limit, old, new in each)
                self._twist = (x, y, turn)
            self._mover.move(self._twist, seconds, ecm)
            if self._mechanics.odometry == "commands":
                x, y, turn = self._commanded(ecm)
                self._pose = advance(self._pose, (x * seconds, y * seconds, turn * seconds))

    def stand_still(self, now: float, ecm: Any) -> None:
        """Report the last step, or a move in a pause, and then repeat that now and then."""
        is_known = self._reported == (now, from_gz_pose(self._root.world_pose(ecm)))
        if not is_known or time.monotonic() - self._reported_at >= PAUSED_REPORT_GAP:
            self._report(now, True, ecm)

    def _commanded(self, ecm: Any) -> Twist:
        """Return the part of the limited command that the wheels can give."""
        chassis, angles = self._mechanics.chassis, self._joints.angles(ecm)
        return chassis.twist(chassis.wheel_rates(self._twist, angles), angles)

    def _reckon(self, ecm: Any) -> tuple[Twist, list[float]]:
        """Return the pose by the wheels' turns, and those."""
        turns = self._joints.turns(ecm)
        changes = [new - old for new, old in zip(turns, self._turns, strict=True)]
        arc = self._mechanics.chassis.twist(changes, self._joints.angles(ecm))
        return advance(self._pose, arc), turns

    def _report(self, now: float, is_sample: bool, ecm: Any) -> None:
        if self.channel and self.channel.can_send:
            root = from_gz_pose(self._root.world_pose(ecm))
            pose, twist = self._odometry(root, ecm)
            self._reported, self._reported_at = (now, root) if is_sample else None, time.monotonic()
            self.channel.send((now, tuple(root), tuple(pose), twist, is_sample))

    def _odometry(self, root: Transform, ecm: Any) -> tuple[Transform, tuple[float, ...]]:
        """Return the base's pose, and the six numbers of its twist along its own axes."""
        source, joints = self._mechanics.odometry, self._joints
        if source == "wheels":
            (x, y, yaw), _ = self._reckon(ecm)
            forward, left, turn = self._mechanics.chassis.twist(
                joints.rates(ecm), joints.angles(ecm)
            )
        elif source == "commands":
            (x, y, yaw), (forward, left, turn) = self._pose, self._commanded(ecm)
        else:
            pose = root @ self._root_from_base
            speeds = self._true_twist(pose, ecm)
            if source == "space":
                return pose, speeds
            (x, y, _), yaw, (forward, left, *_, turn) = pose.position, pose.rpy[2], speeds
        flat = Transform.from_xyz_rpy((x, y, 0.0), (0, 0, yaw))
        return flat, (forward, left, 0.0, 0.0, 0.0, turn)

    def _true_twist(self, base: Transform, ecm: Any) -> tuple[float, ...]:
        offset, to_base = to_gz_pose(self._root_from_base).pos(), conjugate(base.rotation)
        both = self._root.world_linear_velocity(ecm, offset), self._root.world_angular_velocity(ecm)
        vectors = [STILL if v is None else (v.x(), v.y(), v.z()) for v in both]
        return tuple(number for vector in vectors for number in rotate(to_base, vector))


def get_system() -> Host:
    """Return the system, for PythonSystemLoader."""
    return Host(Wheels)
