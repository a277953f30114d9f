"""Checks commands against the model, and turns them into messages for its system."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from simrig_core.errors import unknown_choice
from simrig_core.names import ros_name
from simrig_puppet.body import Body, JointInfo
from simrig_puppet.orders import Trajectory
from simrig_systems.channel import Message

WARNING_KINDS = ("dropped commands", "skipped joints", "clamped positions", "foreign stamps")

FARTHEST = 1e6
"""Metres or radians. Far beyond this, Gazebo's collision detector aborts."""

STRONGEST_PUSH = 1000.0
"""Newtons for each kilogram of the robot."""

HELD = "a held robot cannot be pushed; release it first"

_LIMIT_TOLERANCE = 1e-6
"""A limit that went through a float32 may come back this much too large."""

_LATEST_START = 365 * 86400.0
"""A stamp this many seconds ahead of the simulation came from the wall clock."""


class DroppedCommandError(Exception):
    """A command that is not carried out at all. The text says why."""


class Point(NamedTuple):
    """One point of a trajectory."""

    time: float
    """Seconds after the trajectory's start."""
    positions: Sequence[float]
    velocities: Sequence[float] = ()
    accelerations: Sequence[float] = ()


def index_by_name(names: Sequence[str]) -> dict[str, int]:
    """Return each name's index, under its own spelling and that with `_` for spaces."""
    spellings = [*map(ros_name, names), *names]
    return {name: number % len(names) for number, name in enumerate(spellings)}


class Commands:
    """Each method returns a message for the system, or raises DroppedCommandError."""

    def __init__(self, body: Body, warn: Callable[[str, str], None]) -> None:
        """`warn(kind, text)` hears of whatever is skipped or changed."""
        self._body, self._warn = body, warn
        self._joints = index_by_name([joint.name for joint in body.joints])
        self._links = index_by_name(body.links)

    def joints(self, names: Sequence[str], positions: Sequence[float]) -> Message:
        """Put joints at these positions, all in one step."""
        _check_values(names, positions, "positions")
        targets = {i: self._clamp(joint, positions[n]) for n, i, joint in self._usable(names)}
        return ("joints", targets)

    def velocities(self, names: Sequence[str], velocities: Sequence[float]) -> Message:
        """Make motors move at these velocities."""
        return ("velocities", self._for_motors(names, velocities, "velocities"))

    def efforts(self, names: Sequence[str], efforts: Sequence[float]) -> Message:
        """Make motors apply these efforts."""
        return ("efforts", self._for_motors(names, efforts, "efforts"))

    def trajectory(
        self, names: Sequence[str], points: Sequence[Point], stamp: float, now: float
    ) -> Message:
        """Move joints through points, whose times count from `stamp`, or from now if that is 0."""
        if not points:
            return ("stop",)
        trajectory = self.checked_trajectory(names, points, stamp, now)
        for index, knots in trajectory.points.items():
            knots[:] = [(self._clamp(self._body.joints[index], k[0]), *k[1:]) for k in knots]
        return ("trajectory", *trajectory)

    def checked_trajectory(
        self, names: Sequence[str], points: Sequence[Point], stamp: float, now: float
    ) -> Trajectory:
        """Return the trajectory as it is asked for, past the joints' limits or not."""
        for point in points:
            _check_values(names, point.positions, "positions")
            for what in ("velocities", "accelerations"):
                if len(rates := getattr(point, what)):
                    _check_values(names, rates, what)
        times = [point.time for point in points]
        if times[0] < 0 or any(later <= time for time, later in pairwise(times)):
            raise DroppedCommandError("time_from_start must increase from each point to the next")
        if stamp > now + _LATEST_START:
            self._warn(
                "foreign stamps", "a trajectory's stamp is not simulated time; it starts now"
            )
            stamp = 0.0

        def knot(point: Point, n: int) -> tuple[float, float | None, float | None]:
            velocity, acceleration = (_bounded(r[n]) if len(r) else None for r in point[2:])
            return _bounded(point.positions[n]), velocity, acceleration

        tracks = {
            index: [knot(point, n) for point in points] for n, index, _ in self._usable(names)
        }
        return Trajectory(stamp, times, tracks)

    def place(self, position: Sequence[float]) -> Message:
        """Move the model's frame to a position in the world."""
        self._check_free()
        if not all(abs(value) <= FARTHEST for value in position):
            raise DroppedCommandError(
                f"the position {tuple(position)} is not finite, or more than {FARTHEST:g} m away"
            )
        return ("place", tuple(position))

    def hold(self, is_held: bool) -> Message:
        """Take hold of the base where it is, or let go of it."""
        if not is_held:
            self._check_free()
        return ("hold", is_held)

    def push(
        self, link: str, point: Sequence[float], force: Sequence[float], seconds: float
    ) -> Message:
        """Push with newtons in the world frame, at a point in the link's frame."""
        if link not in self._links:
            raise DroppedCommandError(unknown_choice("link", link, self._body.links).problem)
        if not all(map(math.isfinite, (*point, *force))):
            raise DroppedCommandError("the force or its point is not finite")
        # A lever of more than a metre makes as much torque as a stronger force would.
        most = STRONGEST_PUSH * self._body.mass / max(1.0, math.hypot(*point))
        if math.hypot(*force) > most:
            raise DroppedCommandError(f"a force of more than {most:g} N would break the physics")
        if seconds <= 0:
            raise DroppedCommandError("the duration must be at least 1 ms")
        return ("push", self._links[link], tuple(point), tuple(force), seconds)

    def _check_free(self) -> None:
        if self._body.is_anchored:
            raise DroppedCommandError("the robot is fixed to the world")

    def _for_motors(
        self, names: Sequence[str], values: Sequence[float], what: str
    ) -> dict[int, float]:
        _check_values(names, values, what)
        usable = list(self._usable(names))
        for name in (joint.name for _, _, joint in usable if not joint.is_motor):
            self._warn("skipped joints", f"the joint {name!r} takes no {what} without motors:=true")
        return {index: _bounded(values[n]) for n, index, joint in usable if joint.is_motor}

    def _usable(self, names: Sequence[str]) -> Iterator[tuple[int, int, JointInfo]]:
        """Yield each joint that takes commands: its place in `names`, its index, and itself."""
        joints = self._body.joints
        for number, name in enumerate(names):
            if (index := self._joints.get(name)) is None:
                valid = ", ".join(j.name for j in joints if not (j.is_passive or j.leader))
                self._warn("skipped joints", f"unknown joint {name!r:.100}; valid: {valid}")
            elif joints[index].is_passive:
                self._warn("skipped joints", f"the joint {name!r} is passive")
            elif not (leader := joints[index].leader):
                yield number, index, joints[index]
            # A whole JointState, as from a slider window, names followers beside their leaders.
            elif leader not in names:
                self._warn("skipped joints", f"the joint {name!r} follows {leader!r}")

    def _clamp(self, joint: JointInfo, position: float) -> float:
        clamped = _bounded(joint.clamp(position))
        if abs(clamped - position) > _LIMIT_TOLERANCE:
            self._warn(
                "clamped positions",
                f"{joint.name} cannot reach {position:g}, as its limits are "
                f"{joint.lower:g} and {joint.upper:g}; it goes to {clamped:g}",
            )
        return clamped


def tracked_position(
    ids: Sequence[int], positions: Sequence[Sequence[float]], wanted: int
) -> Sequence[float] | None:
    """Return the position listed beside a tracker's id, or None if the id is not there."""
    if len(ids) != len(positions):
        raise DroppedCommandError(f"{len(ids)} ids but {len(positions)} positions")
    return dict(zip(ids, positions, strict=True)).get(wanted)


def _bounded(value: float) -> float:
    return min(max(float(value), -FARTHEST), FARTHEST)


def _check_values(names: Sequence[str], values: Sequence[float], what: str) -> None:
    if len(names) != len(values):
        raise DroppedCommandError(f"{len(names)} joint names but {len(values)} {what}")
    for name, value in zip(names, values, strict=True):
        if not math.isfinite(value):
            raise DroppedCommandError(f"{name!r:.100} has {value} among its {what}")
