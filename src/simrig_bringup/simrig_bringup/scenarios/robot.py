"""The robot kind: a user's own model or world, in any format."""

import re
import sys
from fnmatch import fnmatchcase

from simrig_bringup.arguments import Argument
from simrig_bringup.grounding import pass_base_through_scenery, stand_on_ground
from simrig_bringup.installed import shipped, user_path
from simrig_bringup.own_file import load_own_file, parse_xacro_args
from simrig_bringup.plan import Plan, in_namespace
from simrig_bringup.scenarios import camera
from simrig_bringup.scenarios.puppet import HOLDING_ARGUMENTS, add_puppet
from simrig_bringup.world import World
from simrig_core.errors import UnusedArgumentError, unknown_choice
from simrig_core.transforms import Transform
from simrig_core.values import parse_angle, parse_number
from simrig_core.yaml_reader import Value
from simrig_description import Joint, Robot

ARGUMENTS = (
    Argument("model", "roboy", "a URDF, xacro, SDF or world file, or a model folder"),
    Argument("xacro_args", "", "a xacro file's arguments: 'name:=value name:=value'"),
    Argument("passive_joints", "", "joints not to hold, with commas between; * is a wildcard"),
    Argument("pose", "", "where the model stands: x,y,z or x,y,z,roll,pitch,yaw"),
    Argument("namespace", "", "goes before the robot's topics and frames"),
    Argument("robots", "", "a world's models to run as robots (default: all that look like one)"),
    *HOLDING_ARGUMENTS,
    *camera.ARGUMENTS,
)
RVIZ_CONFIG = "robot"

_NAMESPACE = re.compile(r"(/?[A-Za-z](_?[A-Za-z0-9])*(/[A-Za-z](_?[A-Za-z0-9])*)*/?)?")


def plan_scenario(plan: Plan) -> None:
    """Hold each robot of the file, and connect its joints and sensors to ROS."""
    settings = plan.settings
    path = user_path(settings["model"])
    if not path.exists() and (ours := shipped("models", settings["model"].text().lower())).exists():
        path = ours
    namespace = "" if settings["namespace"].is_null else settings["namespace"].text()
    if not _NAMESPACE.fullmatch(namespace):
        problem = f"namespace must be words of letters, digits and _, not {namespace!r}"
        raise settings["namespace"].error(problem)
    xacro_args = parse_xacro_args(settings["xacro_args"])
    try:
        robots, world = load_own_file(
            path, xacro_args, namespace.strip("/"), _words(settings["robots"])
        )
    except UnusedArgumentError as error:
        if error.name in settings:
            raise
        # `simrig up` hands the file every argument that it does not know, slips included.
        valid = {*settings, *error.valid}
        raise unknown_choice("argument", error.name, valid, settings["xacro_args"].place) from None
    if world:
        for name in ("world", "pose"):
            if not settings[name].is_null and settings[name].place.line is None:
                raise settings[name].error(f"{name}:= is for a model, and {path.name} is a world")
        plan.world = World.loaded(world)
    elif settings["pose"].is_null:
        stand_on_ground(robots[0])
    else:
        robots[0].pose = _pose(settings["pose"])

    hold = settings["hold"].switch()
    for robot, passive in zip(
        robots, _passive_joints(settings["passive_joints"], robots), strict=True
    ):
        robot.report.show()
        passive += [] if hold else robot.driven_joints
        add_puppet(plan, robot, hold=hold, passive_joints=passive)
        if robot.is_fixed_to_world:
            pass_base_through_scenery(robot, plan.world.element)
        if robot.geodetic_origin:
            plan.world.require_geodetic_origin(robot.geodetic_origin)
        print(_summary(robot, passive), file=sys.stderr, flush=True)
    plan.ready_notes += [robot.name for robot in robots]
    camera.apply_camera_arguments(plan)


def _words(value: Value) -> list[str]:
    text = "" if value.is_null else value.text().strip("[] ")
    words = (word.strip(" '\"") for word in text.split(","))
    return [word for word in words if word]


def _pose(value: Value) -> Transform:
    words = value.numerals()
    if len(words) not in (3, 6):
        raise value.error(f"pose must be x,y,z or x,y,z,roll,pitch,yaw, not {value.text()!r}")
    xyz = [parse_number(word, "each value of pose", value.place) for word in words[:3]]
    rpy = [parse_angle(word, "each angle of pose", value.place) for word in words[3:]]
    return Transform.from_xyz_rpy(xyz, rpy or (0, 0, 0))


def _passive_joints(value: Value, robots: list[Robot]) -> list[list[str]]:
    """Return each robot's joints that match `JOINT` or `ROBOT/JOINT`."""
    passive: list[list[str]] = [[] for _ in robots]
    joints = [(i, joint.name) for i, robot in enumerate(robots) for joint in robot.movable_joints]
    for pattern in _words(value):
        matches = [
            (index, name)
            for index, name in joints
            if name == pattern
            or fnmatchcase(name, pattern)
            or ("/" in pattern and fnmatchcase(f"{robots[index].name}/{name}", pattern))
        ]
        if not matches:
            raise unknown_choice("passive joint", pattern, {n for _, n in joints}, value.place)
        for index, name in matches:
            passive[index].append(name)
    return passive


def _summary(robot: Robot, passive: list[str]) -> str:
    """Return the robot's joints and sensor topics, for its user to read."""

    def motion(joint: Joint) -> str:
        if joint.name in passive:
            return "passive"
        if joint.mimic:
            return f"follows {joint.mimic.joint}"
        unit = "m" if joint.type == "prismatic" else "rad"
        return (
            "no limit"
            if joint.type == "continuous"
            else f"{joint.lower:.4g} to {joint.upper:.4g} {unit}"
        )

    rows = [(joint.name, motion(joint)) for joint in robot.movable_joints]
    rows += [(stream.image_topic, "sensor_msgs/msg/Image") for stream in robot.cameras]
    rows += [(entry.ros_topic, entry.ros_type) for entry in robot.bridge]
    width = max((len(name) for name, _ in rows), default=0)
    count, commands = len(robot.movable_joints), in_namespace(robot.namespace, "joint_commands")
    title = f"{robot.name}: {count} joint{'s' * (count != 1)}, commanded on {commands}"
    return "\n".join([title, *(f"  {name:<{width}}  {text}" for name, text in rows)])
