"""Each scenario runs from its install tree, and all that its RViz config names is live."""

import pytest
import yaml
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from simrig_bringup.installed import find_file, shipped
from simrig_bringup.scenario import load_scenario
from simrig_core.waiting import wait_until
from simrig_core.xml_reader import parse_xml
from simrig_gazebo.bridge.rules import ros_class
from simrig_ros import qos
from simrig_tests.maps import write_warehouse
from simrig_tests.run import Run
from simrig_tests.tf import TfTree

ARGUMENTS = {"robot": {"model": shipped("models/roboy")}}
TAKE_NO_GOALS = ("arm", "robot")
"""They share their configs with the runs of users whose robots do."""
FRAME_KEYS = ("Fixed Frame", "Target Frame", "Reference Frame")


def mappings(value):
    """Yield every mapping in a document."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from mappings(item)


def first_message(ros, topic):
    """Return a message, received with the QoS that the config asks for."""
    name = topic["Value"]
    found = wait_until(
        lambda: ros.node.get_publishers_info_by_topic(name), f"a publisher of {name}"
    )
    is_latched = topic.get("Durability Policy") == "Transient Local"
    durability = DurabilityPolicy.TRANSIENT_LOCAL if is_latched else DurabilityPolicy.VOLATILE
    profile = QoSProfile(depth=1, durability=durability)
    with ros.listen(name, ros_class(found[0].topic_type), profile) as listener:
        return listener.latest()


def frames_in(message):
    stamped = [
        part for part in (message, *getattr(message, "markers", ())) if hasattr(part, "header")
    ]
    return {part.header.frame_id for part in stamped if getattr(part, "action", 0) == 0}


@pytest.mark.parametrize("name", sorted(p.stem for p in shipped("config/scenarios").iterdir()))
def test_every_topic_and_frame_is_live(name, tmp_path):
    file = find_file(load_scenario(name).rviz_config, "config/rviz", ".rviz")
    manager = yaml.safe_load(file.read_text())["Visualization Manager"]
    frames = {m[key] for m in mappings(manager) for key in FRAME_KEYS if key in m} - {
        "<Fixed Frame>"
    }
    displays = list(mappings(manager["Displays"]))
    topics = [display["Topic"] for display in displays if "Topic" in display]
    if name in TAKE_NO_GOALS:
        topics = [topic for topic in topics if topic["Value"] != "/goal/plan"]
    robots = [display for display in displays if "Description Topic" in display]
    # Where a file lists its robots, the scene shows them.
    listed = [entry.name for entry in load_scenario(name).cast.robots]
    assert robots or listed
    arguments = ARGUMENTS.get(name, {})
    if listed:
        arguments = {"world": "harbour", "map": write_warehouse(tmp_path, 20, 20)[0]}
    assert any(topic["Value"] == "/scene" for topic in topics)

    with Run(name, env={"SIMRIG_ROOT": "/nonexistent"}, **arguments) as run:
        for topic in topics:
            frames |= frames_in(first_message(run.ros, topic))
        assert set(listed) <= {frame.partition("/")[0] for frame in frames}
        for robot in robots:
            urdf = run.ros.listen(robot["Description Topic"]["Value"], String, qos.LATCHED).latest()
            prefix = f"{robot['TF Prefix']}/" if robot.get("TF Prefix") else ""
            frames |= {
                prefix + link.get("name") for link in parse_xml(urdf.data, "urdf").iterfind("link")
            }
        # Loose objects are in TF while the scene has a listener, as it has in RViz.
        with run.ros.listen("/scene", MarkerArray, qos.LATCHED), TfTree(run.ros) as tf:
            for frame in frames:
                tf.world_pose(frame)
