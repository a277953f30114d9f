"""The kind `walker`: a character on a rolling ball."""

from dataclasses import asdict, dataclass
from pathlib import Path

from simrig_bringup.kinds.goals import GoalKeys, with_navigator
from simrig_bringup.kinds.wheels import true_frames
from simrig_bringup.nodes import Node
from simrig_bringup.parts import Body, Entry, Part, Site, Tools, Wait
from simrig_core.arguments import angle, argument, one_of, optional, positive, user_path
from simrig_core.errors import InputError, Place
from simrig_core.files import write_file
from simrig_core.xml_reader import add_element, xml_text, xml_value
from simrig_core.yaml_reader import Value
from simrig_description import load_robot
from simrig_description.elements import set_pose
from simrig_description.poses import Placing, read_placing
from simrig_description.systems import python_system
from simrig_navigator.vehicle import Vehicle
from simrig_walker import body as walker
from simrig_walker import names
from simrig_walker.figure import FIGURE_SIZE, Block, figure
from simrig_walker.ground import standing_height
from simrig_walker.mesh import UP_AXES, read_mesh
from simrig_walker.model import walker_sdf


@dataclass(frozen=True)
class Keys(GoalKeys):
    """Its arguments."""

    mesh: Path | None = optional(
        user_path, "the visual: a DAE, GLB, glTF, OBJ, PLY or STL file (default: a hiker)"
    )
    scale: float = argument("1", positive, "factor on the visual's size; 0.001 for millimetres")
    up_axis: str | None = optional(
        one_of(*UP_AXES), "the mesh's up axis: x, y or z (default: what its format says, or z)"
    )
    facing: float | None = optional(angle, "how far to the left the mesh looks, such as 90deg")
    size: tuple[float, ...] | None = optional(
        lambda value: value.numbers(3),
        f"the hiker's depth, width and height (default: {xml_value(FIGURE_SIZE)})",
    )
    mass: float = argument(xml_value(walker.DEFAULT_MASS), Value.number, "in kg")
    pose: Placing = argument(
        "0 0", read_placing, "x and y on the ground, or x, y and z of the soles", aliases=("start",)
    )
    heading: float | None = optional(angle, "at the start, from +x: radians, or 90deg")
    control: bool = argument(
        "true", Value.switch, "false leaves a passive body, with no commands or odometry"
    )


def describe(entry: Entry, keys: Keys, site: Site) -> Part:
    """Return the walker, standing on the site's ground."""
    name = entry.name or names.MODEL
    (folder := site.folder / name).mkdir(parents=True, exist_ok=True)
    body, visual = _users_mesh(entry, keys, keys.mesh, folder) if keys.mesh else _hiker(entry, keys)
    document = walker_sdf(body, visual)
    (model,) = document
    model.set("name", name)
    write_file(folder / "model.sdf", xml_text(document))
    urdf = load_robot(folder / "model.sdf").urdf()
    x, y, z, rpy = keys.pose
    if rpy and keys.heading is not None:
        raise entry.values["heading"].error("heading is given in pose too")
    ground = standing_height(site.world, x, y, body) if z is None else z
    set_pose(model, keys.pose.pose(ground, (0, 0, keys.heading or 0)))

    commands, tools = names.command_topic(name), Tools()
    size = f"{body.height:.3g} m tall, {body.mass:g} kg, foot radius {body.radius:.3g} m"
    note = f"/{name}" if entry.namespace else size + ", `simrig keys` drives it" * keys.control
    if keys.control:
        tools = Tools(cmd_vel_topic=commands)
        model.append(plugin := python_system("simrig_walker.system"))
        for setting, value in asdict(body).items():
            add_element(plugin, setting, value)
    seen = Body(urdf, entry.namespace, tools, repeats_joint_states=True)
    parameters = {
        "model": name,
        "frame_prefix": seen.frame_prefix,
        **true_frames(seen.frame_prefix, site),
    }
    node = Node("simrig_walker", "walker", parameters, namespace=entry.namespace, side="sim")
    waits = Wait("message", names.odometry_topic(name), "sim"), Wait("subscriber", commands, "sim")
    part = Part(
        model=model,
        body=seen,
        nodes=(node,) * keys.control,
        waits=waits * keys.control,
        stock_systems=("ApplyLinkWrench",),  # So that it can be pushed.
        python_systems=(names.SYSTEM_KIND,) * keys.control,
        claims=frozenset(("ROS", wait.name) for wait in waits),
        controls={"drive": {"system": names.SYSTEM_KIND}} if keys.control else {},
        ready_note=note,
    )
    vehicle = Vehicle(names.SYSTEM_KIND, speed=1.0, reverse_speed=0.0, turn_rate=1.5)
    return with_navigator(part, keys, site, vehicle if keys.control else None, name, ground)


def _hiker(entry: Entry, keys: Keys) -> tuple[walker.Body, list[Block]]:
    for name in ("up_axis", "facing"):
        if getattr(keys, name) is not None:
            raise entry.values[name].error(f"{name} describes a mesh: give mesh:=FILE too")
    size = walker.Size(*(keys.scale * extent for extent in keys.size or FIGURE_SIZE))
    return walker.Body.fitting(size, keys.mass), figure(size)


def _users_mesh(entry: Entry, keys: Keys, path: Path, folder: Path) -> tuple[walker.Body, Path]:
    if keys.size:
        raise entry.values["size"].error("a mesh has a size of its own: change it with scale")
    mesh = read_mesh(path, scale=keys.scale, up=keys.up_axis, facing=keys.facing or 0.0)
    try:
        mesh.size.check()
    except InputError as error:
        hint = "check scale (0.001 for millimetres) and up_axis"
        raise InputError(f"{error.problem}; {hint}", Place(path)) from None
    return walker.Body.fitting(mesh.size, keys.mass), mesh.write(folder)
