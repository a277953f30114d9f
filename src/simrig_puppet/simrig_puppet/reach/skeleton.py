"""What reaching must know of a robot, as plain data in a file of the run.

Its URDF would not do: that has no capsule, cone or ellipsoid, and names no passive joint.
"""

import json
from collections.abc import Collection, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from simrig_core.files import write_file
from simrig_core.transforms import Transform, Vector
from simrig_core.xml_reader import Element
from simrig_description.elements import attribute, pose_of, text_in, vector
from simrig_description.model.kinematics import Joint, Mimic
from simrig_description.model.shapes import shape_bounds
from simrig_description.robot import Robot


class Shape(NamedTuple):
    """One of a link's collision shapes."""

    link: str
    link_from_shape: Transform
    kind: str
    """Its tag in SDF."""
    size: Vector
    """Half the edges of the box round it, in metres. For a mesh, its scale."""
    file: str = ""
    """Of a mesh."""


class Skeleton(NamedTuple):
    """A robot's tree and its collision shapes."""

    root: str
    joints: list[Joint]
    """Parents first."""
    shapes: list[Shape]
    passive: list[str]
    """The joints that take no commands."""


def skeleton_of(robot: Robot, passive: Collection[str] = ()) -> Skeleton:
    """Return a robot's skeleton. No mesh is read."""
    shapes = [shape for link in robot.model().iterfind("link") for shape in _shapes(link)]
    return Skeleton(robot.root_link, list(robot.joints), shapes, sorted(passive))


def write_skeleton(skeleton: Skeleton, file: Path) -> None:
    """Write what `read_skeleton` reads."""
    joints = [
        vars(joint) | {"mimic": joint.mimic and asdict(joint.mimic), "place": None}
        for joint in skeleton.joints
    ]
    file.parent.mkdir(parents=True, exist_ok=True)
    write_file(file, json.dumps([skeleton.root, joints, skeleton.shapes, skeleton.passive]))


def read_skeleton(file: Path) -> Skeleton:
    """Return the skeleton in a file of the run's."""
    root, joints, shapes, passive = json.loads(file.read_text())
    shapes = [Shape(link, Transform(*pose), *rest) for link, pose, *rest in shapes]
    return Skeleton(root, list(map(_joint, joints)), shapes, passive)


def _joint(fields: dict[str, Any]) -> Joint:
    for key in ("parent_from_joint", "joint_from_child"):
        fields[key] = Transform(*fields[key])
    fields["mimic"] = fields["mimic"] and Mimic(**fields["mimic"])
    return Joint(**fields)


def _shapes(link: Element) -> Iterator[Shape]:
    for collision in link.iterfind("collision"):
        for shape in collision.iterfind("geometry/*"):
            where = (attribute(link), pose_of(collision), str(shape.tag))
            if shape.tag == "mesh":
                scale = vector(text_in(shape, "scale", "1 1 1"), shape)
                yield Shape(*where, scale, text_in(shape, "uri").removeprefix("file://"))
            elif bounds := shape_bounds(shape):
                yield Shape(*where, bounds[1])
