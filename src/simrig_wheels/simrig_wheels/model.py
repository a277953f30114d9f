"""What a run's model needs for its base: the system, and the right grip on the floor."""

from simrig_core.xml_reader import Element, add_element
from simrig_description.classic.drives import systems_named
from simrig_description.elements import remove, text_in
from simrig_description.robot import Robot
from simrig_description.systems import add_python_system
from simrig_wheels import tyres
from simrig_wheels.base import Base
from simrig_wheels.layout import Layout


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
    wheels, pivots = mechanics.chassis
    if base.slides:
        tyres.remove_grip(model, layout)
        return "it slides: the links that it stands on have no friction"
    if base.moves_sideways:
        root = robot.root_link, robot.root_offset.rotation
        if sum(tyres.add_rollers(model, wheel, layout, *root) for wheel in wheels):
            return "its mecanum wheels had no direction of friction, and are given that of rollers"
    # WheelSlip refuses a wheel of two shapes, and a steered base does not turn by its track.
    elif not (pivots or systems_named(model, "WheelSlip")) and sum(
        tyres.crown(model, wheel, layout) for wheel in wheels
    ):
        return "its wheels are cylinders, and are crowned so that they stand on their middles"
    return ""
