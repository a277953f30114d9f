"""The puppet on models other than Roboy."""

import numpy as np
import pytest
from roboy_communication_middleware.msg import JointCommand, Pose, Position
from roboy_communication_simulation.msg import Pose as SimulationPose
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Imu

from simrig_ros.client import Client
from simrig_ros.conversions import to_seconds
from simrig_tests.puppet import (
    JOINT_COMMAND,
    Puppet,
    PuppetTopics,
    assert_same_links,
    forward_kinematics,
    link_matrices,
    matrix,
)
from simrig_tests.run import Run

BODY = """<inertial><pose>0.02 0 0.01 0 0 0</pose><mass>0.3</mass>
  <inertia><ixx>1e-4</ixx><iyy>1e-4</iyy><izz>1e-4</izz></inertia></inertial>
  <collision name="c"><geometry><sphere><radius>0.03</radius></sphere></geometry></collision>"""
CRANE = f"""<sdf version="1.9"><model name="my crane">
  <pose>1 2 1 0.3 -0.2 1</pose>
  <link name="hook"><pose>0.6 0 0.3 0 0 0</pose>{BODY}</link>
  <link name="main base"><pose>0.1 0 0.05 0 0.4 0</pose>{BODY}{{sensor}}</link>
  <link name="jib"><pose>0.2 0 0.3 0 0 0.5</pose>{BODY}</link>
  <link name="trolley"><pose>0.5 0 0.3 0 0 0</pose>{BODY}</link>
  <joint name="slew ring" type="continuous"><parent>main base</parent><child>jib</child>
    <pose>-0.1 0 0 0 0 0</pose><axis><xyz>0 0 1</xyz></axis></joint>
  <joint name="travel" type="prismatic"><parent>jib</parent><child>trolley</child>
    <axis><xyz>1 0 0</xyz><limit><lower>0</lower><upper>0.4</upper></limit></axis></joint>
  <joint name="tilt" type="revolute"><parent>trolley</parent><child>hook</child>
    <axis><xyz>0 1 0</xyz><limit><lower>0.2</lower><upper>1</upper></limit></axis></joint>
  {{weld}}
</model></sdf>"""
IMU = '<sensor name="imu" type="imu"><topic>imu</topic><update_rate>100</update_rate></sensor>'
WELD = '<joint name="weld" type="fixed"><parent>world</parent><child>main base</child></joint>'
TURN = Rotation.from_euler("xyz", (0.3, -0.2, 1))


@pytest.mark.parametrize("is_welded", [False, True], ids=["with an IMU", "welded"])
def test_a_turned_model_with_every_kind_of_joint_and_spaces_in_its_names(
    start_sim, tmp_path, is_welded
):
    (plain := tmp_path / "plain.sdf").write_text(CRANE.format(sensor="", weld=""))
    text = CRANE.format(sensor="" if is_welded else IMU, weld=WELD if is_welded else "")
    (file := tmp_path / "my crane.sdf").write_text(text)

    sim = start_sim("pabi", model=file, dance=False, rosbridge=False)
    crane = sim.robot()

    def assert_at(place, positions):
        found = {name: joint.position for name, joint in crane.joints.items()}
        assert found == pytest.approx(positions, abs=1e-5)
        in_model = forward_kinematics(plain, positions)
        expected = {name: matrix(place, TURN) @ pose for name, pose in in_model.items()}
        assert_same_links(link_matrices(crane, expected), expected, 2e-5)
        return expected

    sim.step(100)
    assert_at((1, 2, 1), {"slew ring": 0.0, "travel": 0.0, "tilt": 0.2})
    crane.command(goal := {"slew ring": 8.0, "travel": 0.3, "tilt": 0.9})
    for steps in (1, 1000):
        sim.step(steps)
        assert_at((1, 2, 1), goal)

    with Client(sim.domain_id) as ros:
        topics = PuppetTopics(ros, "my_crane")
        topics.deliver(JOINT_COMMAND, JointCommand(link_name=["slew_ring"], angle=[-1.0]))
        topics.deliver("/roboy/middleware/Position", Position(x=-1.0, z=3.0))
        sim.step(10)
        topics.wait_at(**(goal := goal | {"slew ring": -1.0}))
        expected = assert_at((1, 2, 1) if is_welded else (-1, 0, 3), goal)
        assert_same_links(topics.links(), expected, 2e-5)
        if is_welded:
            assert topics.hold(False).message == "the robot is fixed to the world"
        else:
            with ros.listen("/imu", Imu) as imu:
                sim.run()
                felt = imu.next().linear_acceleration
            up = (TURN * Rotation.from_euler("y", 0.4)).inv().apply((0, 0, 9.8))
            assert np.allclose((felt.x, felt.y, felt.z), up, atol=0.01)


def test_pabi_released_from_the_start_at_a_set_rate_on_both_pose_topics():
    with Run("pabi", dance=False, hold=False, pose_rate=25) as run:
        pabi = Puppet(run, "pabi")
        other = run.ros.listen("/roboy/pabi_pose", SimulationPose).latest()
        ours = run.ros.listen("/roboy/simulation/pabi_pose", Pose).latest()
        legs = {f"{part}_{side}" for part in ("thigh", "shank") for side in ("left", "right")}
        assert set(other.name) == set(ours.name) == {"hip", *legs}
        run.wait_sim(1.0)
        stamps = [to_seconds(state.header.stamp) for state in pabi.states.messages]
        assert np.median(np.diff(stamps)) == pytest.approx(1 / 25, abs=1e-3)
        pabi.command(Groin_left=-1.2, Groin_right=-1.2)
        pabi.poses.latest(lambda message: 0 < message.z[0] < 0.3)
