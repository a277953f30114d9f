"""One joint that is moved by a force. Runs inside Gazebo.

It is a servo of the physics engine: each step it is given a velocity, and the solver finds the
effort for that, within the limit. So it is stiff at any load that it can bear, and has no gains.
"""

import math
import operator
from enum import Enum, auto
from typing import Any

from simrig_puppet.body import PLAY, Rating
from simrig_systems import raw_ecm, wire
from simrig_systems.gazebo import gz_math

STILL = 1e-3
"""rad/s or m/s. A joint that is slower than this stands still."""

_SETTLING_TIME = 0.05
"""Seconds that it must have stood still, short of its target, to count as stalled."""

_TREMOR = 0.01
"""One that presses on something may tremble. Below this share of its speed it has stalled."""

_TOLERANCE = 1e-7
"""A joint that rests this near to its target is left alone: Gazebo keeps a velocity of zero."""

_COUPLING = 0.2
"""The share of its lag that a mimic joint makes up in a step. Near 1, a grip would chatter."""

_WRENCH_BYTES = 64


class _Mode(Enum):
    POSITION = auto()
    TRACK = auto()
    VELOCITY = auto()
    EFFORT = auto()


class Motor:
    """Its commands act from the next `step`, and last until another comes."""

    def __init__(self, joint: Any, rating: Rating, ecm: Any) -> None:
        """Take a `gz.sim.Joint`."""
        self._joint, self.rating = joint, rating
        self.mount: str = joint.parent_link_name(ecm)
        joint.enable_transmitted_wrench_check(ecm, True)
        axis = joint.axis(ecm)[0].xyz()
        self._axis = (axis.x(), axis.y(), axis.z())
        self._is_sliding = joint.type(ecm).name == "PRISMATIC"
        self._followers: list[tuple[Motor, float, float]] = []
        self._effort_limit = rating.effort
        self.restart(0.0)

    def lead(self, follower: "Motor", multiplier: float, offset: float) -> None:
        """Drive a mimic joint too, as if through gears."""
        self._followers.append((follower, multiplier, offset))

    def restart(self, position: float) -> None:
        """Stand at a position, where a reset has put it or is about to."""
        self._start: float | None = position
        self._driven_by = ""
        self._speed = self._exerted = 0.0
        self._still_at, self._still_speed = position, STILL
        self.is_straining = False
        """Whether it gives all that it may, as a finger does that presses."""
        self.go_to(position)
        self._still_for = math.inf

    @property
    def is_moving(self) -> bool:
        """Whether it has neither arrived nor stalled."""
        return self._still_for < _SETTLING_TIME

    def go_to(self, position: float, *, speed: float = math.inf, effort: float = math.inf) -> None:
        """Move there and stay, with no more than this speed and effort."""
        self._begin(_Mode.POSITION, position, effort)
        self._cruise = min(speed, self.rating.speed)
        self._pace: tuple[float, float, float] | None = None

    def pace(self, speed: float, acceleration: float, seconds: float) -> None:
        """Go more slowly for so long, to arrive with other joints."""
        self._pace = (speed, acceleration, seconds)

    def track(self, now: float, then: float) -> None:
        """Follow a trajectory that has these positions at the start and end of the next step."""
        if self._mode is not _Mode.TRACK:
            self._begin(_Mode.TRACK, now)
        self._target, self._next = now, then

    def spin(self, velocity: float) -> None:
        """Move at this velocity, as far as the limits allow."""
        self._begin(_Mode.VELOCITY, _within(velocity, self.rating.top_speed))

    def exert(self, effort: float) -> None:
        """Apply this effort. With 0 the joint swings freely."""
        self._begin(_Mode.EFFORT, _within(effort, self.rating.effort))

    def setpoint(self, ecm: Any) -> tuple[float, float, float]:
        """Return the position and velocity that it is told to have, or else has, and 0."""
        if self._mode is _Mode.POSITION:
            return self._target, 0.0, 0.0
        velocity = self._target if self._mode is _Mode.VELOCITY else self.velocity(ecm)
        return self.position(ecm), velocity, 0.0

    def position(self, ecm: Any) -> float:
        """Return its position."""
        position: float = self._joint.position(ecm)[0] if self._start is None else self._start
        return position

    def velocity(self, ecm: Any) -> float:
        """Return its velocity."""
        velocity: float = self._joint.velocity(ecm)[0] if self._start is None else 0.0
        return velocity

    def effort(self, ecm: Any) -> float:
        """Return what the motor itself gave in the last step."""
        if self._start is not None:
            return 0.0
        if self._driven_by == "JointForceCmd":
            return self._exerted
        data = raw_ecm.message_in(
            ecm, self._joint.entity(), "JointTransmittedWrench", _WRENCH_BYTES
        )
        force, torque = wire.read_wrench(data)
        load = force if self._is_sliding else torque
        effort, rating = sum(map(operator.mul, load, self._axis)), self.rating
        # The link gets only what the joint's own damping, spring and friction leave.
        if (rating.damping or rating.friction) and abs(speed := self.velocity(ecm)) > _TOLERANCE:
            effort += rating.damping * speed + math.copysign(rating.friction, speed)
        if rating.stiffness:
            effort += rating.stiffness * (self.position(ecm) - rating.spring_rest)
        return _within(effort, self._effort_limit)

    def step(self, seconds: float, ecm: Any) -> None:
        """Prepare a step of this length, which is above zero, for itself and its followers."""
        position = self.position(ecm)
        is_home = self._mode is _Mode.POSITION and abs(self._target - position) < _TOLERANCE
        if is_home and not (self._speed or self._is_new or self._followers):
            self._still_for, self.is_straining = math.inf, False
            return
        velocity = self.velocity(ecm)
        is_exerting = self._mode is _Mode.EFFORT
        self.is_straining = (
            bool(self._target) if is_exerting else abs(self._speed - velocity) > STILL
        )
        self._watch(position, is_home and abs(velocity) <= STILL, seconds)
        lags = self._lead(position, velocity, seconds, ecm) if self._followers else ()
        if is_exerting:
            is_too_fast = abs(velocity) > self.rating.top_speed and velocity * self._target > 0
            self._exerted = 0.0 if is_too_fast else self._target
            self._take_over("JointForceCmd", ecm)
            self._joint.set_force(ecm, [self._exerted])
        else:
            speed = 0.0 if is_home else self._wanted_speed(position, velocity, seconds)
            for lag in lags:  # A follower that is blocked holds its leader back.
                most, held_back = max(self.rating.speed, abs(speed)), _COUPLING * lag / seconds
                speed = min(max(speed, -most - held_back), most - held_back)
            self._drive(_within(speed, self.rating.top_speed), position, ecm)
        self._start = None

    def _begin(self, mode: _Mode, target: float, effort: float = math.inf) -> None:
        self._mode, self._target, self._is_new, self._still_for = mode, target, True, 0.0
        self._still_speed = STILL
        self._wanted_effort_limit = min(effort, self.rating.effort)

    def _watch(self, position: float, has_arrived: bool, seconds: float) -> None:
        """Count the time for which it has got nowhere."""
        if self.is_straining:
            self._still_speed = max(STILL, _TREMOR * self.rating.speed)
        if has_arrived:
            self._still_for = math.inf
        elif abs(position - self._still_at) > self._still_speed * _SETTLING_TIME:
            self._still_for, self._still_at, self._still_speed = 0.0, position, STILL
        else:
            self._still_for += seconds

    def _wanted_speed(self, position: float, velocity: float, seconds: float) -> float:
        braking = self.rating.acceleration
        if self._mode is _Mode.TRACK:
            catching_up = _approach(self._target - position, braking, seconds)
            return (self._next - self._target) / seconds + catching_up
        if self._mode is _Mode.VELOCITY:
            room = (self.rating.lower - position, self.rating.upper - position)
            least, most = (_approach(distance, braking, seconds) for distance in room)
            return min(max(self._target, least), most)
        cruise, acceleration = self._cruise, braking
        if self._pace:
            cruise, acceleration, left = self._pace
            self._pace = (cruise, acceleration, left - seconds) if left > 0 else None
        wanted = _within(_approach(self._target - position, acceleration, seconds), cruise)
        # A joint that something has held back speeds up from what it has, not from what it asked.
        # One that presses on something keeps its speed, to close at once any gap that opens.
        is_pressing = wanted * self._speed > 0 and self._still_for > 0
        last = self._speed if is_pressing else sorted((0.0, self._speed, velocity))[1]
        is_gaining = wanted * last >= 0 and abs(wanted) > abs(last)
        return last + _within(
            wanted - last, (acceleration if is_gaining else 2 * braking) * seconds
        )

    def _lead(self, position: float, velocity: float, seconds: float, ecm: Any) -> list[float]:
        """Drive the followers, and return how far each is behind, as a way of this joint's."""
        lags = []
        for follower, gear, offset in self._followers:
            its_position, its_velocity = follower.position(ecm), follower.velocity(ecm)
            wanted = min(
                max(gear * position + offset, follower.rating.lower), follower.rating.upper
            )
            lag = wanted - its_position
            # The mean of the two is zero while they squeeze something, whichever way that moves.
            speed = (gear * velocity + its_velocity) / 2 + _COUPLING * lag / seconds
            follower._drive(speed, its_position, ecm)
            follower._start = None
            lags += [lag / gear] if gear else []
        return lags

    def _drive(self, speed: float, position: float, ecm: Any) -> None:
        # The physics never quite frees a joint that is past a stop, and its servo waits for that.
        if speed > 0 and position < (stop := self.rating.lower - PLAY):
            self._joint.reset_position(ecm, [stop + PLAY / 2])
        elif speed < 0 and position > (stop := self.rating.upper + PLAY):
            self._joint.reset_position(ecm, [stop - PLAY / 2])
        if self._is_new:
            self._take_over("JointVelocityCmd", ecm)
        self._speed = speed
        self._joint.set_velocity(ecm, [speed])

    def _take_over(self, command: str, ecm: Any) -> None:
        """Make ready for this kind of command. Gazebo keeps the other kind, as zero."""
        if self._driven_by not in ("", command):
            raw_ecm.remove_component(ecm, self._joint.entity(), self._driven_by)
        if self._effort_limit != self._wanted_effort_limit:
            self._effort_limit = limit = self._wanted_effort_limit
            self._joint.set_effort_limits(ecm, [gz_math.Vector2d(-limit, limit)])
        self._driven_by, self._is_new = command, False


def arrive_together(distances: dict[Motor, float]) -> None:
    """Pace motors that have just been given positions, so that they move along a straight line."""
    moving = {motor: abs(way) for motor, way in distances.items() if abs(way) > _TOLERANCE}
    if len(moving) > 1:
        # These are of the share of the whole way that has been covered.
        speed = min(motor.rating.speed / way for motor, way in moving.items())
        acceleration = min(motor.rating.acceleration / way for motor, way in moving.items())
        for motor, way in moving.items():
            motor.pace(speed * way, acceleration * way, 1 / speed + speed / acceleration)


def _approach(distance: float, braking: float, seconds: float) -> float:
    """Return the highest velocity from which steps of this length can stop within a distance."""
    half_step = braking * seconds / 2
    speed = math.sqrt(half_step * half_step + 2 * braking * abs(distance)) - half_step
    return math.copysign(min(speed, abs(distance) / seconds), distance)


def _within(value: float, limit: float) -> float:
    return limit if value > limit else -limit if value < -limit else value
