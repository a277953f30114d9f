"""The `walker` kind: a character on a rolling ball, in any world."""

from dataclasses import asdict
from pathlib import Path

from simrig_bringup.arguments import Argument, Settings
from simrig_bringup.installed import user_path
from simrig_bringup.plan import Plan
from simrig_bringup.world import python_system
from simrig_core.errors import InputError, Place
from simrig_core.values import parse_angle
from simrig_core.xml_reader import Element, add_element, xml_text, xml_value
from simrig_description import load_robot
from simrig_walker import names
from simrig_walker.body import DEFAULT_MASS, Body, Size
from simrig_walker.figure import FIGURE_SIZE, Block, figure
from simrig_walker.ground import standing_height
from simrig_walker.mesh import UP_AXES, read_mesh
from simrig_walker.model import walker_sdf

ARGUMENTS = (
    Argument("mesh", "", "the visual: a DAE, GLB, glTF, OBJ, PLY or STL file (default: a hiker)"),
    Argument("scale", "1", "factor on the visual's size; 0.001 for a mesh in millimetres"),
    Argument("up_axis", "", "the mesh's up axis: x, y or z (default: what its format says, or z)"),
    Argument("facing", "", "how far to the left the mesh looks: radians, or 90deg (default: 0)"),
    Argument(
        "size", "", f"the hiker's depth, width and height (default: {xml_value(FIGURE_SIZE)})"
    ),
    Argument("mass", xml_value(DEFAULT_MASS), "in kg"),
    Argument("start", "0 0", "x and y on the ground, or x, y and z of the soles"),
    Argument("heading", "0", "at the start, from +x: radians, or 90deg"),
    Argument("control", "true", "false leaves a passive body, with no commands or odometry"),
)
RVIZ_CONFIG = "walker"


def plan_scenario(plan: Plan) -> None:
    """Put a walker into the world."""
    settings = plan.settings
    body, visual = _hiker(settings) if settings["mesh"].is_null else _users_mesh(plan)
    document = walker_sdf(body, visual)
    urdf = load_robot(plan.write("walker.sdf", xml_text(document))).urdf()
    [model] = document
    add_element(model, "pose", (*_start(plan, body), 0, 0, _angle(settings, "heading")))
    plan.world.add_model(model)
    plan.world.require_system("ApplyLinkWrench")  # So that it can be pushed.
    plan.add_robot(names.MODEL, urdf, cmd_vel_topic=names.COMMAND_TOPIC)
    plan.ready_notes.append(
        f"{body.height:.3g} m tall, {body.mass:g} kg, foot radius {body.radius:.3g} m"
    )
    if settings["control"].switch():
        _add_control(plan, model, body)


def _hiker(settings: Settings) -> tuple[Body, list[Block]]:
    for name in ("up_axis", "facing"):
        if not settings[name].is_null:
            raise settings[name].error(f"{name} describes a mesh: give mesh:=FILE too")
    given, scale = settings["size"], settings["scale"].number(above=0)
    size = Size(
        *(scale * extent for extent in (FIGURE_SIZE if given.is_null else given.numbers(3)))
    )
    return Body.fitting(size, settings["mass"].number()), figure(size)


def _users_mesh(plan: Plan) -> tuple[Body, Path]:
    settings = plan.settings
    if not settings["size"].is_null:
        raise settings["size"].error("a mesh has a size of its own: change it with scale")
    path, mass = user_path(settings["mesh"]), settings["mass"].number()
    mesh = read_mesh(
        path,
        scale=settings["scale"].number(above=0),
        up=None if settings["up_axis"].is_null else settings["up_axis"].choice(UP_AXES),
        facing=0.0 if settings["facing"].is_null else _angle(settings, "facing"),
    )
    try:
        mesh.size.check()
    except InputError as error:
        hint = "check scale (0.001 for millimetres) and up_axis"
        raise InputError(f"{error.problem}; {hint}", Place(path)) from None
    return Body.fitting(mesh.size, mass), mesh.write(plan.run_dir)


def _start(plan: Plan, body: Body) -> tuple[float, ...]:
    start = plan.settings["start"]
    if len(start.numerals()) > 2:
        return start.numbers(3)
    x, y = start.numbers(2)
    return (x, y, standing_height(plan.world.element, x, y, body))


def _angle(settings: Settings, name: str) -> float:
    return parse_angle(settings[name].text(), name, settings[name].place)


def _add_control(plan: Plan, model: Element, body: Body) -> None:
    plugin = python_system("simrig_walker.system")
    for name, value in asdict(body).items():
        add_element(plugin, name, value)
    model.append(plugin)
    plan.expect_system(names.SYSTEM_KIND, names.MODEL)
    plan.add_node("simrig_walker", "walker", side="sim")
    plan.wait_for("message", names.ODOMETRY_TOPIC, side="sim")
    plan.wait_for("subscriber", names.COMMAND_TOPIC, side="sim")
    plan.ready_notes.append("`simrig keys` drives it")
