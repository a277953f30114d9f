"""Roboy in real Gazebo: paused, and stepped exactly, unless a test says otherwise."""

import math
import random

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
from simrig_ros.conversions import to_seconds
from simrig_tests.puppet import JOINT_COMMAND, Puppet, forward_kinematics, matrix, positions_of
from simrig_tests.run import Run
from simrig_tests.tf import TfTree

MODEL = shipped("models/roboy/model.sdf")
POSITION = "/roboy/middleware/Position"
DARKROOM = "/roboy/middleware/DarkRoom/sensor_location"
FORCE = "/roboy/external_force"
HIP_HEIGHT = 0.56


@pytest.fixture(scope="module")
def shared():
    with Run("roboy", camera=False, paused=True, real_time_factor=0) as run:
        yield Puppet(run, "roboy")


@pytest.fixture
def roboy(shared):
    shared.run.pause()
    shared.run.reset()
    shared.states.latest(lambda state: not to_seconds(state.header.stamp))
    return shared


def random_angles(seed):
    chance = random.Random(seed)
    joints = load_robot(MODEL).movable_joints
    return {j.name: chance.uniform(max(j.lower, -3), min(j.upper, 3)) for j in joints}


def move_to(roboy, x, y, z):
    roboy.ros.publish(POSITION, Position(x=x, y=y, z=z))
    wait_for_hip(roboy, x, y, z + HIP_HEIGHT)


def wait_for_hip(roboy, *position):
    roboy.poses.latest(lambda m: np.allclose((m.x[0], m.y[0], m.z[0]), position, atol=1e-4))


def trajectory(joint, *points):
    message = JointTrajectory(joint_names=[joint])
    for seconds, position in points:
        message.points.append(point := JointTrajectoryPoint(positions=[position]))
        point.time_from_start.nanosec = round(seconds * 1e9)
    return message


def test_it_starts_as_the_model_has_it(roboy):
    state = roboy.advance(10)
    assert len(state.name) == 22
    assert np.allclose(state.position, 0, atol=1e-9)
    links = roboy.links()
    for name, expected in forward_kinematics(MODEL, {}).items():
        assert np.allclose(links[name], expected, atol=1e-6), name


def test_the_vr_clients_topic_has_the_same_poses(roboy):
    with roboy.ros.listen("/roboy/pose", Pose) as poses:
        assert poses.next() == roboy.poses.next()


@pytest.mark.parametrize("seed", [1, 2])
def test_link_poses_and_tf_agree_with_forward_kinematics_on_the_next_step(roboy, seed):
    angles = random_angles(seed)
    move_to(roboy, 1.0, -2.0, 0.5)
    roboy.command(**angles)
    state = roboy.advance(1)
    assert positions_of(state) == pytest.approx(angles, abs=1e-6)
    assert np.allclose(state.velocity, 0, atol=1e-6)

    links, placed = roboy.links(), matrix((1.0, -2.0, 0.5), Rotation.identity())
    expected = {name: placed @ pose for name, pose in forward_kinematics(MODEL, angles).items()}
    assert links.keys() == expected.keys()
    with TfTree(roboy.ros) as tf:
        for name in expected:
            assert np.allclose(links[name], expected[name], atol=1e-5), name
            position, rotation = tf.world_pose(name)
            in_tf = matrix(position, Rotation.from_quat(rotation))
            assert np.allclose(in_tf, expected[name], atol=1e-5), name


def test_a_pose_neither_sags_nor_drifts_in_a_minute(roboy):
    angles = random_angles(3)
    roboy.command(**angles)
    before = roboy.links()
    state = roboy.advance(60_000)
    assert to_seconds(state.header.stamp) == pytest.approx(60)
    for seen in roboy.states.messages[-100:]:
        assert positions_of(seen) == pytest.approx(angles, abs=1e-4)
    for name, pose in roboy.links().items():
        assert np.allclose(pose, before[name], atol=1e-4), name


def test_a_command_sent_while_paused_stays_and_leaves_other_joints_alone(roboy):
    roboy.command(neck_3=5.5, elbow_left=0.4)
    roboy.ros.publish("/joint_commands", JointState(name=["elbow_right"], position=[0.3]))
    roboy.wait_at(elbow_right=0.3)
    roboy.run.pause(False)
    state = roboy.states.latest(lambda state: to_seconds(state.header.stamp) > 0.5)
    moved = {name: angle for name, angle in positions_of(state).items() if abs(angle) > 1e-6}
    assert moved == pytest.approx({"neck_3": 5.5, "elbow_left": 0.4, "elbow_right": 0.3})


def test_the_joints_of_one_command_move_in_one_step(roboy):
    roboy.run.pause(False)
    seen = roboy.states.count
    for number in range(1, 30):
        roboy.command(spine_1=number / 10, neck_3=number / 10)
    states = map(positions_of, roboy.states.messages[seen - roboy.states.count :])
    assert all(state["spine_1"] == pytest.approx(state["neck_3"]) for state in states)


def test_a_trajectory_follows_simulated_time(roboy):
    roboy.command(neck_3=0.2)
    roboy.deliver("/joint_trajectory", trajectory("neck_3", (0.4, 1.0), (0.8, -1.0)))
    for steps, expected in ((100, 0.4), (300, 1.0), (100, 0.5), (400, -1.0)):
        assert positions_of(roboy.advance(steps))["neck_3"] == pytest.approx(expected, abs=1e-6)


def test_a_direct_command_ends_that_joints_trajectory(roboy):
    roboy.deliver("/joint_trajectory", trajectory("neck_3", (0.5, 1.0)))
    roboy.advance(100)
    roboy.command(neck_3=-0.5)
    assert positions_of(roboy.advance(500))["neck_3"] == pytest.approx(-0.5)


def test_darkroom_moves_it_to_the_position_beside_the_hips_id(roboy):
    places = [Vector3(x=float(n), y=0.5, z=0.25) for n in range(6)]
    roboy.ros.publish(DARKROOM, DarkRoomSensor(ids=[9, 4, 0, 1, 2, 3], position=places))
    wait_for_hip(roboy, 1.0, 0.5, 0.25 + HIP_HEIGHT)
    roboy.deliver(DARKROOM, DarkRoomSensor(ids=[0, 1, 2, 3, 5, 6], position=places))
    roboy.advance(5)
    assert roboy.links()["hip"][0, 3] == pytest.approx(1.0)


def test_released_it_falls_freely_and_can_be_held_again(roboy):
    move_to(roboy, 0.0, 0.0, 5.0)
    roboy.command(elbow_left=1.0)
    roboy.advance(50)
    with roboy.ros.listen("/roboy/held", Bool, qos.LATCHED) as held:
        assert roboy.hold(False).success
        held.latest(lambda message: not message.data)
        state = roboy.advance(500)
        height = roboy.links()["hip"][2, 3]
        assert 5.0 + HIP_HEIGHT - height == pytest.approx(9.8 * 0.5**2 / 2, rel=0.005)
        assert positions_of(state)["elbow_left"] == pytest.approx(1.0, abs=1e-4)
        assert roboy.hold(True).success
        held.latest(lambda message: message.data)
    roboy.advance(500)
    assert roboy.links()["hip"][2, 3] == pytest.approx(height, abs=1e-5)


def centre_of_mass(roboy):
    links, weighted, total = roboy.links(), np.zeros(3), 0.0
    for link in load_robot(MODEL).model().iterfind("link"):
        mass = float(link.findtext("inertial/mass"))
        offset = map(float, link.findtext("inertial/pose", "0 0 0").split()[:3])
        weighted += mass * (links[link.get("name")] @ (*offset, 1))[:3]
        total += mass
    return weighted / total, total


def test_a_push_gives_its_impulse_and_turns_the_robot_about_its_point(roboy):
    move_to(roboy, 0.0, 0.0, 20.0)
    start, mass = centre_of_mass(roboy)
    push = ExternalForce(name="hip", y=0.2, f_x=30.0, duration=200)
    roboy.hold(False)
    roboy.deliver(FORCE, push, is_held=False)
    roboy.advance(600)
    expected = 30.0 / mass * (0.2**2 / 2 + 0.2 * 0.4)
    assert centre_of_mass(roboy)[0][0] - start[0] == pytest.approx(expected, rel=0.02)
    turned = roboy.links()["hip"][:3, :3]
    assert Rotation.from_matrix(turned).as_rotvec()[2] < -0.3

    roboy.hold(True)
    roboy.ros.publish(POSITION, Position(x=7.0, z=3.0))
    wait_for_hip(roboy, *((7.0, 0.0, 3.0) + turned @ (0, 0, HIP_HEIGHT)))
    roboy.advance(100)
    assert np.allclose(roboy.links()["hip"][:3, :3], turned, atol=1e-5)


def test_released_it_stands_until_it_is_pushed_over(roboy):
    roboy.hold(False)
    roboy.advance(1000)
    assert roboy.links()["hip"][2, 3] == pytest.approx(HIP_HEIGHT, abs=0.005)
    roboy.deliver(FORCE, ExternalForce(name="head", f_x=-100.0, duration=200), is_held=False)
    roboy.advance(1500)
    assert 0 < roboy.links()["hip"][2, 3] < 0.3
    assert "[Err]" not in roboy.run.program.output


def test_a_reset_restores_the_start_and_commands_work_after_it(roboy):
    roboy.command(knee_left=1.0)
    move_to(roboy, 2.0, 1.0, 1.0)
    roboy.hold(False)
    roboy.advance(200)
    assert roboy.ros.call("/roboy/reset_world", Trigger).success
    state = roboy.advance(200)
    assert to_seconds(state.header.stamp) == pytest.approx(0.2)
    assert np.allclose(state.position, 0, atol=1e-6)
    wait_for_hip(roboy, 0.0, 0.0, HIP_HEIGHT)
    roboy.command(knee_left=0.5)
    assert positions_of(roboy.advance(100))["knee_left"] == pytest.approx(0.5)


def test_bad_commands_are_dropped_whole_and_counted(roboy):
    before = roboy.warnings("dropped commands")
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
        roboy.ros.publish(topic, message)
    assert roboy.warnings("dropped commands", before + len(bad)) == before + len(bad)
    assert np.allclose(roboy.advance(300).position, 0, atol=1e-9)
    wait_for_hip(roboy, 0.0, 0.0, HIP_HEIGHT)


def test_unknown_joints_are_skipped_and_angles_clamped_with_few_log_lines(roboy):
    limit = next(j.upper for j in load_robot(MODEL).joints if j.name == "knee_left")
    before = roboy.warnings("skipped joints")
    for _ in range(50):
        roboy.send(tail=1.0, knee_left=9.0, neck_3=0.25)
    roboy.wait_at(knee_left=limit, neck_3=0.25)
    assert roboy.warnings("skipped joints", before + 50) == before + 50
    assert roboy.warnings("clamped positions", 50) >= 50
    logged = [line for line in roboy.run.program.lines if "unknown joint 'tail'" in line]
    assert 1 <= len(logged) <= 3
    assert "groin_side_left" in logged[0]


def test_the_pose_command_lists_and_poses(roboy):
    posed = roboy.run.simrig("pose", "neck_3=-30deg", "knee_left=0.5")
    assert posed.returncode == 0, posed.stderr
    assert positions_of(roboy.states.next())["neck_3"] == pytest.approx(-math.pi / 6)

    listing = roboy.run.simrig("pose").stdout.splitlines()
    assert len(listing) == 1 + 22
    row = next(line.split() for line in listing if line.startswith("neck_3"))
    assert row == ["neck_3", "continuous", "none", "none", "-0.5236", "(-30.0deg)"]

    refused = roboy.run.simrig("pose", "neck_3=1", "nek_4=0")
    assert refused.returncode == 2
    assert "did you mean 'neck_4'" in refused.stderr
    assert positions_of(roboy.states.next())["neck_3"] == pytest.approx(-math.pi / 6)
