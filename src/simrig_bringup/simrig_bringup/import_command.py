"""`simrig import`: a converted model or world as files, for people's own launch files."""

import argparse
import shlex
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from simrig_bringup.installed import shipped
from simrig_bringup.own_file import OwnFile, load_own_file, parse_xacro_args
from simrig_bringup.world import World
from simrig_core.errors import InputError, Place
from simrig_core.names import in_namespace
from simrig_core.output_folder import Signs, write_output
from simrig_core.xml_reader import Element, add_element, xml_text
from simrig_core.yaml_reader import Value
from simrig_description import Camera, Robot
from simrig_description.bridge_config import BridgeEntry, bridge_config_text
from simrig_description.grounding import lifted
from simrig_description.model.wiring import entry_to_ros
from simrig_description.reading.documents import SDF_VERSION
from simrig_description.scenery import Scenery
from simrig_description.systems import stock_system
from simrig_description.worlds import load_world

REPORT = "import-report.txt"

_XML = rb'<\?xml version="1.0"\?>\n'
_SIGNS: Signs = {
    REPORT: rb"note: |warning: |\Z",
    "world.sdf": _XML + rb'<sdf [^>]*version="1.11">\n  <world ',
    "model.sdf": _XML + rb'<sdf [^>]*version="1.11">\n  <model [^>]*canonical_link=',
    "model.config": _XML + rb'<model>\n  <name>[^<]*</name>\n  <sdf version="1.11">model.sdf<',
    "*.urdf": _XML + rb"<robot [^>]*>\n  <link ",
    "bridge.yaml": rb"- ros_topic_name: /clock\n",
}


def main(argv: list[str]) -> int:
    """Convert a file, and write the results into a folder: all of them, or none."""
    parser = argparse.ArgumentParser(
        prog="simrig import",
        description="Convert a model or world for Gazebo Harmonic, with its bridge config.",
    )
    parser.add_argument("file", type=Path, help="URDF, xacro, SDF or world file, or model folder")
    parser.add_argument("xacro_args", nargs="*", metavar="name:=value", help="xacro arguments")
    parser.add_argument("--out-dir", type=Path, required=True, help="folder for the results")
    options = parser.parse_intermixed_args(argv)
    if options.file.resolve().is_relative_to(options.out_dir.resolve()):
        raise InputError("this folder holds the input; choose another", Place(options.out_dir))
    words = Value(shlex.join(options.xacro_args), Place("arguments"), "xacro arguments")
    files = _files(load_own_file(options.file, parse_xacro_args(words)))
    write_output(options.out_dir, {name: text.encode() for name, text in files.items()}, _SIGNS)
    print("\n".join(str(options.out_dir / name) for name in files))
    return 0


def _files(loaded: OwnFile) -> dict[str, str]:
    robots = loaded.robots
    source = loaded.world or load_world(shipped("worlds/empty.world"), [shipped("models")])
    source.report.show()
    world = World(source.root)
    reports = [*([loaded.world.report] if loaded.world else []), *(r.report for r in robots)]
    files: dict[str, str] = {}
    if not loaded.world:
        root = etree.Element("sdf", version=SDF_VERSION)
        root.append(_model(robots[0]))
        files |= {"model.sdf": xml_text(root), "model.config": _model_config(robots[0])}
        robots[0].pose = lifted(robots[0], robots[0].pose)
    entries = [entry_to_ros("/clock", "/clock", "rosgraph_msgs/Clock", "Clock")]
    for robot in robots:
        robot.report.show()
        world.add_model(_model(robot))
        files[f"{robot.name}.urdf"] = robot.urdf()
        if robot.movable_joints:
            topic = in_namespace(robot.namespace, "joint_states")
            entries.append(entry_to_ros(topic, topic, "sensor_msgs/JointState", "Model"))
        if robot.geodetic_origin:
            world.require_geodetic_origin(robot.geodetic_origin)
    parts: list[Robot | Scenery] = [*robots, source.scenery]
    for part in parts:
        entries += [*part.bridge, *(e for camera in part.cameras for e in _camera_entries(camera))]
        for system in part.systems:
            world.require_system(system)
            if system == "NavSat":
                world.require_geodetic_origin()
    return files | {
        "world.sdf": xml_text(world.root),
        "bridge.yaml": bridge_config_text(entries),
        REPORT: "".join(map(str, reports)),
    }


def _model(robot: Robot) -> Element:
    """Return the robot's model, with a plugin that publishes its joints' positions."""
    model = robot.model(keep_mimics=True)
    if robot.movable_joints:
        plugin = stock_system("JointStatePublisher")
        add_element(plugin, "topic", in_namespace(robot.namespace, "joint_states"))
        for joint in robot.movable_joints:
            add_element(plugin, "joint_name", joint.name)
        model.append(plugin)
    return model


def _model_config(robot: Robot) -> str:
    config = etree.Element("model")
    add_element(config, "name", robot.name)
    add_element(config, "sdf", "model.sdf", version=SDF_VERSION)
    return xml_text(config)


def _camera_entries(camera: Camera) -> Iterator[BridgeEntry]:
    yield entry_to_ros(camera.image_topic, camera.gz_image_topic, "sensor_msgs/Image", "Image")
    yield entry_to_ros(
        camera.info_topic, camera.gz_info_topic, "sensor_msgs/CameraInfo", "CameraInfo"
    )
