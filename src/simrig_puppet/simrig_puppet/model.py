"""A robot's model, with the settings of the system that holds it."""

from collections.abc import Collection

from simrig_core.xml_reader import Element, add_element
from simrig_description.robot import Robot
from simrig_description.systems import python_system

_FEELS_WEIGHT = ".//sensor[@type='imu' or @type='force_torque']"


def held_model(
    robot: Robot, *, hold: bool, passive_joints: Collection[str], rate: float, gravity: str
) -> Element:
    """Return the `<model>`. `rate` is reports a simulated second, and `gravity` the world's."""
    model, plugin = robot.model(), python_system("simrig_puppet.system")
    model.set("canonical_link", robot.root_link)
    add_element(plugin, "rate", rate)
    add_element(plugin, "hold", hold)
    add_element(plugin, "root_pose", (*robot.root_offset.position, *robot.root_offset.rpy))
    add_element(plugin, "gravity", gravity)
    add_element(plugin, "carry", bool(model.xpath(_FEELS_WEIGHT)))
    if robot.is_fixed_to_world:
        # Holding is exact and cheap only for a base that is free to fall. Passive joints need
        # the weld, to push against.
        add_element(plugin, "anchor", "weld" if passive_joints else "hold")
        for joint in [] if passive_joints else model.findall("joint[parent='world']"):
            model.remove(joint)
    swinging: set[str] = set()
    for edge in robot.joints:
        if edge.name in passive_joints:
            add_element(plugin, "passive", joint=edge.name)
        if edge.name in passive_joints or edge.parent in swinging:
            swinging.add(edge.child)
        if rule := edge.mimic:
            scale = {"multiplier": rule.multiplier, "offset": rule.offset}
            add_element(plugin, "mimic", joint=edge.name, leader=rule.joint, **scale)
    for link in model.iterfind("link"):
        is_weightless = link.findtext("gravity", "").strip().lower() in ("false", "0")
        if is_weightless or link.get("name") in swinging:
            add_element(plugin, "loose", link=link.get("name"))
    model.append(plugin)
    return model
