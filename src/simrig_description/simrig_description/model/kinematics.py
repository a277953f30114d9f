"""A robot's joints, and where they put its links. Lengths are metres and angles radians."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from simrig_core.errors import Faults, InputError, Place, unknown_choice
from simrig_core.transforms import Transform, Vector, about_axis
from simrig_core.values import parse_choice
from simrig_core.xml_reader import Element
from simrig_description.elements import (
    attribute,
    bound,
    by_name,
    child,
    error_at,
    numbers,
    origin_of,
    place,
    vector,
)

MOVABLE_TYPES = ("revolute", "continuous", "prismatic")
_URDF_TYPES = (*MOVABLE_TYPES, "fixed", "floating", "planar")


@dataclass(frozen=True)
class Mimic:
    """A joint's position is `multiplier` times that of `joint`, plus `offset`."""

    joint: str
    multiplier: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True)
class Joint:
    """One edge of a robot's tree. A limit that the joint lacks is infinite."""

    name: str
    type: str
    parent: str
    child: str
    parent_from_joint: Transform = field(default_factory=Transform)
    joint_from_child: Transform = field(default_factory=Transform)
    """Always the identity in URDF. In SDF a link's frame need not lie on its joint."""
    axis: Vector = (1.0, 0.0, 0.0)
    """A unit vector in the joint's frame."""
    lower: float = -math.inf
    upper: float = math.inf
    effort: float = math.inf
    velocity: float = math.inf
    mimic: Mimic | None = None
    place: Place | None = field(default=None, compare=False)

    @property
    def is_movable(self) -> bool:
        """Whether one number gives the joint's position."""
        return self.type in MOVABLE_TYPES

    def parent_from_child(self, position: float = 0.0) -> Transform:
        """Return the pose of the child link in the parent link."""
        pose = self.parent_from_joint
        if self.type == "prismatic":
            x, y, z = self.axis
            pose @= Transform((x * position, y * position, z * position))
        elif self.is_movable:
            pose @= Transform(rotation=about_axis(self.axis, position))
        return pose @ self.joint_from_child


def unit_axis(axis: Vector, element: Element) -> Vector:
    """Return a joint's axis at length one."""
    if not (length := math.hypot(*axis)):
        raise error_at(element, "a joint's axis must not be 0 0 0")
    return (axis[0] / length, axis[1] / length, axis[2] / length)


def with_mimics(joints: Iterable[Joint], positions: Mapping[str, float]) -> dict[str, float]:
    """Return the positions, and those of the joints that mimic one of them."""
    followers = {
        joint.name: joint.mimic.multiplier * positions[joint.mimic.joint] + joint.mimic.offset
        for joint in joints
        if joint.mimic and joint.mimic.joint in positions
    }
    return followers | dict(positions)


def link_poses(
    root: str, joints: Sequence[Joint], positions: Mapping[str, float]
) -> dict[str, Transform]:
    """Return each link's pose in the root link. Parents come first; unnamed joints are at 0."""
    positions = with_mimics(joints, dict.fromkeys(_leaders(joints), 0.0) | dict(positions))
    poses = {root: Transform()}
    for joint in joints:
        motion = joint.parent_from_child(positions.get(joint.name, 0.0))
        poses[joint.child] = poses[joint.parent] @ motion
    return poses


def _leaders(joints: Iterable[Joint]) -> list[str]:
    return [joint.mimic.joint for joint in joints if joint.mimic]


def _direct_mimic(joint: Joint, joints: Mapping[str, Joint]) -> Mimic | None:
    """Return a joint's mimic rule in terms of the joint at the start of its chain of mimics."""
    mimic, chain = joint.mimic, [joint.name]
    while mimic:
        if mimic.joint not in joints or not joints[mimic.joint].is_movable:
            movable = [name for name, other in joints.items() if other.is_movable]
            raise unknown_choice("joint to mimic", mimic.joint, movable, joint.place)
        if mimic.joint in chain:
            loop = " -> ".join([*chain, mimic.joint])
            raise InputError(f"a loop of mimic joints: {loop}", joint.place)
        chain.append(mimic.joint)
        if not (above := joints[mimic.joint].mimic):
            break
        offset = mimic.multiplier * above.offset + mimic.offset
        mimic = Mimic(above.joint, mimic.multiplier * above.multiplier, offset)
    return mimic


def urdf_tree(robot: Element) -> tuple[str, list[Joint]]:
    """Return a URDF's root link and its joints, parents first. Anything but a tree is an error."""
    if robot.tag != "robot":
        raise error_at(robot, f"a URDF starts with <robot>, not <{robot.tag}>")
    links = by_name(robot, "link")
    faults, above = Faults(), dict[str, Joint]()
    for element in by_name(robot, "joint").values():
        with faults.gather():
            joint = _urdf_joint(element)
            # Gazebo Classic took `world` as a parent without a link of that name.
            if joint.parent == "world":
                links.setdefault("world", element)
            for name in (joint.parent, joint.child):
                if name not in links:
                    raise unknown_choice("link", name, links, joint.place)
            if (other := above.setdefault(joint.child, joint)) is not joint:
                raise error_at(
                    element,
                    f"a loop of links: {joint.child!r} is the child of both "
                    f"{other.name!r} and {joint.name!r}",
                )
    faults.raise_any()
    if not links:
        raise error_at(robot, "the robot has no <link>")
    roots = [name for name in links if name not in above]
    ordered = _parents_first(roots, above)
    if len(roots) > 1:
        problem = f"no joint connects the links {roots[0]!r} and {roots[1]!r}; a URDF has one root"
        raise error_at(links[roots[1]], problem)
    return roots[0], with_direct_mimics(ordered)


def _parents_first(roots: list[str], above: dict[str, Joint]) -> list[Joint]:
    below = defaultdict(list)
    for joint in above.values():
        below[joint.parent].append(joint)
    ordered, waiting = [], [joint for root in roots for joint in below[root]][::-1]
    while waiting:
        ordered.append(joint := waiting.pop())
        waiting += reversed(below[joint.child])
    if len(ordered) < len(above):
        reached = {joint.child for joint in ordered}
        path = [next(name for name in above if name not in reached)]
        while (parent := above[path[-1]].parent) not in path:
            path.append(parent)
        loop = " -> ".join([parent, *reversed(path[path.index(parent) :])])
        raise InputError(f"a loop of links: {loop}", above[parent].place)
    return ordered


def _urdf_joint(element: Element) -> Joint:
    kind = parse_choice(attribute(element, "type"), _URDF_TYPES, "joint type", place(element))
    axis, limit, mimic = (element.find(tag) for tag in ("axis", "limit", "mimic"))
    direction, lower, upper = (1.0, 0.0, 0.0), -math.inf, math.inf
    effort = velocity = math.inf
    follows = None
    if axis is not None and kind in MOVABLE_TYPES:
        direction = unit_axis(vector(axis.get("xyz", "1 0 0"), axis), axis)
    if limit is not None and kind in MOVABLE_TYPES:
        effort, velocity = (
            bound(limit.get(key), math.inf, limit) for key in ("effort", "velocity")
        )
        if kind != "continuous":
            lower, upper = (bound(limit.get(key), 0.0, limit) for key in ("lower", "upper"))
    if mimic is not None and kind in MOVABLE_TYPES:
        (multiplier,) = numbers(mimic.get("multiplier") or "1", 1, mimic)
        (offset,) = numbers(mimic.get("offset") or "0", 1, mimic)
        follows = Mimic(attribute(mimic, "joint"), multiplier, offset)
    return Joint(
        name=attribute(element),
        type=kind,
        parent=attribute(child(element, "parent"), "link"),
        child=attribute(child(element, "child"), "link"),
        parent_from_joint=origin_of(element),
        axis=direction,
        lower=lower,
        upper=upper,
        effort=effort,
        velocity=velocity,
        mimic=follows,
        place=place(element),
    )


def with_direct_mimics(joints: Sequence[Joint]) -> list[Joint]:
    """Return the joints, each mimic following a joint that mimics none."""
    named = {joint.name: joint for joint in joints}
    return [replace(joint, mimic=_direct_mimic(joint, named)) for joint in joints]
