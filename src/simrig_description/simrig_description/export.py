"""A converted model or world as files that need no part of simrig."""

from collections.abc import Iterator

from lxml import etree

from simrig_core.names import in_namespace
from simrig_core.output_folder import Signs
from simrig_core.xml_reader import Element, add_element, xml_text
from simrig_description.bridge_config import BridgeEntry, bridge_config_text
from simrig_description.classic.rays import tell_robots_apart
from simrig_description.grounding import lifted
from simrig_description.model.wiring import Camera, entry_to_ros
from simrig_description.own_file import OwnFile
from simrig_description.reading.documents import SDF_VERSION
from simrig_description.robot import Robot
from simrig_description.scenery import Scenery
from simrig_description.systems import stock_system
from simrig_description.world_draft import World
from simrig_description.worlds import LoadedWorld

REPORT = "import-report.txt"

_XML = rb'<\?xml version="1.0"\?>\n'
SIGNS: Signs = {
    REPORT: rb"note: |warning: |\Z",
    "world.sdf": _XML + rb'<sdf [^>]*version="1.11">\n  <world ',
    "model.sdf": _XML + rb'<sdf [^>]*version="1.11">\n  <model [^>]*canonical_link=',
    "model.config": _XML + rb'<model>\n  <name>[^<]*</name>\n  <sdf version="1.11">model.sdf<',
    "*.urdf": _XML + rb"<robot [^>]*>\n  <link ",
    "bridge.yaml": rb"- ros_topic_name: /clock\n",
}


def exported_files(loaded: OwnFile, source: LoadedWorld) -> dict[str, str]:
    """Return the texts by file name. `source` is the file's world, or one for its model."""
    robots = loaded.robots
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
    tell_robots_apart(world.element)
    return files | {
        "world.sdf": xml_text(world.root),
        "bridge.yaml": bridge_config_text(entry.for_stock_bridge() for entry in entries),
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
    if topic := camera.depth_info_topic:
        kinds = ("sensor_msgs/CameraInfo", "CameraInfo")
        yield entry_to_ros(topic, camera.gz_info_topic, *kinds, camera.frame)
