"""Plugins: Harmonic's are kept, a few of Classic's are converted, and the others are reported."""

import re

from simrig_core.xml_reader import Element
from simrig_description.classic import drives
from simrig_description.classic.controllers import bridge_controller
from simrig_description.classic.settings import ClassicPlugin, library_of
from simrig_description.control import is_control_plugin
from simrig_description.elements import (
    attribute,
    by_name,
    ensure,
    remove,
    set_text,
    text_in,
)
from simrig_description.model.wiring import Wiring
from simrig_description.plugin_search import PLUGIN_PATH, is_missing
from simrig_description.report import Report

# A part of a Classic library's name, in lower case and without `_`, and what does its work now.
_COUNTERPARTS = {
    "ros2control": "gz_ros2_control",
    "roscontrol": "gz_ros2_control",
    "diffdrive": "gz::sim::systems::DiffDrive",
    "skidsteer": "gz::sim::systems::DiffDrive",
    "ackermann": "gz::sim::systems::AckermannSteering",
    "tricycle": "gz::sim::systems::AckermannSteering",
    "planarmove": "gz::sim::systems::VelocityControl",
    "trackedvehicle": "gz::sim::systems::TrackedVehicle",
    "jointstatepublisher": "gz::sim::systems::JointStatePublisher",
    "forcetorque": "gz::sim::systems::ForceTorque",
    "breakablejoint": "gz::sim::systems::DetachableJoint",
    "airspeed": "gz::sim::systems::AirSpeed",
    "jointposetrajectory": "gz::sim::systems::JointTrajectoryController",
    "jointtrajectory": "gz::sim::systems::JointTrajectoryController",
    "p3d": "gz::sim::systems::OdometryPublisher",
    "bumper": "gz::sim::systems::Contact",
    "contact": "gz::sim::systems::Contact",
    "ftsensor": "gz::sim::systems::ForceTorque",
    "f3d": "gz::sim::systems::ForceTorque",
    "rosforce": "gz::sim::systems::ApplyLinkWrench",
    "vacuumgripper": "gz::sim::systems::DetachableJoint",
    "grasp": "gz::sim::systems::DetachableJoint",
    "liftdrag": "gz::sim::systems::LiftDrag",
    "buoyancy": "gz::sim::systems::Buoyancy",
    "hydrodynamics": "gz::sim::systems::Hydrodynamics",
    "thruster": "gz::sim::systems::Thruster",
    "wheelslip": "gz::sim::systems::WheelSlip",
    "battery": "gz::sim::systems::LinearBatteryPlugin",
    "motormodel": "gz::sim::systems::MulticopterMotorModel",
    "magnet": "gz::sim::systems::Magnetometer",
    "baro": "gz::sim::systems::AirPressure",
    "elevator": "gz::sim::systems::Elevator",
    "windplugin": "gz::sim::systems::WindEffects",
    "rosstate": "gz::sim::systems::UserCommands",
    "imu": "gz::sim::systems::Imu",
    "gps": "gz::sim::systems::NavSat",
    "camera": "gz::sim::systems::Sensors",
    "realsense": "gz::sim::systems::Sensors",
}
_WORLD_SYSTEMS = (
    *("Physics", "UserCommands", "SceneBroadcaster"),
    *("Sensors", "Imu", "NavSat", "Contact", "ForceTorque", "Magnetometer", "AirPressure"),
)
_CONTROLLERS = (
    *drives.SYSTEMS,
    "ApplyJointForce",
    "JointController",
    "JointPositionController",
    "JointTrajectoryController",
    "MulticopterMotorModel",
    "Thruster",
)


def convert_model_plugins(wiring: Wiring) -> None:
    """Settle the plugins that a flat model still has once its sensors are converted."""
    for gripper in wiring.model.findall("gripper"):
        advice = "Harmonic has gz::sim::systems::DetachableJoint"
        wiring.report.warn(gripper, f"Classic's <gripper> is left out; {advice}")
        remove(gripper)
    for element in list(wiring.model.iter("plugin")):
        library = library_of(element).lower().replace("_", "")
        if is_pose_holder(element):
            wiring.report.converted(element, "is now simrig's pose holder")
            remove(element)
        elif library == "gazeborosjointstatepublisher":
            wiring.report.converted(element, "is not needed: every joint is in joint_states")
            remove(element)
        elif "mimicjoint" in library:
            _convert_mimic(ClassicPlugin(element), wiring)
        elif library in drives.CLASSIC_DRIVES:
            drives.convert_drive(ClassicPlugin(element), wiring)
        elif is_control_plugin(element):
            with wiring.report.not_for_runs():  # A run says itself what stands in for it.
                _keep_if_usable(element, wiring)
        else:
            _keep_if_usable(element, wiring)


def is_pose_holder(plugin: Element) -> bool:
    """Whether it is one of the Roboy project's plugins that held a robot at its pose."""
    return bool(re.search("be_?roboy|force_?joint", library_of(plugin), re.IGNORECASE))


def keep_or_report(plugin: Element, report: Report) -> bool:
    """Return whether a plugin is for Harmonic. If it is not, it is removed and reported."""
    library, name = library_of(plugin), plugin.get("name", "")
    if library.startswith("ignition-gazebo"):
        plugin.set("filename", re.sub(r"^ignition-gazebo\d*", "gz-sim", library))
        plugin.set("name", name.replace("ignition::gazebo", "gz::sim"))
    # Harmonic finds a plugin by its C++ class, where Classic took any word as the name.
    if (
        "::" in name
        or library.startswith(("gz-sim", "gz_ros2_control"))
        or library.endswith("-system")
    ):
        return True
    plain = library.lower().replace("_", "")
    counterpart = next((new for old, new in _COUNTERPARTS.items() if old in plain), None)
    advice = f"Harmonic has {counterpart}" if counterpart else "no Harmonic counterpart is known"
    report.warn(plugin, f"Classic plugin {plugin.get('filename')} ({name}) is left out; {advice}")
    remove(plugin)
    return False


def report_missing(plugin: Element, report: Report) -> bool:
    """Return whether a plugin for Harmonic lacks its library, and if so, say it."""
    if not is_missing(library := plugin.get("filename", "").strip()):
        return False
    report.warn(
        plugin,
        f"plugin {plugin.get('name')} is missing: its library {library!r} is not installed here; "
        f"source its package, or add its folder to {PLUGIN_PATH}",
    )
    return True


def _keep_if_usable(plugin: Element, wiring: Wiring) -> None:
    if keep_or_report(plugin, wiring.report) and not report_missing(plugin, wiring.report):
        _wire_system(plugin, wiring)


def _wire_system(plugin: Element, wiring: Wiring) -> None:
    system = plugin.get("name", "").rpartition("::")[2]
    if system in _WORLD_SYSTEMS:  # A second copy of one of these would crash Gazebo.
        wiring.systems[system] = None
        wiring.report.note(plugin, f"the {system} system is moved to the world")
        remove(plugin)
        return
    if text_in(plugin, "module_name").startswith("simrig_"):  # Such as a buoy's: it is no news.
        return
    if system in _CONTROLLERS:
        tags = ("joint", "joint_name", "jointName")
        wiring.driven_joints += [text_in(e, ".") for e in plugin if str(e.tag).endswith(tags)]
    detail = f"; it takes {drives.bridge_drive(plugin, wiring)}" if system in drives.SYSTEMS else ""
    detail += bridge_controller(plugin, system, wiring)
    wiring.report.note(plugin, f"plugin {plugin.get('name')} is kept{detail}")


def _convert_mimic(classic: ClassicPlugin, wiring: Wiring) -> None:
    joints = by_name(wiring.model, "joint")
    leader, follower = classic.text("joint"), classic.text("mimicJoint")
    remove(classic.element)
    if leader not in joints or follower not in joints:
        wiring.report.warn(classic.element, f"no joints {leader!r} and {follower!r} to couple")
        return
    if joints[follower].find("axis/mimic") is None:
        mimic = ensure(joints[follower], "axis/mimic")
        mimic.set("joint", attribute(joints[leader]))
        set_text(mimic, "multiplier", classic.number("multiplier", default=1.0))
        set_text(mimic, "offset", classic.number("offset"))
        set_text(mimic, "reference", 0)
    wiring.report.converted(classic.element, f"is now a <mimic>: {follower!r} follows {leader!r}")
