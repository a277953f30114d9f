"""Where a robot's joints are, as it stands with all of them at zero."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean

from simrig_core.errors import InputError, Place, unknown_choice
from simrig_core.transforms import Vector, rotate
from simrig_description.elements import by_name
from simrig_description.model.kinematics import Joint, link_poses
from simrig_description.model.shapes import link_corners
from simrig_description.robot import Robot
from simrig_wheels.chassis import Chassis, Pivot, Wheel

_FLOOR_GAP = 0.02
"""Metres above the robot's lowest point, within which a link counts as standing on the floor."""

_ALIGNED = 0.7
"""The least cosine between an axis and the direction that it counts as having."""


class Layout:
    """Positions and directions are in the model's frame, whose x is forward and z up."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._joints = {joint.name: joint for joint in robot.movable_joints}
        self._above = {joint.child: joint for joint in robot.joints}
        in_root = link_poses(robot.root_link, robot.joints, {})
        self.poses = {link: robot.root_offset @ pose for link, pose in in_root.items()}

    def joint(self, name: str, place: Place | None = None) -> Joint:
        """Return a joint that moves, or raise InputError."""
        if name not in self._joints:
            raise unknown_choice("joint for a drive", name, self._joints, place)
        return self._joints[name]

    def position(self, joint: Joint) -> Vector:
        """Return where a joint is."""
        return (self.poses[joint.parent] @ joint.parent_from_joint).position

    def axis(self, joint: Joint) -> Vector:
        """Return a joint's direction."""
        return rotate((self.poses[joint.parent] @ joint.parent_from_joint).rotation, joint.axis)

    def axle(self, chassis: Chassis) -> tuple[float, float]:
        """Return x and y of the point that a chassis' twist is of."""
        spots = [(self.position(self._joints[p.joint]), p.x) for p in chassis.pivots]
        spots = spots or [(self.position(self._joints[w.joint]), 0.0) for w in chassis.wheels]
        if not spots:
            return 0.0, 0.0
        return fmean(x - ahead for (x, _, _), ahead in spots), fmean(y for (_, y, _), _ in spots)

    def carriers(self, link: str) -> list[Joint]:
        """Return the joints that move between a link and the root, the nearest first."""
        found = []
        while joint := self._above.get(link):
            found += [joint] * joint.is_movable
            link = joint.parent
        return found

    def links_on_the_floor(self) -> list[str]:
        """Return those whose collision shapes are among the robot's lowest."""
        heights = {
            name: min(self.poses[name].apply(corner)[2] for corner in corners)
            for name, link in by_name(self._robot.source, "link").items()
            if name in self.poses and link.find("collision") is not None
            if (corners := link_corners(link))
        }
        floor = min(heights.values(), default=0.0)
        return [name for name, height in heights.items() if height < floor + _FLOOR_GAP]

    def rolling_joints(self, driven: Iterable[str]) -> set[str]:
        """Return the joints of the wheels that only roll along, and their swivels and hitches."""
        driven, found = set(driven), set()
        bearing = {
            joint.name
            for name in driven & self._joints.keys()
            for joint in self.carriers(self._joints[name].child)
        }
        for link in self.links_on_the_floor():
            if (carriers := self.carriers(link)) and _spins(carriers[0]):
                wheel, *others = carriers
                upright = [j for j in others if abs(self.axis(j)[2]) > _ALIGNED or _spins(j)]
                found |= {
                    j.name for j in (wheel, *upright) if j.type != "prismatic" and not j.mimic
                }
        return found - bearing

    def steered(
        self,
        wheels: Sequence[str],
        pivots: Sequence[str],
        measures: tuple[float, float, float, float],
        place: Place | None,
        *,
        limit: float = math.pi / 2,
        rate: float = math.inf,
    ) -> Chassis:
        """Return a steered chassis. Its joints' sides and directions are the model's own.

        `measures` are the wheels' radius and track, the wheelbase and the pivots' track. A track
        of zero is taken from the model. `limit` and `rate` bound the steering, as its joints do.
        """
        if not (wheels and pivots):
            raise InputError("a steered drive needs a driven and a steering joint", place)
        radius, track, wheelbase, pivot_track = measures
        turning, rolling = (
            [self.joint(name, place) for name in dict.fromkeys(names)] for names in (pivots, wheels)
        )
        carriers = [
            next((turning.index(j) for j in self.carriers(wheel.child) if j in turning), None)
            for wheel in rolling
        ]
        axles = [
            self.position(joint)[0]
            for joint in self._joints.values()
            if _spins(joint) and not any(j in turning for j in self.carriers(joint.child))
            if abs(self.axis(joint)[1]) > _ALIGNED
        ]
        is_at_rear = bool(axles) and self.position(turning[0])[0] < min(axles)
        return Chassis(
            [
                Wheel(joint.name, radius * (-1 if self.axis(joint)[1] < 0 else 1), y, 0, pivot)
                for joint, y, pivot in zip(
                    rolling, self._sides(rolling, track), carriers, strict=True
                )
            ],
            [
                Pivot(
                    joint.name,
                    -abs(wheelbase) if is_at_rear else abs(wheelbase),
                    y,
                    -1 if self.axis(joint)[2] < 0 else 1,
                    max(min(limit, -joint.lower, joint.upper, math.pi / 2), 1e-3),
                    min(rate, joint.velocity),
                )
                for joint, y in zip(turning, self._sides(turning, pivot_track), strict=True)
            ],
        )

    def _sides(self, joints: Sequence[Joint], track: float) -> list[float]:
        ys = [self.position(joint)[1] for joint in joints]
        middle, width = (min(ys) + max(ys)) / 2, max(ys) - min(ys)
        return [(y - middle) * (track / width if track and width else 1.0) for y in ys]


def _spins(joint: Joint) -> bool:
    """Whether it can make a whole turn, as written with pi to two places."""
    return joint.type != "prismatic" and joint.upper - joint.lower >= 6.28
