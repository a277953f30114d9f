"""The puppet kind, which holds one robot at its commanded pose; and how to hold any robot."""

import re
from collections.abc import Collection, Mapping

from simrig_bringup.arguments import Argument
from simrig_bringup.installed import shipped, user_path
from simrig_bringup.plan import Plan, StartOdometry, in_namespace
from simrig_bringup.scenarios import camera, dance
from simrig_bringup.world import python_system
from simrig_core.errors import unknown_choice
from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element, add_element
from simrig_core.yaml_reader import Value
from simrig_description.robot import Robot, load_robot
from simrig_description.scenery import Scenery
from simrig_puppet.body import KIND

HOLDING_ARGUMENTS = (
    Argument("hold", "true", "hold the base; false lets the robot fall"),
    Argument("pose_rate", "60", "joint states and link poses a simulated second"),
    Argument("hip_id", "4", "the DarkRoom tracker that places the robot"),
    Argument("look_joints", "neck_3,neck_4", "the yaw and pitch joints of the first-person view"),
)
"""For every kind that calls `add_puppet`."""

ARGUMENTS = (
    Argument("model", "roboy", "a shipped model, or a model file or folder"),
    Argument("pose_topic", "", "a further topic for the link poses"),
    Argument("simulation_pose_topic", "", "one that has the simulation package's Pose"),
    *HOLDING_ARGUMENTS,
    *camera.ARGUMENTS,
    *dance.ARGUMENTS,
)
RVIZ_CONFIG = "roboy"

_FEELS_WEIGHT = ".//sensor[@type='imu' or @type='force_torque']"


def plan_scenario(plan: Plan) -> None:
    """Put the model in the world, held, with its cameras and dance."""
    wanted = plan.settings["model"]
    models = {path.name: path for path in shipped("models").iterdir()}
    path = models.get(wanted.text(), user_path(wanted))
    path = path if path.exists() else models.get(wanted.text().lower(), path)
    if not path.exists():
        raise unknown_choice("model", wanted.text(), [*models, "or a file"], wanted.place)
    robot = _resident_robot(plan) or load_robot(path, search_paths=plan.resource_paths)
    robot.report.show()
    topics = {key: _topic(plan.settings[key]) for key in ("pose_topic", "simulation_pose_topic")}
    add_puppet(plan, robot, hold=plan.settings["hold"].switch(), pose_topics=topics)
    camera.apply_camera_arguments(plan)
    dance.add_dance(plan, [joint for joint in robot.movable_joints if not joint.mimic])


def _topic(value: Value) -> str:
    if value.is_null:
        return ""
    if not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", value.text(), re.ASCII):
        raise value.error(f"{value.name} must be a ROS topic's name, not {value.text()!r}")
    return value.text()


def _resident_robot(plan: Plan) -> Robot | None:
    """Take the puppet of a Classic world, which stands in for the scenario's own model."""
    wanted = plan.settings["model"]
    for resident in plan.world.residents:
        if resident.name == wanted.text() or (wanted.place.line and not resident.is_stand_in):
            plan.world.residents.remove(resident)
            return resident.robot()
    return None


def add_puppet(
    plan: Plan,
    robot: Robot,
    *,
    hold: bool,
    passive_joints: Collection[str] = (),
    pose_topics: Mapping[str, str] | None = None,
    **viewer_hints: object,
) -> None:
    """Put a robot in the world, with its holding system and node, TF, cameras and sensors."""

    def full(name: str) -> str:
        return in_namespace(robot.namespace, name)

    model = robot.model()
    model.set("canonical_link", robot.root_link)
    model.append(_holding_plugin(plan, robot, model, hold, passive_joints))
    plan.world.add_model(model)
    plan.expect_system(KIND, robot.name)
    parameters = {
        "model": robot.name,
        "root_frame": robot.frame_prefix + robot.root_link,
        "hip_id": plan.settings["hip_id"].integer(),
        **(pose_topics or {}),
    }
    plan.add_node("simrig_puppet", "puppet", parameters, namespace=robot.namespace, side="sim")
    plan.wait_for("service", full("roboy/hold"), side="sim")
    plan.wait_for("message", full("joint_states"), side="sim")
    plan.reset_services.append(full("roboy/reset_world"))

    hints: dict[str, object] = {"joint_command_topic": full("joint_commands"), **viewer_hints}
    if not robot.is_fixed_to_world:
        hints |= {
            "position_topic": full("roboy/middleware/Position"),
            "force_topic": full("roboy/external_force"),
            "hold_service": full("roboy/hold"),
            "held_topic": full("roboy/held"),
            "root_offset": robot.root_offset.position,
            "root_rotation": robot.root_offset.rotation,
        }
    if look_joints := _look_joints(plan, robot):
        hints["look_joints"] = look_joints
    plan.add_robot(
        robot.name,
        robot.urdf(),
        namespace=robot.namespace,
        frame_prefix=robot.frame_prefix,
        **hints,
    )
    connect_sensors(plan, robot)


def connect_sensors(plan: Plan, owner: Robot | Scenery) -> None:
    """Relay the cameras of a robot or of a world's scenery, and bridge the other sensors."""
    plan.bridge += owner.bridge
    for entry in owner.bridge:
        for drive in plan.world.element.iterfind("model/plugin[frame_id][child_frame_id]"):
            if drive.findtext("odom_topic") == entry.gz_topic:
                frames = drive.findtext("frame_id", ""), drive.findtext("child_frame_id", "")
                plan.odometry.append(StartOdometry(entry.ros_topic, *frames, Transform()))
    for system in owner.systems:
        plan.world.require_system(system)
    for stream in owner.cameras:
        camera.add_camera(
            plan,
            stream.name,
            gz_topic=stream.gz_image_topic,
            gz_info_topic=stream.gz_info_topic,
            image_topic=stream.image_topic,
            info_topic=stream.info_topic,
            frame=stream.frame,
            max_rate=stream.max_rate,
            baseline=stream.baseline,
        )


def _holding_plugin(
    plan: Plan, robot: Robot, model: Element, hold: bool, passive_joints: Collection[str]
) -> Element:
    """Return the plugin of simrig_puppet's system. May take the world's weld out of `model`."""
    plugin = python_system("simrig_puppet.system")
    add_element(plugin, "rate", plan.settings["pose_rate"].number(above=0))
    add_element(plugin, "hold", hold)
    add_element(plugin, "root_pose", (*robot.root_offset.position, *robot.root_offset.rpy))
    add_element(plugin, "gravity", plan.world.element.findtext("gravity", "0 0 -9.8"))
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
    return plugin


def _look_joints(plan: Plan, robot: Robot) -> dict[str, str] | None:
    value = plan.settings["look_joints"]
    if value.is_null:
        return None
    names = [name.strip() for name in value.text().split(",")]
    if len(names) != 2:
        raise value.error(f"look_joints must be YAW,PITCH, not {value.text()!r}")
    has_both = set(names) <= {joint.name for joint in robot.movable_joints}
    return {"yaw": names[0], "pitch": names[1]} if has_both else None
