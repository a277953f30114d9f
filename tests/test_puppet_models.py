"""The puppet on models other than Roboy."""

import numpy as np
import pytest
from roboy_communication_middleware.msg import Pose, Position
from roboy_communication_simulation.msg import Pose as SimulationPose
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Imu

from simrig_ros.conversions import to_seconds
from simrig_tests.puppet import Puppet, forward_kinematics, matrix, positions_of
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
def test_a_turned_model_with_every_kind_of_joint_and_spaces_in_its_names(tmp_path, is_welded):
    (plain := tmp_path / "plain.sdf").write_text(CRANE.format(sensor="", weld=""))
    text = CRANE.format(sensor="" if is_welded else IMU, weld=WELD if is_welded else "")
    (file := tmp_path / "my crane.sdf").write_text(text)

    def assert_at(place, positions):
        links = crane.links()
        for name, pose in forward_kinematics(plain, positions).items():
            assert np.allclose(links[name], matrix(place, TURN) @ pose, atol=2e-5), name

    with Run("pabi", model=file, dance=False, paused=True, real_time_factor=0) as run:
        crane = Puppet(run, "my_crane")
        start = {"slew ring": 0.0, "travel": 0.0, "tilt": 0.2}
        assert positions_of(crane.advance(100)) == pytest.approx(start, abs=1e-5)
        assert_at((1, 2, 1), start)

        goal = {"slew ring": 8.0, "travel": 0.3, "tilt": 0.9}
        crane.send(slew_ring=8.0, travel=0.3, tilt=0.9)
        crane.wait_at(**goal)
        for steps in (1, 1000):
            assert positions_of(crane.advance(steps)) == pytest.approx(goal, abs=1e-5)
            assert_at((1, 2, 1), goal)

        crane.deliver("/roboy/middleware/Position", Position(x=-1.0, z=3.0))
        crane.advance(10)
        assert_at((1, 2, 1) if is_welded else (-1, 0, 3), goal)
        if is_welded:
            assert crane.hold(False).message == "the robot is fixed to the world"
        else:
            with run.ros.listen("/imu", Imu) as imu:
                run.pause(False)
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
