"""A robot's model, with the settings of the system that holds it."""

import math
from collections.abc import Collection, Mapping

from lxml import etree

from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import by_name, number_in, remove_all, set_pose, set_text
from simrig_description.robot import Robot
from simrig_description.systems import python_system
from simrig_puppet.body import PLAY
from simrig_puppet.ratings import rate_motors
from simrig_systems.entities import OWN_PREFIX

_BALLAST_RATIO = 1e6
"""The ballast's mass in robots, and its inertia in robots at a metre."""


def held_models(
    robot: Robot,
    *,
    hold: bool,
    passive_joints: Collection[str],
    motors: Collection[str],
    starts: Mapping[str, float],
    rate: float,
    gravity: str,
) -> tuple[Element, ...]:
    """Return the robot's `<model>`, and after it the ballast's if it needs one.

    `starts` are joints' first positions, `rate` is reports a simulated second, and `gravity` is
    the world's.
    """
    model, plugin = robot.model(), python_system("simrig_puppet.system")
    model.set("canonical_link", robot.root_link)
    add_element(plugin, "rate", rate)
    add_element(plugin, "hold", hold)
    add_element(plugin, "root_pose", (*robot.root_offset.position, *robot.root_offset.rpy))
    add_element(plugin, "gravity", gravity)
    add_element(plugin, "carry", model.find(".//sensor[@type='imu']") is not None)
    bears_load = bool(motors) or model.find(".//sensor[@type='force_torque']") is not None
    models = [model]
    if robot.is_fixed_to_world:
        # Holding is exact and cheap only for a base that is free to fall. Passive joints need
        # the weld, to push against.
        is_welded = bears_load or bool(passive_joints)
        add_element(plugin, "anchor", "weld" if is_welded else "hold")
        for joint in [] if is_welded else model.findall("joint[parent='world']"):
            model.remove(joint)
    elif bears_load:
        models.append(_ballast(robot, model))
        add_element(plugin, "ballast", models[-1].get("name"))
    _add_joints(plugin, robot, model, passive_joints)
    for name, position in starts.items():
        add_element(plugin, "start", joint=name, position=position)
    joints, pull = by_name(model, "joint"), math.hypot(*map(float, gravity.split()))
    for name, rating in rate_motors(robot, model, motors, pull).items():
        add_element(plugin, "motor", joint=name, **rating._asdict())
        set_text(joints[name], "axis/limit/effort", rating.effort)
        for tag, play in (("lower", -PLAY), ("upper", PLAY)):
            for limit in joints[name].iterfind(f"axis/limit/{tag}"):
                limit.text = repr(float(limit.text or 0) + play)
        # The physics would keep to that speed with any force, and so catch a load that is too much.
        remove_all(joints[name], "axis/limit/velocity")
    model.append(plugin)
    return tuple(models)


def _add_joints(plugin: Element, robot: Robot, model: Element, passive: Collection[str]) -> None:
    swinging: set[str] = set()
    for edge in robot.joints:
        if edge.name in passive:
            add_element(plugin, "passive", joint=edge.name)
        if edge.name in passive or edge.parent in swinging:
            swinging.add(edge.child)
        if rule := edge.mimic:
            scale = {"multiplier": rule.multiplier, "offset": rule.offset}
            add_element(plugin, "mimic", joint=edge.name, leader=rule.joint, **scale)
    for link in model.iterfind("link"):
        is_weightless = link.findtext("gravity", "").strip().lower() in ("false", "0")
        if is_weightless or link.get("name") in swinging:
            add_element(plugin, "loose", link=link.get("name"))


def _ballast(robot: Robot, model: Element) -> Element:
    ballast = etree.Element("model", name=f"{OWN_PREFIX}ballast_{robot.name}")
    set_pose(ballast, robot.pose)
    link = add_element(ballast, "link", name="ballast")
    add_element(link, "gravity", False)
    mass = _BALLAST_RATIO * sum(number_in(e, "inertial/mass", 1.0) for e in model.iterfind("link"))
    for path in ("mass", "inertia/ixx", "inertia/iyy", "inertia/izz"):
        set_text(link, f"inertial/{path}", mass)
    return ballast
