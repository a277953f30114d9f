"""Three unlike vehicles in one world, in a current."""

import math

import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, Image, Imu, LaserScan, NavSatFix

from simrig_ros.client import Client
from simrig_tests.sailing import Pilot, archimedes, boat_config, draft_at, seabed_depth
from simrig_tests.tf import TfTree

CURRENT = 0.05
SURVEY_PARTS = [
    "{slot: ping, of: ping_mount, topic: sonar}",
    # Above the water, and looking down and to port.
    "{type: ping_singlebeam, name: side, xyz: 0.1 0 0.3, rpy: 15deg 0 0}",
    "{slot: mast, type: blueboat_antenna_mast}",
    "{slot: masthead, of: mast, type: lidar, name: lidar, sensor: {rate: 2}}",
    "{type: camera, name: camera, xyz: 0.3 0 0.22, sensor: {width: 160, height: 120, rate: 2}}",
    "{type: imu, name: imu, xyz: 0 -0.2 0.2, rpy: 180deg 0 0, sensor: {rate: 20}}",
    "{type: gps, name: gps, xyz: 0.3 -0.3 0.2}",
]
FLEET = """vehicles:
  - {name: survey, config: survey.yaml, x: 1, yaw: 30deg}
  - {name: stock, config: stock.yaml, y: -10}
  - {name: rov, config: bluerov2, x: 60, y: 20, z: -3}
"""


@pytest.fixture(scope="module")
def sim(start_shared_sim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")
    boat_config(folder / "survey.yaml", parts=SURVEY_PARTS)
    boat_config(folder / "stock.yaml", more="hydrostatics: gazebo")
    (folder / "fleet.yaml").write_text(FLEET)
    fleet = folder / "fleet.yaml"
    return start_shared_sim(
        "boat", fleet=fleet, current=(0, CURRENT), rosbridge=False, real_time_factor=0
    )


@pytest.fixture(scope="module")
def ros(sim):
    with Client(sim.domain_id) as client:
        yield client


@pytest.fixture
def sample(sim, ros):
    """A function that returns a message, and the pose in the world that TF gives its frame."""

    def sample(topic, kind):
        with TfTree(ros) as tf, ros.listen(f"/survey/{topic}", kind) as listener:
            sim.run()
            message = listener.next()
            return message, tf.world_pose(message.header.frame_id)

    return sample


def test_each_boat_is_floated_by_one_system_and_carried_by_the_current(sim):
    sim.step(seconds=5)
    mass = 14.5 + 0.187 + 0.35 + 0.19 + 0.08 + 0.02 + 0.05
    assert draft_at(sim.pose("survey")) == pytest.approx(archimedes(mass), abs=0.001)
    assert 0.5 * archimedes(14.5) < draft_at(sim.pose("stock")) < 1.2 * archimedes(14.5)
    assert sim.velocity("stock").linear[1] == pytest.approx(CURRENT, rel=0.2)


@pytest.mark.parametrize("topic", ["sonar/range", "side/range"])
def test_an_echo_lies_on_the_seabed(sample, topic):
    scan, pose = sample(topic, LaserScan)
    x, _, z = pose.apply((scan.ranges[0], 0, 0))
    assert -z == pytest.approx(seabed_depth(x), abs=0.02)


def test_the_lidar_sees_a_beacon_where_it_stands(sample):
    scan, pose = sample("lidar/scan", LaserScan)
    nearest = int(np.argmin(scan.ranges))
    angle, distance = scan.angle_min + nearest * scan.angle_increment, scan.ranges[nearest]
    x, y, _ = pose.apply((distance * math.cos(angle), distance * math.sin(angle), 0))
    assert math.hypot(x - 8, y - 5) == pytest.approx(0.2, abs=0.1)


def test_the_camera_sees_that_beacon_where_its_calibration_puts_it(sample):
    info, _ = sample("camera/camera_info", CameraInfo)
    image, pose = sample("camera/image", Image)
    assert image.header.frame_id == info.header.frame_id == "survey/camera_optical"
    u, v, w = np.reshape(info.k, (3, 3)) @ pose.inverse().apply((8, 5, 0.8))
    red, green, blue = np.reshape(image.data, (120, 160, 3))[int(v / w), int(u / w)].tolist()
    assert red > 1.5 * max(green, blue)


def test_an_imu_that_hangs_upside_down_says_so(sample):
    imu, pose = sample("imu/data", Imu)
    assert imu.linear_acceleration.z == pytest.approx(-9.8, abs=0.05)
    turn = imu.orientation
    assert abs(np.dot((turn.x, turn.y, turn.z, turn.w), pose.rotation)) > 0.9999


def test_the_gps_gives_its_own_place(sample):
    fix, pose = sample("gps/fix", NavSatFix)
    east, north = (fix.longitude - 10.25) * 64_870, (fix.latitude - 54.45) * 111_313
    assert (east, north, fix.altitude) == pytest.approx(pose.position, abs=0.05)


def test_the_submersible_follows_cmd_vel_on_all_its_axes(sim, ros):
    rov = Pilot(ros, "rov").connect(sim)
    rov.steer(x=0.3, y=-0.2, z=-0.1)
    sim.run_until(lambda: sim.velocity("rov").linear[0] > 0.05, 60, every=0.02)
    twist = rov.step(sim, 3).twist.twist
    velocity = (twist.linear.x, twist.linear.y, twist.linear.z, twist.angular.z)
    assert velocity == pytest.approx((0.3, -0.2 + CURRENT, -0.1, 0), abs=0.02)
    rov.steer(yaw=0.6)
    sim.run_until(lambda: sim.velocity("rov").angular[2] > 0.1, 60, every=0.02)
    assert rov.step(sim, 2).twist.twist.angular.z == pytest.approx(0.6, rel=0.05)
