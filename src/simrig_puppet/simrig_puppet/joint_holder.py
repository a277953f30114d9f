"""Keeps a model's joints at their targets, by posing them or by motors. Runs inside Gazebo."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from simrig_puppet.body import JointInfo, Rating
from simrig_puppet.motor import Motor, arrive_together
from simrig_puppet.track import Knot, Setpoint, Track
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
        ratings = {
            element.get("joint"): Rating(*(float(element.attrib[key]) for key in Rating._fields))
            for element in settings.iterfind("motor")
        }
        self.infos = []
        self.motors: dict[int, Motor] = {}
        for number, joint in enumerate(self._joints):
            joint.enable_position_check(ecm, True)
            joint.enable_velocity_check(ecm, True)
            name, axis = joint.name(ecm), joint.axis(ecm)[0]
            is_free = joint.type(ecm).name == "CONTINUOUS"
            lower = -math.inf if is_free or axis.lower() < -_NO_LIMIT else axis.lower()
            upper = math.inf if is_free or axis.upper() > _NO_LIMIT else axis.upper()
            if rating := ratings.get(name):
                lower, upper = rating.lower, rating.upper
                self.motors[number] = Motor(joint, rating, ecm)
            follows = rules[name]["leader"] if name in rules else ""
            is_endless = joint.type(ecm).name != "PRISMATIC" and upper == -lower == math.inf
            self.infos.append(
                JointInfo(name, lower, upper, name in passive, follows, bool(rating), is_endless)
            )
        index = {info.name: number for number, info in enumerate(self.infos)}
        mimics = [
            _Mimic(index[name], index[r["leader"]], float(r["multiplier"]), float(r["offset"]))
            for name, r in rules.items()
            if name not in passive
        ]
        self._mimics = [mimic for mimic in mimics if mimic.follower not in self.motors]
        self._leading = [motor for i, motor in self.motors.items() if not self.infos[i].leader]
        self._posed = [
            (number, self._joints[number])
            for number, info in enumerate(self.infos)
            if not (info.is_passive or info.is_motor)
        ]
        given = {e.get("joint"): float(e.attrib["position"]) for e in settings.iterfind("start")}
        self._placed = [info.clamp(given.get(info.name, 0.0)) for info in self.infos]
        for follower, leader, multiplier, offset in mimics:
            position = multiplier * self._placed[leader] + offset
            self._placed[follower] = self.infos[follower].clamp(position)
            if follower in self.motors:
                self.motors[leader].lead(self.motors[follower], multiplier, offset)
        self._start: list[float] | None = None
        self._early: dict[int, float] = {}
        self.restart()

    def restart(self) -> None:
        """Go back to the start."""
        self._targets = list(self._start or self._placed)
        self._tracks: dict[int, Track] = {}
        self._setpoints: dict[int, Setpoint] = {}
        """Those of the last step, for the joints that followed a trajectory in it."""
        self._is_locked = False
        for index, motor in self.motors.items():
            motor.restart(self._placed[index])

    def place_at_start(self, ecm: Any) -> None:
        """Before the first step, move each joint that does not start at zero.

        The physics would get one within its limits too, but with a kick that moves the others.
        """
        for joint, position in zip(self._joints, self._placed, strict=True):
            if position:
                joint.reset_position(ecm, [position])

    def has_started(self, ecm: Any) -> bool:
        """Take the joints' positions as the start, as soon as the physics has filled them in."""
        if self._start is None and all(joint.position(ecm) for joint in self._joints):
            self._start = [
                info.clamp(position if abs(position - placed) > _FIRST_STEP_NOISE else placed)
                for info, position, placed in zip(
                    self.infos, self.positions(ecm), self._placed, strict=True
                )
            ]
            self._targets = [self._early.get(index, at) for index, at in enumerate(self._start)]
        return self._start is not None

    @property
    def is_moving(self) -> bool:
        """Whether a trajectory is under way, or a motor has neither arrived nor stalled."""
        return bool(self._tracks) or any(motor.is_moving for motor in self._leading)

    def command(self, targets: dict[int, float]) -> None:
        """Set targets by joint index, and end those joints' trajectories."""
        if self._start is None:  # A dance begins with the very first step.
            self._early |= targets
        for index, position in targets.items():
            self._targets[index] = position
            self._tracks.pop(index, None)
            if motor := self.motors.get(index):
                motor.go_to(position)

    def command_together(self, targets: dict[int, float], ecm: Any) -> None:
        """Set targets, at which the motors are to arrive at the same time."""
        self.command(targets)
        motors = ((motor, targets[i]) for i, motor in self.motors.items() if i in targets)
        arrive_together({motor: target - motor.position(ecm) for motor, target in motors})

    def motor(self, index: int) -> Motor:
        """Return a joint's motor, to be commanded: its trajectory ends."""
        self._tracks.pop(index, None)
        return self.motors[index]

    def follow(self, index: int, knots: list[Knot], now: float, ecm: Any) -> Track:
        """Start a joint on a trajectory, from its present position and velocity."""
        self._tracks[index] = track = Track(Knot(now, *self.state(index, ecm), 0.0), knots)
        return track

    def stop(self, indices: Iterable[int], ecm: Any) -> None:
        """Keep these joints where they are."""
        self.command({i: self.infos[i].clamp(self.state(i, ecm)[0]) for i in indices})

    @property
    def tracked(self) -> list[int]:
        """The joints that follow a trajectory."""
        return list(self._tracks)

    def lock(self, ecm: Any) -> None:
        """Make the posed joints bear load within a step too, so that the robot falls as one body.

        Gazebo keeps a velocity command, as zero, until the world is reset.
        """
        if not self._is_locked:
            self._is_locked = True
            for _, joint in self._posed:
                joint.set_effort_limits(ecm, [gz_math.Vector2d(-_ANY_EFFORT, _ANY_EFFORT)])
                joint.set_velocity(ecm, [0.0])

    def step(self, time: float, seconds: float, ecm: Any) -> float:
        """Prepare a step of this length that ends at `time`, and return the largest jump."""
        if self._tracks or self._setpoints:
            self._advance_tracks(time, seconds)
        for motor in self._leading if seconds else ():
            motor.step(seconds, ecm)
        if self._start is None:
            return 0.0
        targets = self._targets
        for follower, leader, multiplier, offset in self._mimics:
            if self.infos[leader].is_passive:
                targets[leader] = (self._joints[leader].position(ecm) or [0.0])[0]
            targets[follower] = self.infos[follower].clamp(multiplier * targets[leader] + offset)
        largest = 0.0
        for index, joint in self._posed:
            # For one step after a reset, the position is unknown.
            position = joint.position(ecm)
            error = abs(position[0] - targets[index]) if position else math.inf
            if error > _TOLERANCE:
                largest = max(largest, error)
                joint.reset_position(ecm, [targets[index]])
                if not self._is_locked:
                    joint.reset_velocity(ecm, [0.0])
        return largest

    def _advance_tracks(self, time: float, seconds: float) -> None:
        self._setpoints = {index: track.at(time) for index, track in self._tracks.items()}
        for index, (position, _, _) in self._setpoints.items():
            track, clamp = self._tracks[index], self.infos[index].clamp
            if time >= track.end_time:
                self.command({index: clamp(position)})
            elif motor := self.motors.get(index):
                motor.track(clamp(track.at(time - seconds)[0]), clamp(position))
            else:
                self._targets[index] = clamp(position)

    def state(self, index: int, ecm: Any) -> tuple[float, float]:
        """Return a joint's position and velocity. Those of a posed one are what it was told."""
        if motor := self.motors.get(index):
            return motor.position(ecm), motor.velocity(ecm)
        return self._targets[index], self._setpoints[index][1] if index in self._setpoints else 0.0

    def setpoints(self, ecm: Any) -> list[Setpoint]:
        """Return what every joint is told to do."""
        told = {index: motor.setpoint(ecm) for index, motor in self.motors.items()}
        told |= self._setpoints
        return [told.get(index, (at, 0.0, 0.0)) for index, at in enumerate(self._targets)]

    def effort(self, index: int, ecm: Any) -> float:
        """Return what a joint's motor gives, or NaN if it has none."""
        return self.motors[index].effort(ecm) if index in self.motors else math.nan

    def efforts(self, ecm: Any) -> list[float]:
        """Return every joint's effort, or nothing if there is no motor."""
        return [self.effort(index, ecm) for index in range(len(self.infos)) if self.motors]

    def positions(self, ecm: Any) -> list[float]:
        """Return every joint's position, as Gazebo has it."""
        return [(joint.position(ecm) or [0.0])[0] for joint in self._joints]

    def velocities(self, ecm: Any) -> list[float]:
        """Return every joint's velocity, as Gazebo has it."""
        return [(joint.velocity(ecm) or [0.0])[0] for joint in self._joints]
