"""Plugins: Harmonic's are kept, a few of Classic's are converted, and the others are reported."""

import re

from simrig_core.xml_reader import Element, add_element
from simrig_description.bridge_config import BridgeEntry, Direction
from simrig_description.classic.controllers import bridge_controller
from simrig_description.classic.settings import ClassicPlugin, library_of
from simrig_description.control import is_control_plugin
from simrig_description.elements import (
    attribute,
    by_name,
    ensure,
    mark_like,
    remove,
    set_text,
    text_in,
)
from simrig_description.model.wiring import Drive, Wiring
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
_DRIVES = ("DiffDrive", "AckermannSteering", "MecanumDrive", "TrackedVehicle")
_CONTROLLERS = (
    *_DRIVES,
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
        elif library in ("gazeborosdiffdrive", "gazeborosskidsteerdrive"):
            _convert_drive(ClassicPlugin(element), wiring)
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
    if system in _CONTROLLERS:
        tags = ("joint", "joint_name", "jointName")
        wiring.driven_joints += [text_in(e, ".") for e in plugin if str(e.tag).endswith(tags)]
    detail = f"; it takes {_bridge_drive(plugin, wiring)}" if system in _DRIVES else ""
    detail += bridge_controller(plugin, system, wiring)
    wiring.report.note(plugin, f"plugin {plugin.get('name')} is kept{detail}")


def _bridge_drive(plugin: Element, wiring: Wiring) -> str:
    """Bridge a drive's command and odometry, and return the command's topic."""
    command = wiring.topic(text_in(plugin, "topic", "cmd_vel"))
    odometry = wiring.topic(text_in(plugin, "odom_topic", "odom"))
    set_text(plugin, "topic", command)
    set_text(plugin, "odom_topic", odometry)
    root_link = wiring.main_link
    for tag, default in (("frame_id", "odom"), ("child_frame_id", root_link)):
        frame = text_in(plugin, tag, default).strip("/").removeprefix(wiring.frame_prefix)
        set_text(plugin, tag, wiring.frame_prefix + frame)
    twist = ("geometry_msgs/msg/Twist", "gz.msgs.Twist")
    wiring.bridge.append(BridgeEntry(command, command, *twist, Direction.ROS_TO_GZ))
    wiring.to_ros(odometry, odometry, "nav_msgs/Odometry", "Odometry")
    frames = (text_in(plugin, "frame_id"), text_in(plugin, "child_frame_id"))
    moves_sideways = plugin.get("name", "").endswith("MecanumDrive")
    wiring.drives.append(Drive(command, odometry, *frames, moves_sideways))
    return command


def _convert_drive(classic: ClassicPlugin, wiring: Wiring) -> None:
    drive = add_element(
        wiring.model,
        "plugin",
        filename="gz-sim-diff-drive-system",
        name="gz::sim::systems::DiffDrive",
    )
    mark_like(drive, classic.element)
    for side in ("left", "right"):
        for setting in classic.all_of(f"{side}Joint", f"{side}FrontJoint", f"{side}RearJoint"):
            add_element(drive, f"{side}_joint", setting)
            wiring.driven_joints.append(setting)
    radius = classic.number("wheelDiameter", default=0.15) / 2
    for tag, value in (
        ("wheel_separation", classic.number("wheelSeparation", default=0.34)),
        ("wheel_radius", radius),
        ("odom_publish_frequency", classic.number("updateRate") or 50),
        ("topic", classic.topic(classic.text("commandTopic", default="cmd_vel"))),
        ("odom_topic", classic.topic(classic.text("odometryTopic", default="odom"))),
        ("frame_id", classic.text("odometryFrame")),
        ("child_frame_id", classic.text("robotBaseFrame")),
    ):
        add_element(drive, tag, value)
    outcome = f"is now gz::sim::systems::DiffDrive, on {_bridge_drive(drive, wiring)}"
    wiring.report.converted(classic.element, outcome, classic.unread())
    remove(classic.element)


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
