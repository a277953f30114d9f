"""A flat SDF model as URDF, for TF and RViz. Every link keeps its frame."""

import math
from collections.abc import Iterable, Sequence

from lxml import etree

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element, add_element, xml_text
from simrig_description.elements import (
    attribute,
    by_name,
    number_in,
    pose_of,
    text_in,
    tidy,
    unmarked_copy,
    unused_name,
)
from simrig_description.model.inertia import MOMENTS
from simrig_description.model.kinematics import Joint
from simrig_description.model.shapes import shape_bounds
from simrig_description.reading.uris import is_remote

_UNLIMITED = 1e16
"""URDF has no way to leave a limit out."""


def write_urdf(model: Element, joints: Sequence[Joint], extras: Iterable[Element]) -> str:
    """Return the URDF. A joint's child that the model lacks becomes a link with no shape.

    `extras` are elements of the user's URDF. One from a `<joint>` goes into the joint of that name.
    """
    robot = etree.Element("robot", name=attribute(model))
    links, sources = by_name(model, "link"), by_name(model, "joint")
    for link in links.values():
        _add_link(robot, link)
    link_names = {*links, *(joint.child for joint in joints)}
    joint_names = {joint.name for joint in joints}
    for joint in joints:
        if joint.child not in links:
            add_element(robot, "link", name=joint.child)
        if not joint.is_movable:
            _add_joint(robot, joint.name, joint.parent, joint.child, joint.parent_from_child())
            continue
        moved = joint.child
        if not _is_identity(joint.joint_from_child):
            # URDF puts a link's frame on its joint, so a frame at the joint carries the link.
            moved = unused_name(f"{joint.name}_frame", link_names)
            weld = unused_name(f"{joint.name}_to_{joint.child}", joint_names)
            link_names.add(moved)
            joint_names.add(weld)
            add_element(robot, "link", name=moved)
            _add_joint(robot, weld, moved, joint.child, joint.joint_from_child)
        written = _add_joint(robot, joint.name, joint.parent, moved, joint.parent_from_joint)
        _add_motion(written, joint)
        _add_dynamics(written, sources[joint.name])
    movable = {each.get("name"): each for each in robot.iterfind("joint[axis]")}
    for extra in extras:
        owner = next(extra.iterancestors("joint"), None)
        if (target := robot if owner is None else movable.get(owner.get("name"))) is not None:
            target.append(unmarked_copy(extra))
    return xml_text(robot)


def _is_identity(pose: Transform) -> bool:
    return max(map(abs, (*pose.position, *pose.rotation[:3]))) < 1e-11


def _add_origin(parent: Element, pose: Transform) -> None:
    add_element(parent, "origin", xyz=tidy(pose.position), rpy=tidy(pose.rpy))


def _add_joint(robot: Element, name: str, parent: str, child: str, pose: Transform) -> Element:
    element = add_element(robot, "joint", name=name, type="fixed")
    add_element(element, "parent", link=parent)
    add_element(element, "child", link=child)
    _add_origin(element, pose)
    return element


def _add_motion(element: Element, joint: Joint) -> None:
    element.set("type", joint.type)
    add_element(element, "axis", xyz=joint.axis)
    limits = {"effort": joint.effort, "velocity": joint.velocity}
    if joint.type != "continuous":
        limits |= {"lower": joint.lower, "upper": joint.upper}
    finite = {k: v if math.isfinite(v) else math.copysign(_UNLIMITED, v) for k, v in limits.items()}
    add_element(element, "limit", **finite)
    if mimic := joint.mimic:
        add_element(
            element, "mimic", joint=mimic.joint, multiplier=mimic.multiplier, offset=mimic.offset
        )


def _add_dynamics(element: Element, source: Element) -> None:
    for dynamics in source.iterfind("axis/dynamics"):
        values = {key: number_in(dynamics, key, 0.0) for key in ("damping", "friction")}
        add_element(element, "dynamics", **values)


def _add_link(robot: Element, source: Element) -> None:
    link = add_element(robot, "link", name=attribute(source))
    for inertial in source.iterfind("inertial[inertia]"):
        written = add_element(link, "inertial")
        _add_origin(written, pose_of(inertial))
        add_element(written, "mass", value=number_in(inertial, "mass", 1.0))
        moments = {m: number_in(inertial, f"inertia/{m}", float(m[1] == m[2])) for m in MOMENTS}
        add_element(written, "inertia", **moments)
    for part in source.iterchildren("visual", "collision"):
        shape = part.find("geometry/*")
        if shape is None or (geometry := _geometry(shape)) is None:
            continue
        written = add_element(link, part.tag, name=attribute(part))
        _add_origin(written, pose_of(part))
        written.append(geometry)
        if rgba := (text_in(part, "material/diffuse") or text_in(part, "material/ambient")).split():
            name = f"{attribute(source)}/{attribute(part)}"
            add_element(add_element(written, "material", name=name), "color", rgba=[*rgba, 1][:4])


def _geometry(shape: Element) -> Element | None:
    """Return the shape, or for one that URDF lacks, the cylinder or box round it."""
    geometry = etree.Element("geometry")
    if shape.tag == "mesh":
        uri = text_in(shape, "uri")
        # As in RViz's own file:// URIs, the path is not percent-encoded.
        filename = uri if is_remote(uri) else f"file://{uri}"
        add_element(geometry, "mesh", filename=filename, scale=text_in(shape, "scale", "1 1 1"))
        return geometry
    if not (bounds := shape_bounds(shape)):
        return None
    x, y, z = bounds[1]
    if shape.tag == "sphere":
        add_element(geometry, "sphere", radius=x)
    elif shape.tag in ("cylinder", "capsule", "cone"):
        add_element(geometry, "cylinder", radius=x, length=2 * z)
    else:
        add_element(geometry, "box", size=(2 * x, 2 * y, 2 * z))
    return geometry
