"""Adds to a bag what a viewer needs and the bag may lack: a robot, a scene and a whole TF tree."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from builtin_interfaces.msg import Time
from rclpy.serialization import deserialize_message, serialize_message
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from simrig_core.arguments import as_given, optional, user_path
from simrig_core.errors import InputError, Place
from simrig_core.names import is_topic_name
from simrig_core.transforms import Transform
from simrig_core.xml_reader import parse_xml
from simrig_core.yaml_reader import Value
from simrig_description import load_robot
from simrig_description.model.kinematics import urdf_tree
from simrig_description.own_file import parse_xacro_args
from simrig_gazebo.joint_frames import frame_name
from simrig_record import names
from simrig_record.reading.bag import Bag
from simrig_record.reading.blocks import Topic
from simrig_record.reading.frames import edges_of, top_above
from simrig_record.reading.meshes import unpack
from simrig_record.reading.offer import foreign_offer, recorded_offer
from simrig_record.reading.show import Posing, Show
from simrig_record.reading.urdf_scene import urdf_scene
from simrig_ros.conversions import to_tf
from simrig_ros.interfaces import find_type

_SAMPLED_BLOCKS = 24


@dataclass(frozen=True)
class ModelOptions:
    """The description of the robot in a bag that simrig did not record."""

    model: Path | None = optional(
        user_path, "its URDF, xacro or SDF (default: the bag's own)", aliases=("description",)
    )
    xacro_args: Value | None = optional(as_given, "for that file, as 'name:=value ...'")


def stage(path: Path, options: ModelOptions, folder: Path) -> Show:
    """Open a bag for showing. Its meshes are written into the folder. Raises InputError."""
    bag = Bag(path)
    show = Show(bag, _playable(bag), unpack(bag, folder))
    floor_robot = None
    if names.SCENARIO_TOPIC in show.topics:
        if options.model:
            raise InputError("it has its own robots, so leave model:= out", Place(path))
        show.offer = _recorded_offer(bag)
    else:
        floor_robot = _add_robot(show, options)
    parents = _join_frames(show)
    if floor_robot:
        _add_scene(show, *floor_robot, parents)
    return show


def _playable(bag: Bag) -> dict[str, Topic]:
    topics = {}
    for name, topic in bag.topics.items():
        if not names.is_hidden(name) and name != names.PAUSED_TOPIC:
            try:
                find_type(topic.type, "msg")
                if not is_topic_name(name):
                    raise InputError("ROS 2 allows no such name")
                topics[name] = topic
            except InputError as error:
                bag.remarks.append(f"{name} is not played: {error}")
    if not topics:
        raise InputError("; ".join(["none of it can be played", *bag.remarks]), Place(bag.path))
    return topics


def _first_text(bag: Bag, topic: str) -> str:
    first = next(bag.forwards([topic]), None) if topic in bag.topics else None
    is_text = first and bag.topics[topic].type == names.STRING
    return str(deserialize_message(first.data, String).data) if first and is_text else ""


def _recorded_offer(bag: Bag) -> dict[str, Any]:
    try:
        return recorded_offer(json.loads(_first_text(bag, names.SCENARIO_TOPIC)), bag)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"its {names.SCENARIO_TOPIC} is damaged", Place(bag.path)) from None


def _add_robot(show: Show, options: ModelOptions) -> tuple[str, Path, float] | None:
    """Return its URDF, the file beside its meshes, and its lowest point's height in its root."""
    bag = show.bag
    own = [name for name in bag.topics if name.endswith("/robot_description")]
    topic = min(own, key=len, default="/robot_description")
    urdf, lowest = _first_text(bag, topic), 0.0
    if options.model:
        arguments = parse_xacro_args(options.xacro_args) if options.xacro_args else None
        robot = load_robot(options.model, xacro_args=arguments)
        urdf, lowest = robot.urdf(), robot.lowest_point() - robot.root_offset.position[2]
        # The rest of the report is about simulating it.
        lines = (line.partition(" ")[2] for line in str(robot.report).splitlines())
        bag.remarks += (line for line in lines if "cannot find" in line)
    if not urdf:
        bag.remarks.append("the bag has no robot_description; to see the robot, give model:=FILE")
        show.offer = foreign_offer(bag, None, topic)
        show.fix("/scene", names.MARKERS, _scene(show, "<robot/>", bag.path, 0.0))
        return None
    show.offer = foreign_offer(bag, parse_xml(urdf, topic).get("name") or "robot", topic)
    show.fix(topic, names.STRING, serialize_message(String(data=urdf)))
    return urdf, options.model or bag.path.absolute(), lowest


def _add_scene(show: Show, urdf: str, file: Path, lowest: float, parents: dict[str, str]) -> None:
    robot = show.offer["robots"][0]
    root, _ = urdf_tree(parse_xml(urdf, robot["description_topic"]))
    # Odometry's frame lies on the floor, or at the height of the root link.
    robot["is_mobile"] = parents.get(root, names.WORLD_FRAME) != names.WORLD_FRAME
    is_lifted = robot["is_mobile"] and parents[root].endswith("footprint")
    show.fix("/scene", names.MARKERS, _scene(show, urdf, file, 0.0 if is_lifted else lowest))


def _scene(show: Show, urdf: str, file: Path, floor: float) -> bytes:
    name = "".join(robot["name"] for robot in show.offer["robots"])
    scene = urdf_scene(parse_xml(urdf, "the URDF"), name, floor, file, show.bag.remarks.append)
    return bytes(serialize_message(scene))


def _join_frames(show: Show) -> dict[str, str]:
    """Give each static topic one message, and join every robot's links to the world.

    Return the parent of each frame on `/tf`.
    """
    bag = show.bag
    trees = [name for name, topic in show.topics.items() if topic.type == names.TF]
    static: dict[str, dict[str, Any]] = {"/tf_static": {}}
    for entry in bag.forwards([name for name in trees if name.endswith("/tf_static")]):
        if edges_of(entry.data):
            edges = deserialize_message(entry.data, TFMessage).transforms
            static.setdefault(entry.topic, {}).update({e.child_frame_id: e for e in edges})
    welds = static["/tf_static"]
    parents = {child.lstrip("/"): edge.header.frame_id.lstrip("/") for child, edge in welds.items()}
    for entry in bag.samples({"/tf"} & {*trees}, _SAMPLED_BLOCKS):
        parents |= edges_of(entry.data)

    def weld(parent: str, child: str, pose: Transform) -> None:
        parents[child], welds[child] = parent, to_tf(parent, child, pose, Time())

    for robot in (each for each in show.offer["robots"] if "tf_topics" not in each):
        topic, prefix = robot["description_topic"], robot["frame_prefix"]
        urdf = show.fixed_text(topic) or _first_text(bag, topic)
        if not urdf:
            continue
        root, joints = urdf_tree(parse_xml(urdf, topic))
        lacking = [joint for joint in joints if frame_name(joint.child, prefix) not in parents]
        # A bag may have the robot's frames the other way up, from a base_footprint below it.
        lacking = [joint for joint in lacking if not _is_above(joint.child, root, parents)]
        if robot["joint_states_topic"] in show.topics:
            posed = [joint for joint in lacking if joint.is_movable]
            lacking = [joint for joint in lacking if not joint.is_movable]
            if posed:
                show.pose(robot["joint_states_topic"], Posing(posed, prefix))
        for joint in lacking:
            frames = (frame_name(link, prefix) for link in (joint.parent, joint.child))
            weld(next(frames), next(frames), joint.parent_from_child())
        if (top := top_above(frame_name(root, prefix), parents)) != names.WORLD_FRAME:
            weld(names.WORLD_FRAME, top, Transform())
    for topic, edges in static.items():
        show.fix(topic, names.TF, serialize_message(TFMessage(transforms=[*edges.values()])))
    return parents


def _is_above(frame: str, below: str, parents: dict[str, str]) -> bool:
    return top_above(below, parents) == frame
