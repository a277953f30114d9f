"""A dancing Roboy, posed and on motors, beside stock controllers and physics alone; and latency."""

import queue
import random
import re
import sys
import tempfile
import time
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseArray
from roboy_communication_middleware.msg import JointCommand
from sensor_msgs.msg import Image, JointState

from simrig_bringup.installed import shipped
from simrig_core.waiting import wait_until
from simrig_core.xml_reader import add_element, read_xml, xml_text
from simrig_dance.dance_file import read_dance
from simrig_description.robot import load_robot
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_tests.benchmark import compare, real_time_factor, taking_turns
from simrig_tests.nodes import node_program, private_graph
from simrig_tests.puppet import JOINT_COMMAND, positions_of
from simrig_tests.run import BareGazebo, Program, Run, sim_time

ROUNDS, SECONDS, COMMANDS = 5, 4.0, 200
STEP_MS = 1.0
FRAMES = "/roboy/camera/image_raw"
DANCE = shipped("config/dances/roboy.yaml")
BRIDGE = """
- {topic_name: /clock, direction: GZ_TO_ROS,
   ros_type_name: rosgraph_msgs/msg/Clock, gz_type_name: gz.msgs.Clock}
- {topic_name: /model/roboy/pose, direction: GZ_TO_ROS,
   ros_type_name: geometry_msgs/msg/PoseArray, gz_type_name: gz.msgs.Pose_V}
"""


def write_stock(world_file: Path, folder: Path) -> None:
    """Write a run's world with Roboy welded in place, in three files.

    `alone` has no system. `forces` has stock controllers, and `servos` has them command
    velocities, so that the solver finds the efforts as it does for motors.
    """
    robot, root = load_robot(shipped("models/roboy")), read_xml(world_file)
    for plugin in root.xpath("//plugin[contains(@name, 'PythonSystemLoader')]"):
        plugin.getparent().remove(plugin)
    for ballast in root.xpath("//model[contains(@name, 'ballast')]"):
        ballast.getparent().remove(ballast)
    model = root.find("world/model[@name='roboy']")
    weld = add_element(model, "joint", name="weld", type="fixed")
    add_element(weld, "parent", "world")
    add_element(weld, "child", robot.root_link)

    (folder / "alone.sdf").write_text(xml_text(root))
    danced = list(read_dance(DANCE).tracks)

    def add_system(name: str, **settings: object) -> None:
        file = f"gz-sim{re.sub('(?=[A-Z])', '-', name).lower()}-system"
        plugin = add_element(model, "plugin", filename=file, name=f"gz::sim::systems::{name}")
        for key, value in settings.items():
            add_element(plugin, key, value)

    for joint in robot.movable_joints:
        feed = {"use_actuator_msg": True, "topic": "/actuators"} if joint.name in danced else {}
        feed |= {"actuator_number": danced.index(joint.name)} if feed else {}
        add_system("JointPositionController", joint_name=joint.name, p_gain=20, d_gain=0.01, **feed)
    # At simrig's rate. Stock joint states would come at every step, so the baseline is spared them.
    add_system("PosePublisher", use_pose_vector_msg=True, update_frequency=60)
    (folder / "forces.sdf").write_text(xml_text(root))
    for controller in root.xpath("//plugin[joint_name]"):
        add_element(controller, "use_velocity_commands", True)
    (folder / "servos.sdf").write_text(xml_text(root))
    (folder / "bridge.yaml").write_text(BRIDGE)


def ours(*, motors: bool) -> float:
    """Return the real-time factor, with no speed limit and no camera."""
    with Run("roboy", camera=False, real_time_factor=0, dance=DANCE, motors=motors) as run:
        with run.ros.listen("/joint_states", JointState) as states:
            states.latest(lambda state: positions_of(state)["shoulder_side_right"] > 1.5)
        return float(real_time_factor(run, SECONDS))


def stock(folder: Path, paths: dict[str, str], name: str) -> float:
    """Return the same for a world that `write_stock` has made."""
    feeder = (sys.executable, "-P", "-m", "simrig_tests.dance_feeder", DANCE)
    with (
        private_graph() as (ros, env),
        BareGazebo("-sr", folder / f"{name}.sdf", env=env | paths),
        node_program("simrig_gazebo", "topic_bridge", env, config_file=folder / "bridge.yaml"),
        Program(*feeder, env=env) if name != "alone" else nullcontext() as feeding,
    ):
        if feeding:
            with ros.listen("/model/roboy/pose", PoseArray) as poses:
                # The wave raises a hand, which shows that the dance is followed.
                start = [pose.position.z for pose in poses.latest().poses]
                poses.latest(
                    lambda now: np.ptp(np.subtract([p.position.z for p in now.poses], start)) > 0.3
                )
        factor = real_time_factor(SimpleNamespace(sim_time=partial(sim_time, ros)), SECONDS)
        if feeding:
            feeding.process.kill()
    return float(factor)


def delays_ms(ros: Client) -> Any:
    """Return the median and the 99th percentile of the time from a command to /joint_states."""
    heard: queue.SimpleQueue[tuple[float, float]] = queue.SimpleQueue()
    chance, delays = random.Random(1), []

    def hear(state: JointState) -> None:
        heard.put((time.perf_counter(), positions_of(state)["neck_3"]))

    states = ros.node.create_subscription(JointState, "/joint_states", hear, qos.STREAM)
    wait_until(lambda: ros.node.count_publishers(states.topic_name), "joint states", 60)
    time.sleep(1.0)  # The publisher must find this listener too.
    for number in range(1, COMMANDS + 1):
        # A random gap, so that commands fall anywhere in a step and between two reports.
        time.sleep(chance.uniform(0.01, 0.03))
        command = JointCommand(link_name=["neck_3"], angle=[number / 200])
        sent_at, angle = time.perf_counter(), 0.0
        ros.publish(JOINT_COMMAND, command)
        while abs(angle - number / 200) > 1e-4:
            heard_at, angle = heard.get(timeout=30)
        delays.append(1000 * (heard_at - sent_at))
    return np.percentile(delays, (50, 99))


def latency_ms(*, is_watched: bool) -> Any:
    """Time a run with its default arguments. Gazebo renders the camera only if it is watched."""
    with Run("roboy", rosbridge="simrig") as run:
        if is_watched:
            run.ros.node.create_subscription(Image, FRAMES, lambda _: None, 1, raw=True)
        return delays_ms(run.ros)


def echo_ms() -> Any:
    """Time an rclpy node that answers at once, and simulates nothing."""
    echo = (sys.executable, "-P", "-m", "simrig_tests.joint_echo")
    with private_graph() as (ros, env), Program(*echo, env=env):
        return delays_ms(ros)


def main() -> int:
    """Let the five Roboys take turns, and then the three measurements of latency."""
    with tempfile.TemporaryDirectory() as scratch:
        with Run("roboy", camera=False, real_time_factor=0) as run:
            write_stock(run.folder / "world.sdf", folder := Path(scratch))
            paths = {k: v for k, v in run.host_of("world").environ().items() if k.endswith("_PATH")}
        posed, forces, driven, servos, alone = taking_turns(
            ROUNDS,
            partial(ours, motors=False),
            partial(stock, folder, paths, "forces"),
            partial(ours, motors=True),
            partial(stock, folder, paths, "servos"),
            partial(stock, folder, paths, "alone"),
        )
    unit = "times real time"
    results = [
        compare("posed, against stock controllers", posed, forces, unit, at_least=0.9),
        compare("posed, against physics alone", posed, alone, unit),
        compare("on motors, against stock servos", driven, servos, unit, at_least=0.8),
        compare("on motors, against stock controllers", driven, forces, unit),
        compare("on motors, against physics alone", driven, alone, unit),
    ]
    runs = (partial(latency_ms, is_watched=is_watched) for is_watched in (False, True))
    (median, slowest), watched, echo = (each.T for each in taking_turns(ROUNDS, *runs, echo_ms))
    results += [
        compare("command to /joint_states, against a step", median, STEP_MS, "ms", at_most=5),
        compare("beyond an echo's time, against a step", median - echo[0], STEP_MS, "ms"),
        compare("the 99th percentile, against an echo's", slowest, echo[1], "ms"),
        compare("with the camera watched, against an echo", watched[0], echo[0], "ms"),
        compare("the 99th percentile, against an echo's", watched[1], echo[1], "ms"),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
