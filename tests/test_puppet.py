"""Roboy in real Gazebo: its physics from a script, and then its topics in that same simulation."""

import math
import os
import random
import subprocess

import numpy as np
import pytest
from geometry_msgs.msg import Vector3
from roboy_communication_middleware.msg import DarkRoomSensor, JointCommand, Pose, Position
from roboy_communication_simulation.msg import ExternalForce
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from simrig_bringup.installed import shipped
from simrig_description.robot import load_robot
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.conversions import to_seconds
from simrig_tests.puppet import (
    JOINT_COMMAND,
    PuppetTopics,
    assert_same_links,
    forward_kinematics,
    link_matrices,
    matrix,
    positions_of,
)
from simrig_tests.run import SIMRIG
from simrig_tests.tf import TfTree

MODEL = shipped("models/roboy/model.sdf")
POSITION = "/roboy/middleware/Position"
DARKROOM = "/roboy/middleware/DarkRoom/sensor_location"
FORCE = "/roboy/external_force"
HIP_HEIGHT = 0.56
AT_REST = forward_kinematics(MODEL, {})


@pytest.fixture(scope="module")
def sim(start_shared_sim):
    return start_shared_sim("roboy", camera=False, rosbridge=False, real_time_factor=0)


@pytest.fixture(scope="module")
def ros(sim):
    with Client(sim.domain_id) as client:
        yield client


@pytest.fixture
def roboy(sim):
    sim.reset()
    return sim.robot()


@pytest.fixture
def topics(ros, roboy):
    with PuppetTopics(ros, roboy.name) as topics:
        topics.states.latest(lambda state: not to_seconds(state.header.stamp))
        yield topics


def random_angles(seed):
    chance = random.Random(seed)
    joints = load_robot(MODEL).movable_joints
    return {j.name: chance.uniform(max(j.lower, -3), min(j.upper, 3)) for j in joints}


def angles_of(roboy):
    return {name: joint.position for name, joint in roboy.joints.items()}


def links_of(roboy):
    return link_matrices(roboy, AT_REST)


def hip_of(roboy):
    return roboy.link_pose("hip").position


def centre_of_mass(roboy):
    links, weighted, total = links_of(roboy), np.zeros(3), 0.0
    for link in load_robot(MODEL).model().iterfind("link"):
        mass = float(link.findtext("inertial/mass"))
        offset = map(float, link.findtext("inertial/pose", "0 0 0").split()[:3])
        weighted += mass * (links[link.get("name")] @ (*offset, 1))[:3]
        total += mass
    return weighted / total, total


def wait_for_hip(topics, *position):
    topics.poses.latest(lambda m: np.allclose((m.x[0], m.y[0], m.z[0]), position, atol=1e-4))


def state_now(sim, topics):
    """Return the message on /joint_states that is stamped with the simulation's time."""
    now = sim.time
    return topics.states.latest(lambda state: abs(to_seconds(state.header.stamp) - now) < 1e-6)


def trajectory(joint, *points):
    message = JointTrajectory(joint_names=[joint])
    for seconds, position in points:
        message.points.append(point := JointTrajectoryPoint(positions=[position]))
        point.time_from_start.nanosec = round(seconds * 1e9)
    return message


def test_it_starts_as_the_model_has_it(sim, roboy):
    sim.step(10)
    assert list(angles_of(roboy).values()) == pytest.approx([0] * 22, abs=1e-9)
    assert_same_links(links_of(roboy), AT_REST, 1e-7)


@pytest.mark.parametrize("seed", [1, 2])
def test_link_poses_agree_with_forward_kinematics_on_the_next_step(sim, roboy, seed):
    angles = random_angles(seed)
    sim.set_pose("roboy", (1.0, -2.0, 0.5))
    roboy.command(angles)
    sim.step()
    assert angles_of(roboy) == pytest.approx(angles, abs=1e-9)
    assert [joint.velocity for joint in roboy.joints.values()] == pytest.approx([0] * 22, abs=1e-6)
    placed = matrix((1.0, -2.0, 0.5), Rotation.identity())
    expected = {name: placed @ pose for name, pose in forward_kinematics(MODEL, angles).items()}
    assert_same_links(links_of(roboy), expected, 1e-7)


def test_a_pose_neither_sags_nor_drifts_in_a_minute(sim, roboy):
    roboy.command(angles := random_angles(3))
    for _ in range(600):
        sim.step(100)
        assert angles_of(roboy) == pytest.approx(angles, abs=1e-6)
    assert sim.time == 60
    assert_same_links(links_of(roboy), forward_kinematics(MODEL, angles), 1e-6)


def test_released_it_falls_freely_and_can_be_held_again(sim, roboy):
    sim.set_pose("roboy", (0, 0, 5))
    roboy.command({"elbow_left": 1.0})
    sim.step(50)
    roboy.hold(False)
    sim.step(500)
    height = hip_of(roboy)[2]
    # Each step moves at the speed that it ends with.
    assert 5.0 + HIP_HEIGHT - height == pytest.approx(9.8 * 0.5 * 0.501 / 2, rel=1e-5)
    assert angles_of(roboy)["elbow_left"] == pytest.approx(1.0, abs=1e-6)
    roboy.hold()
    sim.step(500)
    assert hip_of(roboy)[2] == pytest.approx(height, abs=1e-7)


def push_in_the_air(sim, roboy):
    sim.set_pose("roboy", (0, 0, 20))
    roboy.hold(False)
    roboy.push("hip", (30, 0, 0), 0.2, point=(0, 0.2, 0))
    sim.step(600)


def test_a_push_gives_its_impulse_and_turns_the_robot_about_its_point(sim, roboy):
    start, mass = centre_of_mass(roboy)
    push_in_the_air(sim, roboy)
    expected = 30.0 / mass * (0.2**2 / 2 + 0.2 * 0.4)
    assert centre_of_mass(roboy)[0][0] - start[0] == pytest.approx(expected, rel=0.01)
    assert Rotation.from_quat(roboy.link_pose("hip").rotation).as_rotvec()[2] < -0.3


def test_released_it_stands_until_it_is_pushed_over(sim, roboy):
    roboy.hold(False)
    sim.step(1000)
    assert hip_of(roboy)[2] == pytest.approx(HIP_HEIGHT, abs=0.005)
    roboy.push("head", (-100, 0, 0), 0.2)
    sim.step(1500)
    assert 0 < hip_of(roboy)[2] < 0.3
    assert "[Err]" not in sim.log


def test_the_vr_clients_topic_has_the_same_poses(topics):
    with topics.ros.listen("/roboy/pose", Pose) as poses:
        assert poses.next() == topics.poses.next()


def test_joint_states_link_poses_and_tf_show_the_last_step(sim, topics):
    angles = random_angles(1)
    topics.ros.publish(POSITION, Position(x=1.0, y=-2.0, z=0.5))
    wait_for_hip(topics, 1.0, -2.0, 0.5 + HIP_HEIGHT)
    topics.command(**angles)
    sim.step()
    state = state_now(sim, topics)
    assert positions_of(state) == pytest.approx(angles, abs=1e-6)
    assert np.allclose(state.velocity, 0, atol=1e-6)

    placed = matrix((1.0, -2.0, 0.5), Rotation.identity())
    expected = {name: placed @ pose for name, pose in forward_kinematics(MODEL, angles).items()}
    assert_same_links(topics.links(), expected, 1e-5)
    with TfTree(topics.ros) as tf:
        frames = {name: tf.world_pose(name) for name in expected}
    in_tf = {name: matrix(p, Rotation.from_quat(q)) for name, (p, q) in frames.items()}
    assert_same_links(in_tf, expected, 1e-5)


def test_a_command_sent_while_paused_stays_and_leaves_other_joints_alone(sim, roboy, topics):
    topics.command(neck_3=5.5, elbow_left=0.4)
    topics.ros.publish("/joint_commands", JointState(name=["elbow_right"], position=[0.3]))
    topics.wait_at(elbow_right=0.3)
    sim.step(500)
    moved = {name: angle for name, angle in angles_of(roboy).items() if abs(angle) > 1e-6}
    assert moved == pytest.approx({"neck_3": 5.5, "elbow_left": 0.4, "elbow_right": 0.3})


def test_the_joints_of_one_command_move_in_one_step(sim, topics):
    sim.run()
    for number in range(1, 30):
        topics.command(spine_1=number / 10, neck_3=number / 10)
    states = map(positions_of, topics.states.messages)
    assert all(state["spine_1"] == pytest.approx(state["neck_3"]) for state in states)


def test_a_trajectory_follows_simulated_time(sim, roboy, topics):
    topics.command(neck_3=0.2)
    topics.deliver("/joint_trajectory", trajectory("neck_3", (0.4, 1.0), (0.8, -1.0)))
    for steps, expected in ((100, 0.4), (300, 1.0), (100, 0.5), (400, -1.0)):
        sim.step(steps)
        assert angles_of(roboy)["neck_3"] == pytest.approx(expected, abs=1e-6)


def test_a_direct_command_ends_that_joints_trajectory(sim, roboy, topics):
    topics.deliver("/joint_trajectory", trajectory("neck_3", (0.5, 1.0)))
    sim.step(100)
    assert angles_of(roboy)["neck_3"] == pytest.approx(0.2)
    topics.deliver(JOINT_COMMAND, JointCommand(link_name=["neck_3"], angle=[-0.5]))
    for steps in (1, 500):
        sim.step(steps)
        assert angles_of(roboy)["neck_3"] == pytest.approx(-0.5)


def test_darkroom_moves_it_to_the_position_beside_the_hips_id(sim, roboy, topics):
    places = [Vector3(x=float(n), y=0.5, z=0.25) for n in range(6)]
    topics.ros.publish(DARKROOM, DarkRoomSensor(ids=[9, 4, 0, 1, 2, 3], position=places))
    wait_for_hip(topics, 1.0, 0.5, 0.25 + HIP_HEIGHT)
    topics.deliver(DARKROOM, DarkRoomSensor(ids=[0, 1, 2, 3, 5, 6], position=places))
    sim.step(5)
    assert hip_of(roboy) == pytest.approx((1.0, 0.5, 0.25 + HIP_HEIGHT))


def test_a_client_releases_pushes_and_holds_it_as_a_script_does(sim, roboy, topics):
    push_in_the_air(sim, roboy)
    scripted = links_of(roboy)
    sim.reset()
    topics.ros.publish(POSITION, Position(z=20.0))
    wait_for_hip(topics, 0.0, 0.0, 20.0 + HIP_HEIGHT)
    with topics.ros.listen("/roboy/held", Bool, qos.LATCHED) as held:
        assert topics.hold(False).success
        held.latest(lambda message: not message.data)
        push = ExternalForce(name="hip", y=0.2, f_x=30.0, duration=200)
        topics.deliver(FORCE, push, is_held=False)
        sim.step(600)
        assert_same_links(links_of(roboy), scripted, 1e-6)
        assert topics.hold(True).success
        sim.step()
        held.latest(lambda message: message.data)

    turned = scripted["hip"][:3, :3]
    topics.deliver(POSITION, Position(x=7.0, z=3.0))
    sim.step(100)
    expected = matrix((7.0, 0.0, 3.0) + turned @ (0, 0, HIP_HEIGHT), Rotation.from_matrix(turned))
    assert links_of(roboy)["hip"] == pytest.approx(expected, abs=1e-5)


def test_reset_world_restores_the_start_and_commands_work_after_it(sim, roboy, topics):
    roboy.command({"knee_left": 1.0})
    sim.set_pose("roboy", (2, 1, 1))
    roboy.hold(False)
    sim.step(300)
    assert topics.ros.call("/roboy/reset_world", Trigger).success
    sim.step(200)
    assert sim.time == 0.2
    assert np.allclose(state_now(sim, topics).position, 0, atol=1e-6)
    wait_for_hip(topics, 0.0, 0.0, HIP_HEIGHT)
    topics.send(knee_left=0.5)
    sim.run_until(lambda: angles_of(roboy)["knee_left"] > 0.1, 60, every=0.01)
    sim.step(100)
    assert angles_of(roboy)["knee_left"] == pytest.approx(0.5)


def test_bad_commands_are_dropped_whole_and_counted(sim, roboy, topics):
    before = topics.warnings("dropped commands")
    bad = [
        (JOINT_COMMAND, JointCommand(link_name=["neck_3", "neck_4"], angle=[0.3])),
        (JOINT_COMMAND, JointCommand(link_name=["neck_3", "neck_4"], angle=[0.3, math.nan])),
        ("/joint_commands", JointState(name=["neck_3", "neck_4"], position=[0.3, math.inf])),
        ("/joint_trajectory", trajectory("neck_3", (0.2, 1.0), (0.1, 1.0))),
        (POSITION, Position(x=1.0, y=math.nan)),
        (DARKROOM, DarkRoomSensor(ids=[4, 5], position=[Vector3(x=1.0)])),
        (FORCE, ExternalForce(name="tail", f_x=1.0, duration=10)),
        (FORCE, ExternalForce(name="hip", f_x=1.0, duration=10)),
    ]
    for topic, message in bad:
        topics.ros.publish(topic, message)
    assert topics.warnings("dropped commands", before + len(bad)) == before + len(bad)
    sim.step(300)
    assert list(angles_of(roboy).values()) == pytest.approx([0] * 22, abs=1e-9)
    assert_same_links(links_of(roboy), AT_REST, 1e-7)


def test_unknown_joints_are_skipped_and_angles_clamped_with_few_log_lines(sim, topics):
    limit = next(j.upper for j in load_robot(MODEL).joints if j.name == "knee_left")
    before = topics.warnings("skipped joints")
    for _ in range(50):
        topics.send(tail=1.0, knee_left=9.0, neck_3=0.25)
    topics.wait_at(knee_left=limit, neck_3=0.25)
    assert topics.warnings("skipped joints", before + 50) == before + 50
    assert topics.warnings("clamped positions", 50) >= 50
    logged = [line for line in sim.log.splitlines() if "unknown joint 'tail'" in line]
    assert 1 <= len(logged) <= 3
    assert "groin_side_left" in logged[0]


def test_the_pose_command_lists_and_poses(sim, topics):
    def pose(*words):
        env = os.environ | {"ROS_DOMAIN_ID": str(sim.domain_id)}
        command = [*SIMRIG, "pose", *words]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)

    posed = pose("neck_3=-30deg", "knee_left=0.5")
    assert posed.returncode == 0, posed.stderr
    assert positions_of(topics.states.next())["neck_3"] == pytest.approx(-math.pi / 6)

    listing = pose().stdout.splitlines()
    assert len(listing) == 1 + 22
    row = next(line.split() for line in listing if line.startswith("neck_3"))
    assert row == ["neck_3", "continuous", "none", "none", "-0.5236", "(-30.0deg)"]

    refused = pose("neck_3=1", "nek_4=0")
    assert refused.returncode == 2
    assert "did you mean 'neck_4'" in refused.stderr
    assert positions_of(topics.states.next())["neck_3"] == pytest.approx(-math.pi / 6)
