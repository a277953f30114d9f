"""A boat's sensors over a user's seabed: their errors, the Ping's cone, and waves for a lidar."""

import math

import numpy as np
import pytest
from PIL import Image
from sensor_msgs.msg import Imu, NavSatFix, Range

from simrig_core.transforms import Transform
from simrig_ros.client import Client
from simrig_tests.sailing import boat_config, time_of

SLOPE = 0.25
"""Of the seabed, which rises to the north from z = -6 at the origin."""
PARTS = [
    "{type: ping_singlebeam, name: cone, xyz: 0 0 -0.1, sensor: {cone: 25deg, rate: 2}}",
    "{slot: ping, of: ping_mount, sensor: {noise: 0.05, rate: 20},"
    " bridge: {ros_type_name: sensor_msgs/msg/Range}}",
    "{type: gps, name: gps, xyz: 0 0 0.2,"
    " sensor: {rate: 100, noise: 0.5, bias: 2, vertical_noise: 1}}",
    "{type: imu, name: imu, xyz: 0 0 0.2, sensor: {gyro_noise: 0.01, accel_bias: 0.2}}",
    "{type: lidar, name: lidar, xyz: 0 0 1.5, rpy: 0 35deg 0, sensor: {rate: 1, fov: 60deg}}",
]


@pytest.fixture(scope="module")
def shared(start_shared_sim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sensors")
    Image.fromarray(np.array([[255] * 4, [128] * 4, [1] * 4], "u1")).save(folder / "bed.png")
    span = (-11 - 10 / 254, -1)
    seabed = {"seabed": folder / "bed.png", "seabed_size": (60, 40), "seabed_z": span}
    config = boat_config(folder / "boat.yaml", parts=PARTS)
    return start_shared_sim("boat", config=config, waves=0, seed=5, rosbridge=False, **seabed)


@pytest.fixture
def sim(shared):
    shared.reset()
    return shared


def errors_of(boat):
    """Return the GPS's in metres, and the gyro's."""
    fix, imu = (boat.sensor(name).read().data for name in ("gps", "imu"))
    place = (fix.longitude - 10.25) * 64_870, (fix.latitude - 54.45) * 111_313, fix.altitude
    return *(place - boat.link_pose("gps").position), *imu.angular_velocity


def test_errors_have_their_sizes_and_a_seed_repeats_them(sim):
    boat, rows, echoes = sim.robot(), [], []
    for number in range(1, 401):
        sim.step(seconds=0.01)
        rows.append(errors_of(boat))
        if number % 5 == 0:
            _, y, z = Transform(*boat.link_pose("ping_beam")).apply(
                (*boat.sensor("ping").read().data, 0, 0)
            )
            echoes.append(z + 6 - SLOPE * y)
    assert np.std(rows, axis=0) == pytest.approx([0.5, 0.5, 1, 0.01, 0.01, 0.01], rel=0.15)
    east, north, up = np.mean(rows, axis=0)[:3]
    assert abs(up) < 0.15 < min(math.hypot(east, north), abs(east - north))
    assert (np.mean(echoes), np.std(echoes)) == pytest.approx((0, 0.05), abs=0.02)
    sim.reset()
    sim.step(seconds=0.01)
    assert errors_of(boat) == pytest.approx(rows[0], abs=1e-6)


def test_messages_state_the_variance_of_noise_and_bias_together(sim):
    topics = {"gps/fix": NavSatFix, "imu/data": Imu, "ping/range": Range}
    with Client(sim.domain_id) as ros:
        listeners = [ros.listen(f"/blueboat/{topic}", kind) for topic, kind in topics.items()]
        sim.run_until(lambda: all(each.count for each in listeners), 60, every=0.1)
        sim.step(seconds=0.1)
        fix, imu, echo = (e.latest(lambda m: time_of(m) > sim.time - 0.001) for e in listeners)
    assert list(fix.position_covariance) == [4.25, 0, 0, 0, 4.25, 0, 0, 0, 1]
    assert fix.position_covariance_type == NavSatFix.COVARIANCE_TYPE_DIAGONAL_KNOWN
    assert fix.latitude == sim.robot().sensor("gps").read().data.latitude
    assert imu.angular_velocity_covariance[::4] == pytest.approx([1e-4] * 3)
    assert imu.linear_acceleration_covariance[::4] == pytest.approx([0.04] * 3)
    assert echo.variance == pytest.approx(0.0025)


def test_the_cone_hears_the_nearest_of_a_slope(sim):
    sim.step(seconds=1)
    cone = sim.robot().sensor("cone")
    _, y, z = sim.robot().link_pose("cone_beam").position
    tilt, below = math.atan(SLOPE), z + 6 - SLOPE * y
    expected = below * math.cos(tilt) / math.cos(tilt - math.radians(12.5))
    assert cone.read().data == pytest.approx([expected], abs=0.03)
    assert below - expected > 0.15
    assert cone.directions().tolist() == [[1, 0, 0]]


def test_gazebo_renders_the_surface_that_floats_the_boat(sim):
    boat = sim.robot()
    for weather in ({"waves": (0.5, 4, 2)}, {"waves": 0, "swell": (0.6, 3, -1)}):
        sim.set_weather(**weather)
        sim.step(seconds=3)
        lidar = boat.sensor("lidar")
        pose = Transform(*boat.link_pose("lidar_scan"))
        x, y, z = np.array(
            [pose.apply(p) for p in lidar.directions() * lidar.read().data[:, None]]
        ).T
        assert np.abs(z).max() > 0.05
        assert z == pytest.approx(sim.sea_level(x, y), abs=0.01)
