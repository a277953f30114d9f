import json
import math

import numpy as np
import pytest

from simrig_gazebo.bindings import message_type
from simrig_gazebo.noise import SensorNoise

GYRO = "angular_velocity/x"


def noise(channel, seed=1, limits=(), **numbers):
    return SensorNoise({"seed": seed, "channels": {channel: numbers}, "limits": limits})


def noisy(source, name, seconds=0.0, module=None, **fields):
    message = message_type(name, module)(**fields)
    message.header.stamp.sec, message.header.stamp.nsec = divmod(round(seconds * 1e9), 10**9)
    source.add_to(message)
    return message


def gyro(source, seconds=0.0):
    zeros = {"data": [0] * 9}
    return noisy(source, "IMU", seconds, angular_velocity_covariance=zeros).angular_velocity.x


def test_white_noise_has_its_mean_and_spread_and_no_memory():
    source = noise(GYRO, mean=0.5, stddev=0.2)
    values = np.array([gyro(source, tick / 100) for tick in range(4000)])
    assert (values.mean(), values.std()) == pytest.approx((0.5, 0.2), abs=0.01)
    assert abs(np.corrcoef(values[1:], values[:-1])[0, 1]) < 0.05


def test_the_covariance_is_that_of_the_white_noise_on_its_own_axis():
    source = noise("linear_acceleration/y", stddev=0.5, bias_mean=3)
    imu = noisy(source, "IMU", linear_acceleration_covariance={"data": [0] * 9})
    assert list(imu.linear_acceleration_covariance.data) == [0, 0, 0, 0, 0.25, 0, 0, 0, 0]
    assert (imu.linear_acceleration.x, imu.angular_velocity.y) == (0, 0)


def test_a_bias_is_drawn_once_for_a_seed_with_either_sign():
    sources = [noise(GYRO, seed, bias_mean=1.0, bias_stddev=0.1) for seed in range(1000)]
    biases = np.array([gyro(source) for source in sources])
    assert (abs(biases).mean(), abs(biases).std()) == pytest.approx((1, 0.1), abs=0.01)
    assert (biases > 0).mean() == pytest.approx(0.5, abs=0.05)
    assert gyro(sources[0], 77.7) == biases[0]


def test_a_dynamic_bias_has_the_statistics_of_gazebos_recursion():
    density, memory, period, count = 0.3, 0.2, 0.05, 8
    numbers = {"dynamic_bias_stddev": density, "dynamic_bias_correlation_time": memory}
    sources = (noise(GYRO, seed, bias_mean=0.1, **numbers) for seed in range(1500))
    paths = np.array([[gyro(each, tick * period) for tick in range(count)] for each in sources])
    random = np.random.default_rng(0)
    expected = [0.1 * random.choice((-1, 1), 100_000)]
    spread = math.sqrt(density**2 * memory / 2 * (1 - math.exp(-2 * period / memory)))
    for _ in range(count - 1):
        expected.append(
            expected[-1] * math.exp(-period / memory) + random.normal(0, spread, 100_000)
        )
    assert np.cov(paths.T) == pytest.approx(np.cov(expected), abs=0.001)


def test_a_sample_does_not_depend_on_which_others_were_taken_or_on_the_order_of_settings():
    numbers = {"stddev": 0.1, "dynamic_bias_stddev": 0.3, "dynamic_bias_correlation_time": 9.0}
    settings = {"seed": 5, "channels": {"linear_acceleration/x": numbers, GYRO: numbers}}
    twin = json.loads(json.dumps(settings, sort_keys=True))
    zeros = {
        f"{name}_covariance": {"data": [0] * 9}
        for name in ("angular_velocity", "linear_acceleration")
    }
    source = SensorNoise(settings)
    *_, last = (noisy(source, "IMU", 86_400 + tick / 100, **zeros) for tick in range(51))
    assert noisy(SensorNoise(twin), "IMU", 86_400.5, **zeros) == last
    assert noisy(SensorNoise(twin | {"seed": 6}), "IMU", 86_400.5, **zeros) != last


def test_precision_rounds_the_result():
    source = noise(GYRO, stddev=0.3, precision=0.25)
    values = {gyro(source, tick) for tick in range(100)}
    assert {-0.25, 0, 0.25} <= values
    assert all(value % 0.25 == 0 for value in values)


def test_a_fix_gets_independent_noise_in_degrees_and_wraps_at_the_date_line():
    source = noise("position_sensing/horizontal", stddev=0.01)
    fixes = [
        noisy(source, "NavSat", t, "navsat", longitude_deg=180, altitude=7) for t in range(999)
    ]
    north, east = np.array([(fix.latitude_deg, fix.longitude_deg) for fix in fixes]).T
    assert (north.std(), (east % 360).std()) == pytest.approx((0.01, 0.01), rel=0.1)
    assert abs(np.corrcoef(north, east % 360)[0, 1]) < 0.1
    assert -180 <= east.min() < east.max() <= 180
    assert {fix.altitude for fix in fixes} == {7}


def cloud_of(source, points):
    data = np.zeros((len(points), 8), "f4")
    data[:, :3], data[:, 4] = points, 42
    fields = {"width": len(points), "height": 1, "data": data.tobytes()}
    cloud = noisy(source, "PointCloudPacked", 1, "pointcloud_packed", **fields)
    result = np.frombuffer(cloud.data, "f4").reshape(-1, 8)
    assert np.array_equal(result[:, 3:], data[:, 3:])
    return result[:, :3]


def test_ranges_stay_within_the_limits_and_the_points_follow_them():
    source = noise("range", limits=(1, 5), stddev=0.1)
    true = np.repeat([-np.inf, 1, 3, 5, np.inf], 2000)
    ranges = np.array(noisy(source, "LaserScan", 1, "laserscan", ranges=true).ranges)
    too_near, near, middle, far, nothing = ranges.reshape(5, -1)
    assert (set(too_near), near.min(), far.max(), set(nothing)) == ({-np.inf}, 1, 5, {np.inf})
    assert (middle.mean(), middle.std()) == pytest.approx((3, 0.1), abs=0.006)
    ray = np.array([0.48, -0.6, 0.64])
    assert cloud_of(source, true[:, None] * ray) == pytest.approx(ranges[:, None] * ray, abs=1e-5)


def test_depths_beyond_the_clip_planes_are_lost_and_the_points_follow_them():
    source = noise("depth", limits=(1, 5), stddev=0.1)
    true = np.repeat(np.float32([1, 3, 5, np.inf]), 2000)
    depths = np.frombuffer(noisy(source, "Image", 1, data=true.tobytes()).data, "f4")
    near, middle, far, nothing = depths.reshape(4, -1)
    assert ((near == -np.inf).mean(), (far == np.inf).mean()) == pytest.approx((0.5, 0.5), abs=0.05)
    assert (middle.mean(), middle.std()) == pytest.approx((3, 0.1), abs=0.006)
    assert set(nothing) == {np.inf}
    ray = np.array([1, 0.5, 0.25])
    assert cloud_of(source, true[:, None] * ray) == pytest.approx(depths[:, None] * ray, abs=1e-5)
