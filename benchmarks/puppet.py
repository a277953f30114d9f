"""Roboy, held and on motors, beside stock Gazebo: real-time factor and command latency."""

import json
import queue
import random
import re
import statistics
import sys
import tempfile
import time
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from roboy_communication_middleware.msg import JointCommand
from sensor_msgs.msg import JointState

from simrig_bringup.installed import find_program, shipped
from simrig_core.xml_reader import add_element, read_xml, xml_text
from simrig_dance.dance_file import read_dance
from simrig_description.robot import load_robot
from simrig_gazebo.install import GZ_SIM
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_tests.benchmark import compare, real_time_factor
from simrig_tests.nodes import node_program, private_graph
from simrig_tests.puppet import JOINT_COMMAND, positions_of
from simrig_tests.run import Program, Run, sim_time

ROUNDS = 5
STEP_MS = 1.0
DANCE = shipped("config/dances/roboy.yaml")
BRIDGE = """
- {topic_name: /clock, direction: GZ_TO_ROS,
   ros_type_name: rosgraph_msgs/msg/Clock, gz_type_name: gz.msgs.Clock}
- {topic_name: /joint_states, direction: GZ_TO_ROS,
   ros_type_name: sensor_msgs/msg/JointState, gz_type_name: gz.msgs.Model}
- {topic_name: /model/roboy/pose, direction: GZ_TO_ROS,
   ros_type_name: geometry_msgs/msg/PoseArray, gz_type_name: gz.msgs.Pose_V}
"""


def write_stock(world_file: Path, folder: Path, danced: list[str]) -> None:
    """Write a run's world with Roboy welded in place, and controlled by stock systems."""
    robot, root = load_robot(shipped("models/roboy")), read_xml(world_file)
    for plugin in root.xpath("//plugin[contains(@name, 'PythonSystemLoader')]"):
        plugin.getparent().remove(plugin)
    for ballast in root.xpath("//model[contains(@name, 'ballast')]"):
        ballast.getparent().remove(ballast)
    model = root.find("world/model[@name='roboy']")
    weld = add_element(model, "joint", name="weld", type="fixed")
    add_element(weld, "parent", "world")
    add_element(weld, "child", robot.root_link)

    def add_system(name: str, **settings: object) -> None:
        file = f"gz-sim{re.sub('(?=[A-Z])', '-', name).lower()}-system"
        plugin = add_element(model, "plugin", filename=file, name=f"gz::sim::systems::{name}")
        for key, value in settings.items():
            add_element(plugin, key, value)

    for joint in robot.movable_joints:
        feed = {"use_actuator_msg": True, "topic": "/actuators"} if joint.name in danced else {}
        feed |= {"actuator_number": danced.index(joint.name)} if feed else {}
        add_system("JointPositionController", joint_name=joint.name, p_gain=20, d_gain=0.01, **feed)
    add_system("JointStatePublisher", topic="/joint_states")
    add_system("PosePublisher", use_pose_vector_msg=True, update_frequency=60)
    (folder / "world.sdf").write_text(xml_text(root))
    (folder / "bridge.yaml").write_text(BRIDGE)
    parameters = {"/**": {"ros__parameters": {"robot_description": robot.urdf()}}}
    (folder / "robot.yaml").write_text(json.dumps(parameters))


def wait_for_the_wave(ros: Client) -> None:
    """Return when the dance has raised Roboy's right arm, which shows that it is followed."""
    with ros.listen("/joint_states", JointState) as states:
        states.latest(lambda state: positions_of(state)["shoulder_side_right"] > 1.5)


def speeds(folder: Path, *, is_dancing: bool) -> tuple[float, float]:
    """Return the real-time factors, ours and stock, with no speed limit and no camera."""
    arguments = {"motors": True, "dance": DANCE} if is_dancing else {}
    with Run("roboy", camera=False, real_time_factor=0, **arguments) as run:
        if is_dancing:
            wait_for_the_wave(run.ros)
        ours = real_time_factor(run, 6.0)
        danced = list(read_dance(DANCE).tracks) if is_dancing else []
        write_stock(run.folder / "world.sdf", folder, danced)
        paths = {k: v for k, v in run.host_of("world").environ().items() if k.endswith("_PATH")}
    publisher = find_program("simrig_gazebo", "state_publisher")
    feeder = (sys.executable, "-P", "-m", "simrig_tests.dance_feeder", DANCE)
    with (
        private_graph() as (ros, env),
        Program(*GZ_SIM, "-sr", folder / "world.sdf", env=env | paths) as gazebo,
        node_program("simrig_gazebo", "topic_bridge", env, config_file=folder / "bridge.yaml"),
        Program(publisher, "--ros-args", "--params-file", folder / "robot.yaml", env=env),
        Program(*feeder, env=env) if is_dancing else nullcontext() as feeding,
    ):
        with ros.listen("/joint_states", JointState) as states:
            states.latest()
        if is_dancing:
            wait_for_the_wave(ros)
        stock = real_time_factor(SimpleNamespace(sim_time=partial(sim_time, ros)), 6.0)
        for program in filter(None, (gazebo, feeding)):
            program.process.kill()
    return ours, stock


def latency_ms() -> float:
    """Return the median time from publishing a command to hearing it on /joint_states."""
    heard: queue.SimpleQueue[tuple[float, float]] = queue.SimpleQueue()
    chance, delays = random.Random(1), []

    def hear(state: JointState) -> None:
        heard.put((time.perf_counter(), positions_of(state)["neck_3"]))

    with Run("roboy", camera=False) as run:
        run.ros.node.create_subscription(JointState, "/joint_states", hear, qos.STREAM)
        for number in range(1, 301):
            # A random gap, so that commands fall anywhere in a step and between two reports.
            time.sleep(chance.uniform(0.01, 0.03))
            command = JointCommand(link_name=["neck_3"], angle=[number / 100])
            sent_at, angle = time.perf_counter(), 0.0
            run.ros.publish(JOINT_COMMAND, command)
            while abs(angle - number / 100) > 1e-4:
                heard_at, angle = heard.get(timeout=30)
            delays.append(1000 * (heard_at - sent_at))
    return statistics.median(delays)


def main() -> int:
    """Alternate each figure with its baseline, and compare their medians."""
    with tempfile.TemporaryDirectory() as folder:
        held, danced = (
            [speeds(Path(folder), is_dancing=is_dancing) for _ in range(ROUNDS)]
            for is_dancing in (False, True)
        )
    held, danced = (map(statistics.median, zip(*pairs, strict=True)) for pairs in (held, danced))
    results = [
        compare("held, against stock controllers", *held, "times real time", at_least=0.9),
        compare("dancing on motors, against those", *danced, "times real time", at_least=0.8),
        compare("command to /joint_states, against a step", latency_ms(), STEP_MS, "ms", at_most=5),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
