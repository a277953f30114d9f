"""The kind `robot`, or `puppet`: any description, held at its commanded pose."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from simrig_bringup.installed import model_folders, shipped
from simrig_bringup.kinds.control import StandIns, add_mimics, own_controllers, stand_in, unpowered
from simrig_bringup.kinds.dance import dancer
from simrig_bringup.kinds.goals import GoalKeys, with_navigator
from simrig_bringup.kinds.hands import hands_of
from simrig_bringup.kinds.own_tf import with_own_tf
from simrig_bringup.kinds.wheels import Drivetrain
from simrig_bringup.nodes import Node
from simrig_bringup.parts import Body, Entry, Part, Site, Tools, Wait
from simrig_core.arguments import argument, as_given, one_of, optional, positive, user_path, words
from simrig_core.errors import InputError, unknown_choice
from simrig_core.names import in_namespace, is_topic_name, ros_name
from simrig_core.yaml_reader import Value
from simrig_description.control import Control, is_control_plugin
from simrig_description.grounding import lifted, mask_fixed_base
from simrig_description.model.kinematics import Joint
from simrig_description.model.shapes import lowest_point
from simrig_description.own_file import load_own_file, parse_xacro_args
from simrig_description.poses import Placing, read_placing
from simrig_description.report import Report
from simrig_description.robot import Robot
from simrig_puppet.body import KIND
from simrig_puppet.controllers.specs import Spec, specs_text
from simrig_puppet.model import held_models
from simrig_puppet.ratings import geared_to
from simrig_puppet.reach.skeleton import skeleton_of, write_skeleton


def _topic(value: Value) -> str:
    if not is_topic_name(value.text()):
        raise value.error(f"{value.name} must be a ROS topic's name, not {value.text()!r}")
    return value.text()


def _two_joints(value: Value) -> tuple[str, ...]:
    if len(names := words(value)) != 2:
        raise value.error(f"look_joints must be YAW,PITCH, not {','.join(names)!r}")
    return names


def _hands(value: Value) -> tuple[str, ...]:
    if not 1 <= len(names := words(value)) <= 2 or len(set(names)) < len(names):
        raise value.error(f"hands must be LEFT,RIGHT or one link, not {','.join(names)!r}")
    return names


def motor_patterns(value: Value) -> tuple[str, ...]:
    """Return the patterns of `motors`, of which true and false stand for all joints and none."""
    try:
        return ("*",) if value.switch() else ()
    except InputError:
        return words(value)


def _files(value: Value) -> tuple[Path, ...]:
    return tuple(map(user_path, value.content if isinstance(value.content, list) else [value]))


@dataclass(frozen=True)
class Keys(GoalKeys):
    """Its arguments."""

    model: Value = argument("roboy", as_given, "a URDF, xacro or SDF file, a folder, or a name")
    xacro_args: dict[str, str] | None = optional(
        parse_xacro_args, "a xacro file's arguments: 'name:=value name:=value'"
    )
    pose: Placing | None = optional(read_placing, "x,y or x,y,z or x,y,z,roll,pitch,yaw")
    dance: Value = argument(
        "false", as_given, "a shipped dance, a dance file, true (the one that fits) or false"
    )
    pose_topic: str | None = optional(_topic, "a further topic for the link poses")
    simulation_pose_topic: str | None = optional(_topic, "one with the simulation package's Pose")
    hold: bool = argument(
        "true", Value.switch, "false frees the base, and the robot's own drive", is_shared=True
    )
    passive_joints: tuple[str, ...] | None = optional(
        words, "joints not to hold, with commas between; * is a wildcard", is_shared=True
    )
    motors: tuple[str, ...] | None = optional(
        motor_patterns, "true, or the joints that motors move; * is a wildcard", is_shared=True
    )
    gripper: str | None = optional(Value.text, "the joint that the action gripper_cmd moves")
    controllers: tuple[Path, ...] | None = optional(_files, "ros2_control's YAML, to stand in for")
    pose_rate: float = argument(
        "60", positive, "joint states and link poses a simulated second", is_shared=True
    )
    tf: str = argument(
        "shared",
        one_of("shared", "own"),
        "shared, or own: plain frames on /NAMESPACE/tf",
        is_shared=True,
    )
    hip_id: int = argument(
        "4", Value.integer, "the DarkRoom tracker that places the robot", is_shared=True
    )
    look_joints: tuple[str, ...] = argument(
        "neck_3,neck_4", _two_joints, "yaw and pitch of the first-person view", is_shared=True
    )
    hands: tuple[str, ...] | None = optional(
        _hands, "the links that a headset's controllers move: LEFT,RIGHT, or one"
    )


def find_model(value: Value, *, prefer_shipped: bool = False) -> Path:
    """Return the user's file or folder that a value names, or else the shipped model."""
    ours = {path.name: path for path in shipped("models").iterdir()}
    if (path := user_path(value)).exists() and not (prefer_shipped and value.text() in ours):
        return path
    if found := ours.get(value.text().lower()):
        return found
    problem = unknown_choice("model", value.text(), ours).problem
    raise value.error(f"{problem}, or a file (there is no such file as {path})")


def is_match(pattern: str, robot: str, joint: str) -> bool:
    """Whether a pattern, `JOINT` or `ROBOT/JOINT`, names this joint."""
    whole = "/" in pattern and fnmatchcase(f"{robot}/{joint}", pattern)
    return whole or joint == pattern or fnmatchcase(joint, pattern)


def describe(entry: Entry, keys: Keys, site: Site) -> Part:
    """Return the robot, with its holding system and node, its dance and its sensors."""
    robot = copy.copy(entry.robot or _load(entry, keys))
    remarks = robot.report.for_run()
    start = keys.pose.pose(robot.pose.position[2], robot.pose.rpy) if keys.pose else robot.pose
    is_height_given = entry.is_placed or (keys.pose and keys.pose.z is not None)
    robot.pose = start if is_height_given else lifted(robot, start)
    if robot.pose != start:
        remarks += f"note: {robot.name} is lifted to z = {robot.pose.position[2]:.3f} m\n"
    joints = tuple(joint.name for joint in robot.movable_joints)
    report = Report()
    drivetrain = Drivetrain(robot, keys.hold, report)
    control = robot.control(report, keys.controllers or ())
    passive, motors, controllers = _share_out_joints(robot, keys, control, drivetrain, report)
    model, *hidden_models = held_models(
        robot,
        hold=keys.hold,
        passive_joints=passive,
        motors=motors,
        starts=control.initial_positions if control else {},
        rate=keys.pose_rate,
        gravity=site.world.findtext("gravity", "0 0 -9.8"),
    )
    if not (control and control.is_native):
        for plugin in list(filter(is_control_plugin, model.iterfind("plugin"))):
            model.remove(plugin)
    if robot.is_fixed_to_world:
        mask_fixed_base(robot, model)
    namespace = robot.namespace
    dance, dance_tools = dancer(keys.dance, robot, model)
    skeleton = site.folder / ros_name(robot.name) / "skeleton.json"
    write_skeleton(skeleton_of(robot, passive), skeleton)
    parameters = {
        "model": robot.name,
        "root_frame": robot.frame_prefix + robot.root_link,
        "dance_topic": next((node.parameters["command_topic"] for node in dance.nodes), ""),
        "skeleton": str(skeleton),
        "frame_prefix": robot.frame_prefix,
        "hip_id": keys.hip_id,
        "controllers": specs_text(controllers),
        "plain_names": entry.has_plain_names,
        "pose_topic": keys.pose_topic or "",
        "simulation_pose_topic": keys.simulation_pose_topic or "",
    }
    tools = _tools(robot, keys, passive) | dance_tools
    summary = "" if entry.kind == "puppet" else _summary(robot, passive, motors)
    part = Part(
        model=model,
        hidden_models=tuple(hidden_models),
        body=Body(robot.urdf(), namespace, tools, joints, repeats_joint_states=True),
        nodes=(
            Node("simrig_puppet", "puppet", parameters, namespace=namespace, side="sim"),
            *dance.nodes,
        ),
        waits=(
            Wait("service", in_namespace(namespace, "roboy/hold"), "sim"),
            Wait("message", in_namespace(namespace, "joint_states"), "sim"),
            *dance.waits,
        ),
        bridge=robot.bridge,
        cameras=robot.cameras,
        stock_systems=robot.systems,
        python_systems=(KIND, *dance.python_systems),
        reset_services=(in_namespace(namespace, "roboy/reset_world"),),
        claims=frozenset(("ROS", each.ros_topic) for each in robot.bridge if each.to_ros),
        geodetic_origin=robot.geodetic_origin,
        controls={"is_puppet": True, "skeleton": str(skeleton), "has_dance": bool(dance.nodes)},
        remarks=f"{remarks}{report}{summary}",
        ready_note=f"/{namespace}" if entry.name else robot.name,
    )
    part, vehicle = drivetrain.fit(part, passive, keys.pose_rate, site), drivetrain.vehicle()
    floor = robot.pose.position[2] + lowest_point(model, robot.pose.rotation) if vehicle else 0.0
    part = with_navigator(part, keys, site, vehicle, namespace, floor)
    return with_own_tf(part) if keys.tf == "own" else part


def _share_out_joints(
    robot: Robot, keys: Keys, control: Control | None, drivetrain: Drivetrain, report: Report
) -> tuple[set[str], set[str], list[Spec]]:
    """Return the passive joints, those on motors, and the controllers. Other joints are posed."""
    passive = _matching(robot, keys.passive_joints or ())
    passive.update(() if keys.hold else robot.driven_joints)
    stand_ins = StandIns()
    if control:
        add_mimics(robot, control)
        stand_ins = stand_in(robot, control, passive, drivetrain, report)
        passive |= stand_ins.left_alone
        if keys.motors is None and (stand_ins.joints or stand_ins.left_alone):
            passive |= unpowered(robot, control)
    passive |= drivetrain.own_joints() | (drivetrain.rolling_joints() - stand_ins.joints)
    wanted = stand_ins.joints if keys.motors is None else _matching(robot, keys.motors)
    movable = (joint.name for joint in robot.movable_joints)
    motors = geared_to(robot, wanted) - geared_to(robot, passive.intersection(movable))
    return passive, motors, [*own_controllers(robot, passive, keys.gripper), *stand_ins.specs]


def _matching(robot: Robot, patterns: Iterable[str]) -> set[str]:
    joints = (joint.name for joint in robot.movable_joints)
    return {name for name in joints if any(is_match(p, robot.name, name) for p in patterns)}


def _load(entry: Entry, keys: Keys) -> Robot:
    path = find_model(keys.model, prefer_shipped=entry.kind == "puppet")
    own = load_own_file(
        path, model_folders(), keys.xacro_args or {}, entry.namespace, name=entry.name
    )
    if own.world:
        raise keys.model.error(f"{path.name} is a world, not a robot; give it as `world`")
    return own.robots[0]


def _tools(robot: Robot, keys: Keys, passive: set[str]) -> Tools:
    def full(name: str) -> str:
        return in_namespace(robot.namespace, name)

    tools = Tools(
        joint_command_topic=full("joint_commands"),
        passive_joints=sorted(passive),
        reach_topic=full("reach"),
        hands=hands_of(
            robot.root_link,
            robot.joints,
            passive,
            named=keys.hands,
            gripper=keys.gripper,
            is_arm=robot.is_fixed_to_world,
        ),
    )
    if not robot.is_fixed_to_world:
        tools |= Tools(
            position_topic=full("roboy/middleware/Position"),
            force_topic=full("roboy/external_force"),
            hold_service=full("roboy/hold"),
            held_topic=full("roboy/held"),
            root_offset=robot.root_offset.position,
            root_rotation=robot.root_offset.rotation,
        )
    if set(keys.look_joints) <= {joint.name for joint in robot.movable_joints}:
        tools["look_joints"] = dict(zip(("yaw", "pitch"), keys.look_joints, strict=True))
    return tools


def _summary(robot: Robot, passive: Iterable[str], motors: Iterable[str]) -> str:
    """Return the robot's joints and sensor topics, for its user to read."""

    def motion(joint: Joint) -> str:
        if joint.name in passive:
            return "passive"
        if joint.mimic:
            return f"follows {joint.mimic.joint}"
        unit = "m" if joint.type == "prismatic" else "rad"
        limits = f"{joint.lower:.4g} to {joint.upper:.4g} {unit}"
        reach = "no limit" if joint.type == "continuous" else limits
        return f"{reach}, motor" if joint.name in motors else reach

    rows = [(joint.name, motion(joint)) for joint in robot.movable_joints]
    rows += [(stream.image_topic, "sensor_msgs/msg/Image") for stream in robot.cameras]
    rows += [(entry.ros_topic, entry.ros_type) for entry in robot.bridge]
    width = max((len(name) for name, _ in rows), default=0)
    count, commands = len(robot.movable_joints), in_namespace(robot.namespace, "joint_commands")
    lines = [f"{robot.name}: {count} joint{'s' * (count != 1)}, commanded on {commands}"]
    lines += [f"  {name:<{width}}  {text}" for name, text in rows]
    return "".join(f"{line}\n" for line in lines)
