"""URDF to SDF. Every link survives under its own name: none is merged into its parent."""

import math

from lxml import etree

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import (
    URDF_ATTRIBUTE,
    attribute,
    by_name,
    child,
    error_at,
    mark_like,
    numbers,
    origin_of,
    set_pose,
    set_text,
    vector,
)
from simrig_description.model.inertia import MOMENTS
from simrig_description.model.kinematics import Joint, urdf_tree
from simrig_description.reading.urdf_extensions import apply_extensions
from simrig_description.report import Report

SHAPE_SIZES = {
    "box": ("size",),
    "sphere": ("radius",),
    "cylinder": ("radius", "length"),
    "capsule": ("radius", "length"),
}
"""The values that URDF writes as a shape's attributes, and SDF as its children."""


def urdf_to_model(robot: Element, report: Report) -> Element:
    """Return the `<model>` for a `<robot>`, with its `<gazebo>` blocks applied."""
    root, joints = urdf_tree(robot)
    model = mark_like(etree.Element("model", name=robot.get("name") or "robot"), robot)
    model.set(URDF_ATTRIBUTE, "true")
    poses = {root: Transform()}
    for joint in joints:
        poses[joint.child] = poses[joint.parent] @ joint.parent_from_joint
    links, elements = by_name(robot, "link"), by_name(robot, "joint")
    materials = {each.get("name"): each for each in robot.iter("material") if len(each)}
    for name, pose in poses.items():
        if name != "world":
            model.append(_link(links[name], pose, materials, report))
        elif name in links and len(links[name]):
            report.warn(links[name], "the shapes of the link 'world' are left out")
    for joint in joints:
        if joint.child == "world":
            raise error_at(elements[joint.name], "the link 'world' cannot be a joint's child")
        if joint.type in ("floating", "planar") and joint.parent == "world":
            report.note(elements[joint.name], f"{joint.type} joint {joint.name!r}: a free base")
        else:
            model.append(_joint(joint, elements[joint.name], report))
    apply_extensions(robot, model, report)
    return model


def _link(
    source: Element, pose: Transform, materials: dict[str | None, Element], report: Report
) -> Element:
    link = mark_like(etree.Element("link", name=attribute(source)), source)
    set_pose(link, pose)
    if (inertial := source.find("inertial")) is not None:
        _add_inertial(link, inertial)
    for part in source.iterchildren("collision", "visual"):
        shape = part.find("geometry/*")
        if shape is None:
            report.warn(part, f"a <{part.tag}> of {attribute(source)!r} has no shape; left out")
            continue
        name = part.get("name") or f"{attribute(source)}_{part.tag}"
        converted = mark_like(add_element(link, part.tag, name=name), part)
        set_pose(converted, origin_of(part))
        _add_shape(add_element(converted, "geometry"), shape)
        if part.tag == "visual" and (material := part.find("material")) is not None:
            material = material if len(material) else materials.get(material.get("name"), material)
            _add_material(converted, material)
    return link


def _add_inertial(link: Element, source: Element) -> None:
    inertial = mark_like(add_element(link, "inertial"), source)
    set_pose(inertial, origin_of(source))
    if (mass := source.find("mass")) is not None:
        add_element(inertial, "mass", numbers(attribute(mass, "value"), 1, mass))
    if (inertia := source.find("inertia")) is not None:
        for moment in MOMENTS:
            set_text(inertial, f"inertia/{moment}", numbers(inertia.get(moment, "0"), 1, inertia))


def _add_shape(geometry: Element, source: Element) -> None:
    shape = mark_like(add_element(geometry, source.tag), source)
    if source.tag == "mesh":
        add_element(shape, "uri", attribute(source, "filename"))
        if scale := source.get("scale", "").split():
            add_element(shape, "scale", vector(" ".join(scale * (3 // len(scale))), source))
    elif source.tag in SHAPE_SIZES:
        for key in SHAPE_SIZES[source.tag]:
            count = 3 if key == "size" else 1
            add_element(shape, key, numbers(attribute(source, key), count, source))
    else:
        valid = ", ".join([*SHAPE_SIZES, "mesh"])
        raise error_at(source, f"unknown shape <{source.tag}>; valid: {valid}")


def _add_material(visual: Element, material: Element) -> None:
    color = material.find("color")
    if color is not None and (rgba := color.get("rgba", "").split()):
        values = numbers(" ".join([*rgba, "1"][: max(4, len(rgba))]), 4, color)
        for light in ("ambient", "diffuse"):
            set_text(visual, f"material/{light}", values)
        if values[3] < 1:
            set_text(visual, "transparency", 1 - values[3])
    texture = material.find("texture")
    if texture is not None and texture.get("filename"):
        set_text(visual, "material/pbr/metal/albedo_map", texture.get("filename"))
        mark_like(child(visual, "material/pbr/metal/albedo_map"), texture)
        if color is None:
            set_text(visual, "material/diffuse", (1, 1, 1, 1))


def _joint(joint: Joint, source: Element, report: Report) -> Element:
    kind = {"continuous": "revolute", "floating": "fixed", "planar": "fixed"}.get(joint.type)
    if kind == "fixed":
        report.warn(source, f"joint {joint.name!r} is fixed: Gazebo has no {joint.type} joint")
    element = mark_like(etree.Element("joint", name=joint.name, type=kind or joint.type), source)
    add_element(element, "parent", joint.parent)
    add_element(element, "child", joint.child)
    if not joint.is_movable:
        return element
    axis = add_element(element, "axis")
    add_element(axis, "xyz", joint.axis)
    for key in ("lower", "upper", "effort", "velocity"):
        if math.isfinite(value := getattr(joint, key)):
            set_text(axis, f"limit/{key}", value)
    if (dynamics := source.find("dynamics")) is not None:
        for key in ("damping", "friction"):
            set_text(axis, f"dynamics/{key}", numbers(dynamics.get(key) or "0", 1, dynamics))
    if joint.mimic:
        mimic = add_element(axis, "mimic", joint=joint.mimic.joint)
        add_element(mimic, "multiplier", joint.mimic.multiplier)
        add_element(mimic, "offset", joint.mimic.offset)
        add_element(mimic, "reference", 0)
    return element
