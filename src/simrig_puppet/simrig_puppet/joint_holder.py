"""Keeps a model's joints at their targets. Runs inside Gazebo."""

import math
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from simrig_puppet.body import JointInfo
from simrig_puppet.track import Track
from simrig_systems.gazebo import ONE_AXIS_JOINTS, gz_math

_NO_LIMIT = 1e15
"""SDF spells a missing limit as 1e16."""

_ANY_EFFORT = 1e12
"""N m or N. With an infinite limit, Gazebo prints an error."""

_TOLERANCE = 1e-9
"""A joint that has moved less than this in a step is left alone, since a reset is costly."""

_FIRST_STEP_NOISE = 1e-3
"""Less motion than this in the very first step is the physics' doing, and not the model's."""


class _Mimic(NamedTuple):
    follower: int
    leader: int
    multiplier: float
    offset: float


class JointHolder:
    """The joints of one model."""

    def __init__(self, joints: list[Any], settings: Element, ecm: Any) -> None:
        """Take those of the model's `gz.sim.Joint`s that have one axis."""
        self._joints = [j for j in joints if j.type(ecm).name in ONE_AXIS_JOINTS]
        passive = {element.get("joint") for element in settings.iterfind("passive")}
        rules = {element.attrib["joint"]: element.attrib for element in settings.iterfind("mimic")}
        self.infos = []
        for joint in self._joints:
            joint.enable_position_check(ecm, True)
            joint.enable_velocity_check(ecm, True)
            name, axis = joint.name(ecm), joint.axis(ecm)[0]
            is_free = joint.type(ecm).name == "CONTINUOUS"
            lower = -math.inf if is_free or axis.lower() < -_NO_LIMIT else axis.lower()
            upper = math.inf if is_free or axis.upper() > _NO_LIMIT else axis.upper()
            leader = rules[name]["leader"] if name in rules else ""
            self.infos.append(JointInfo(name, lower, upper, name in passive, leader))
        index = {info.name: number for number, info in enumerate(self.infos)}
        self._mimics = [
            _Mimic(index[name], index[r["leader"]], float(r["multiplier"]), float(r["offset"]))
            for name, r in rules.items()
            if name not in passive
        ]
        self._held = [(i, self._joints[i]) for i, j in enumerate(self.infos) if not j.is_passive]
        self._start: list[float] | None = None
        self._early: dict[int, float] = {}
        self.restart()

    def restart(self) -> None:
        """Go back to the start."""
        self._targets = list(self._start or ())
        self._tracks: dict[int, Track] = {}
        self._is_locked = False

    def place_within_limits(self, ecm: Any) -> None:
        """Before the first step, move each joint whose limits exclude zero to the nearer one.

        The physics would get it there too, but with a kick that moves the other joints.
        """
        positions = [info.clamp(0.0) for info in self.infos]
        for follower, leader, multiplier, offset in self._mimics:
            positions[follower] = self.infos[follower].clamp(
                multiplier * positions[leader] + offset
            )
        for joint, position in zip(self._joints, positions, strict=True):
            if position:
                joint.reset_position(ecm, [position])

    def has_started(self, ecm: Any) -> bool:
        """Take the joints' positions as the start, as soon as the physics has filled them in."""
        if self._start is None and all(joint.position(ecm) for joint in self._joints):
            self._start = [
                info.clamp(position if abs(position) > _FIRST_STEP_NOISE else 0.0)
                for info, position in zip(self.infos, self.positions(ecm), strict=True)
            ]
            self._targets = [self._early.get(index, at) for index, at in enumerate(self._start)]
        return self._start is not None

    def command(self, targets: dict[int, float]) -> None:
        """Set targets by joint index, and end those joints' trajectories."""
        if self._start is None:  # A dance begins with the very first step.
            self._early |= targets
            return
        for index, position in targets.items():
            self._targets[index] = position
            self._tracks.pop(index, None)

    def follow(
        self, start: float, times: list[float], tracks: dict[int, tuple[list[float], list[float]]]
    ) -> None:
        """Start a trajectory: for each joint index, its positions and velocities."""
        for index, (positions, velocities) in tracks.items():
            self._tracks[index] = Track(start, self._targets[index], times, positions, velocities)

    def stop(self) -> None:
        """End every trajectory where it is."""
        self._tracks.clear()

    def lock(self, ecm: Any) -> None:
        """Make the joints bear load within a step too, so that the robot falls as one body.

        Gazebo keeps a velocity command, as zero, until the world is reset.
        """
        if not self._is_locked:
            self._is_locked = True
            for _, joint in self._held:
                joint.set_effort_limits(ecm, [gz_math.Vector2d(-_ANY_EFFORT, _ANY_EFFORT)])
                joint.set_velocity(ecm, [0.0])

    def step(self, time: float, ecm: Any) -> float:
        """Put each joint where it belongs at this time, and return the largest jump."""
        targets = self._targets
        for index, track in list(self._tracks.items()):
            targets[index] = self.infos[index].clamp(track.position(time))
            if time >= track.end_time:
                del self._tracks[index]
        for follower, leader, multiplier, offset in self._mimics:
            if self.infos[leader].is_passive:
                targets[leader] = (self._joints[leader].position(ecm) or [0.0])[0]
            targets[follower] = self.infos[follower].clamp(multiplier * targets[leader] + offset)
        largest = 0.0
        for index, joint in self._held:
            # For one step after a reset, the position is unknown.
            position = joint.position(ecm)
            error = abs(position[0] - targets[index]) if position else math.inf
            if error > _TOLERANCE:
                largest = max(largest, error)
                joint.reset_position(ecm, [targets[index]])
                if not self._is_locked:
                    joint.reset_velocity(ecm, [0.0])
        return largest

    def positions(self, ecm: Any) -> list[float]:
        """Return every joint's position, as Gazebo has it."""
        return [(joint.position(ecm) or [0.0])[0] for joint in self._joints]

    def velocities(self, ecm: Any) -> list[float]:
        """Return every joint's velocity, as Gazebo has it."""
        return [(joint.velocity(ecm) or [0.0])[0] for joint in self._joints]
