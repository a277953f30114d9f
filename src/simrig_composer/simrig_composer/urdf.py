"""The URDF: links, joints and a manifest of the parts. It knows nothing of Gazebo."""

import math
from copy import deepcopy

from lxml import etree

from simrig_composer.assembly import Frame, Instance
from simrig_composer.shape import MESH_FOLDER, local_references, origin_of
from simrig_composer.vehicle import Vehicle
from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element, add_element, xml_text, xml_value

_Y_UP_TO_Z_UP = Transform.from_xyz_rpy((0, 0, 0), (math.pi / 2, 0, 0))


def urdf_text(vehicle: Vehicle, folder_uri: str, *, turn_gltf: bool) -> str:
    """Return the URDF, with its meshes under `folder_uri`.

    glTF has y up. `turn_gltf` stands such visuals upright, for a reader that does not.
    """
    robot = etree.Element("robot", name=vehicle.name)
    instances = vehicle.assembly.instances
    for instance in instances.values():
        add_element(robot, "assembly_part", name=instance.name, type=instance.part.type)
    for carrier, slot in vehicle.assembly.slots:
        add_element(robot, "assembly_slot", of=carrier, name=slot.name)
    for frame in vehicle.assembly.frames.values():
        link = add_element(robot, "link", name=frame.name)
        if frame.name in instances:
            _fill_link(link, instances[frame.name], folder_uri, turn_gltf)
        _add_joint(robot, frame)
    return xml_text(robot)


def mesh_path(part_type: str, file: str) -> str:
    """Return where a file of a part stands in the vehicle's folder."""
    return f"{MESH_FOLDER}/{part_type}/{file.removeprefix(f'{MESH_FOLDER}/')}"


def _fill_link(link: Element, instance: Instance, folder_uri: str, turn_gltf: bool) -> None:
    for element in instance.part.shape.elements:
        if element.tag != "collision" or instance.collision:
            link.append(deepcopy(element))
    for reference in local_references(link):
        path = mesh_path(instance.part.type, reference.get("filename", ""))
        reference.set("filename", f"{folder_uri}/{path}")
    for visual in link.iterfind("visual"):
        mesh = visual.find("geometry/mesh")
        is_gltf = mesh is not None and mesh.get("filename", "").lower().endswith((".glb", ".gltf"))
        if turn_gltf and is_gltf:
            _set_origin(visual, origin_of(visual) @ _Y_UP_TO_Z_UP)


def _add_joint(robot: Element, frame: Frame) -> None:
    if frame.parent is None:
        return
    kind = "continuous" if frame.spin_axis else "fixed"
    joint = add_element(robot, "joint", name=frame.joint, type=kind)
    add_element(joint, "parent", link=frame.parent.name)
    add_element(joint, "child", link=frame.name)
    _set_origin(joint, frame.pose)
    if frame.spin_axis:
        add_element(joint, "axis", xyz=frame.spin_axis)


def _set_origin(element: Element, pose: Transform) -> None:
    origin = element.find("origin")
    if origin is None:
        element.insert(0, origin := etree.Element("origin"))
    origin.set("xyz", xml_value(pose.position))
    origin.set("rpy", xml_value([round(angle, 12) for angle in pose.rpy]))
