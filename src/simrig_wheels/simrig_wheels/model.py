"""What a run's model needs for its base: the system, and the right grip on the floor."""

from lxml import etree

from simrig_core.transforms import conjugate, rotate
from simrig_core.xml_reader import Element, add_element, xml_value
from simrig_description.classic.drives import systems_named
from simrig_description.elements import by_name, ensure, remove, remove_all, set_text, text_in
from simrig_description.robot import Robot
from simrig_description.systems import add_python_system
from simrig_wheels.base import Base
from simrig_wheels.layout import Layout

_GZ = "http://gazebosim.org/schema"
_FRICTION = "surface/friction/ode"


def fit_base(model: Element, robot: Robot, base: Base, *, rate: float, acts: bool) -> str:
    """Change the robot's `<model>`, and return what its user should know of that, if anything.

    `rate` is TF's, in a simulated second. Unless it `acts`, the system only reports.
    """
    layout, mechanics = Layout(robot), base.mechanics
    for system in base.replaces:
        for plugin in systems_named(model, system):
            if text_in(plugin, "odom_topic") == base.odometry_topic:
                remove(plugin)
    offset = robot.root_offset.inverse() @ layout.poses.get(base.base_frame, robot.root_offset)
    settings = add_python_system(model, "simrig_wheels.system")
    add_element(settings, "mechanics", mechanics.text())
    add_element(settings, "base_pose", (*offset.position, *offset.rotation))
    add_element(settings, "rate", rate)
    add_element(settings, "acts", acts)
    if base.slides:
        links = by_name(model, "link")
        for name in layout.links_on_the_floor():
            for collision in links[name].iterfind("collision"):
                _set_friction(collision, 0.0, 0.0)
        return "it slides: the links that it stands on have no friction"
    if _add_rollers(model, robot, base, layout):
        return "its mecanum wheels had no direction of friction, and are given that of rollers"
    return ""


def _add_rollers(model: Element, robot: Robot, base: Base, layout: Layout) -> bool:
    """Let each mecanum wheel grip only along its rollers' axes, unless its file sees to that."""
    links, is_changed = by_name(model, "link"), False
    to_root = conjugate(robot.root_offset.rotation)
    for wheel in (wheel for wheel in base.mechanics.chassis.wheels if wheel.roller):
        carried = [n for n in links if layout.carriers(n)[:1] == [layout.joint(wheel.joint)]]
        # Rollers that are links of their own need no help.
        if any(layout.carriers(name)[1:2] == [layout.joint(wheel.joint)] for name in links):
            continue
        for collision in (each for name in carried for each in links[name].iterfind("collision")):
            given = collision.find(f"{_FRICTION}/fdir1")
            if given is None or given.get(f"{{{_GZ}}}expressed_in") not in links:
                is_changed = True
                _set_friction(collision, 1.0, 0.0)
                remove_all(collision, f"{_FRICTION}/fdir1")
                direction = etree.SubElement(
                    ensure(collision, _FRICTION), "fdir1", nsmap={"gz": _GZ}
                )
                direction.set(f"{{{_GZ}}}expressed_in", robot.root_link)
                direction.text = xml_value(rotate(to_root, (1.0, float(wheel.roller), 0.0)))
    return is_changed


def _set_friction(collision: Element, first: float, second: float) -> None:
    set_text(collision, f"{_FRICTION}/mu", first)
    set_text(collision, f"{_FRICTION}/mu2", second)
