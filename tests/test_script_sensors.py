"""Sensors in lockstep, and `seed`, on a rig that has every kind and looks at a red wall."""

import math
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, Image, Imu, LaserScan, NavSatFix, PointCloud2

import simrig
from simrig_bringup.tether import tethered
from simrig_ros.client import Client
from simrig_ros.conversions import to_seconds
from simrig_tests.run import Run
from simrig_tests.tiers import starting_gazebo

WALL = 3.0
"""The x of its face. The sensors are at x = 0, and far enough above the ground not to see it."""
HEIGHT = 10.0
WIDTH, ROWS, FOV = 64, 48, 1.0
FOCAL_LENGTH = WIDTH / 2 / math.tan(FOV / 2)


def camera(name, kind, rate, pixels="R8G8B8", stddev=0, more="", pose="0 0 0 0 0 0"):
    noise = f"<noise><type>gaussian</type><stddev>{stddev}</stddev></noise>" * bool(stddev)
    return f"""<sensor name="{name}" type="{kind}"><pose>{pose}</pose>
      <update_rate>{rate}</update_rate><camera><horizontal_fov>{FOV}</horizontal_fov>
      <image><width>{WIDTH}</width><height>{ROWS}</height><format>{pixels}</format></image>
      {noise}{more}</camera></sensor>"""


def lidar(name, rate, rows, stddev):
    tilt = 0.2 * (rows > 1)
    return f"""<sensor name="{name}" type="gpu_lidar"><update_rate>{rate}</update_rate><lidar><scan>
      <horizontal><samples>101</samples><min_angle>-0.3</min_angle><max_angle>0.5</max_angle>
      </horizontal><vertical><samples>{rows}</samples>
      <min_angle>{-tilt}</min_angle><max_angle>{tilt / 2}</max_angle></vertical></scan>
      <range><min>0.1</min><max>20</max></range>
      <noise><type>gaussian</type><stddev>{stddev}</stddev></noise></lidar></sensor>"""


def gaussian(tag, stddev):
    return f'<{tag}><noise type="gaussian"><stddev>{stddev}</stddev></noise></{tag}>'


EYES = "".join(
    f"""<camera name="{side}"><pose>0 {y} 0 0 0 0</pose><horizontal_fov>{FOV}</horizontal_fov>
    <image><width>{WIDTH}</width><height>{ROWS}</height></image></camera>"""
    for side, y in (("left", 0.25), ("right", -0.25))
)
RIG = f"""<sdf version="1.9"><model name="rig"><link name="base">
  {camera("eye", "camera", 30, stddev=0.02, more="<distortion><k1>0.2</k1></distortion>")}
  {camera("grey", "camera", 3, "L8")}
  {camera("deep", "camera", 3, "L16", stddev=0.01)}
  {camera("depth", "depth_camera", 3, stddev=0.05)}
  {camera("kinect", "rgbd_camera", 3, stddev=0.03)}
  {camera("up", "depth_camera", 7, pose=f"-5 0 0 0 {-math.pi / 2} 0")}
  {camera("snap", "camera", 3, more="<triggered>true</triggered>")}
  <sensor name="pair" type="multicamera"><update_rate>3</update_rate>{EYES}</sensor>
  {lidar("scan", 7, 1, 0)}
  {lidar("cloud", 3, 16, 0.04)}
  <sensor name="imu" type="imu"><pose>0 0 0 {math.pi / 2} 0 0</pose><update_rate>300</update_rate>
    <imu><orientation_reference_frame><localization>ENU</localization></orientation_reference_frame>
    <angular_velocity>{gaussian("z", 0.1)}</angular_velocity></imu></sensor>
  <sensor name="each_step" type="imu"/>
  <sensor name="gps" type="navsat"><update_rate>3</update_rate>
    <navsat><position_sensing>{gaussian("vertical", 0.5)}</position_sensing></navsat></sensor>
</link></model></sdf>"""
SCENARIO = f"""
version: 2
robots:
  - {{name: rig, kind: robot, model: rig.sdf, pose: [0, 0, {HEIGHT}]}}
objects:
  - {{name: wall, box: [1, 18, 18], pose: [{WALL + 0.5}, 0, {HEIGHT}], static: true, colour: red}}
  - {{name: plate, box: [2, 2, 0.2], pose: [-5, 0, {HEIGHT + 5}]}}
"""
PERIODS = {"eye": 33, "scan": 142, "up": 142, "kinect": 333, "imu": 3, "each_step": 1, "gps": 333}
"""In milliseconds."""
NOISY = {"eye", "deep", "depth", "kinect", "cloud", "imu", "gps"}


def start(target, **arguments):
    starting_gazebo()
    return simrig.start(target, rosbridge=False, **arguments)


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rig")
    (folder / "rig.sdf").write_text(RIG)
    (folder / "rig.yaml").write_text(SCENARIO)
    return folder / "rig.yaml"


def read(sim, name):
    return sim.robot().sensor(name).read()


def episode(sim):
    """Return the stamp and the bytes of each sensor's samples, while the rig moves."""
    names = [name for name in sim.robot().sensors if name != "snap"]
    samples = {name: [] for name in names}
    for steps in (1, 140, 207):
        sim.step(steps)
        for name in names:
            stamp, data = read(sim, name)
            samples[name].append((stamp, data.tobytes()))
        sim.set_pose("rig", (-steps / 200, 0, HEIGHT))
    return samples


def differing(first, second):
    return {name for name in first if first[name] != second[name]}


def move_wall(sim, face):
    sim.set_pose("wall", (face + 0.5, 0, HEIGHT))


def is_red(pixels):
    return pixels[..., 0] > 2.0 * pixels[..., 1]


@pytest.fixture(scope="module")
def first_episodes():
    """By seed, what a run gave straight after its start."""
    return {}


@pytest.fixture(scope="class")
def running(scenario, first_episodes):
    with start(scenario, seed=1) as sim:
        first_episodes[1] = episode(sim)
        yield sim


class TestOneRun:
    @pytest.fixture
    def sim(self, running):
        running.reset()
        return running

    def test_an_episode_after_a_reset_is_the_same(self, sim, first_episodes):
        assert not differing(first_episodes[1], episode(sim))

    def test_at_the_start_only_what_is_rendered_has_a_sample(self, sim):
        assert [read(sim, name).stamp for name in ("eye", "kinect", "cloud")] == [0, 0, 0]
        with pytest.raises(simrig.SimrigError, match=r"imu.*no sample by 0 s; step the simulation"):
            read(sim, "imu")
        with pytest.raises(simrig.SimrigError, match=r"snap.*trigger it first"):
            read(sim, "snap")

    def test_an_unknown_name_is_answered_with_the_valid_ones(self, sim):
        with pytest.raises(simrig.InputError, match=r"'pair'.*pair_left"):
            read(sim, "pair")

    def test_each_stamp_is_the_last_multiple_of_the_period(self, sim):
        now = 0
        for steps in (1, 1, 30, 1, 1, 31, 1, 75, 1, 1, 189, 1, 1, 97):
            sim.step(steps)
            now += steps
            for name, period in PERIODS.items():
                first = name in ("imu", "gps")
                assert read(sim, name).stamp == max(now // period * period, first) / 1000, name

    def test_a_frame_shows_a_falling_plate_as_it_is_at_that_very_step(self, sim):
        for _ in range(3):
            sim.step(PERIODS["up"])
            underside = sim.pose("plate").position[2] - 0.1
            # It falls by over a millimetre in a step, and on while the frame is rendered.
            sim.step(20)
            assert read(sim, "up").data[24, 32] == pytest.approx(underside - HEIGHT, abs=1e-4)
            sim.step(PERIODS["up"] - 20)

    def test_a_scan_shows_the_wall_where_it_was_when_the_scan_was_due(self, sim):
        slant = 1 / np.cos(np.linspace(-0.3, 0.5, 101))
        sim.step(PERIODS["scan"] - 1)
        move_wall(sim, 5)
        assert read(sim, "scan").data == pytest.approx(WALL * slant, rel=0.005)
        sim.step()
        move_wall(sim, 50)
        assert read(sim, "scan").data == pytest.approx(5 * slant, rel=0.005)
        sim.step(PERIODS["scan"])
        assert set(read(sim, "scan").data) == {math.inf}

    def test_the_points_of_a_3d_lidar_lie_on_the_wall_with_their_noise(self, sim):
        cloud = sim.robot().sensor("cloud")
        ranges, rays = cloud.read().data, cloud.directions()
        assert (ranges.shape, rays.shape) == ((16, 101), (16, 101, 3))
        errors = ranges - WALL / rays[..., 0]
        assert (errors.mean(), errors.std()) == pytest.approx((0, 0.04), abs=0.004)

    def test_each_kind_of_camera_has_its_shape_and_its_noise(self, sim):
        eye, grey, deep, depth, kinect = (
            read(sim, name).data for name in ("eye", "grey", "deep", "depth", "kinect")
        )
        assert (eye.shape, eye.dtype) == ((ROWS, WIDTH, 3), np.uint8)
        assert {each.shape for each in (grey, deep, depth, kinect)} == {(ROWS, WIDTH)}
        assert (grey.dtype, deep.dtype, depth.dtype) == (np.uint8, np.uint16, np.float32)
        assert is_red(eye.mean(axis=(0, 1)))
        assert is_red(kinect.colour).all()
        assert (depth.mean(), depth.std()) == pytest.approx((WALL, 0.05), abs=0.003)
        assert (kinect.depth.mean(), kinect.depth.std()) == pytest.approx((WALL, 0.03), abs=0.002)
        sim.step(333)
        for name, before, white, stddev in (("eye", eye, 255, 0.02), ("deep", deep, 65535, 0.01)):
            change = (read(sim, name).data / white - before / white).reshape(ROWS * WIDTH, -1)
            assert change[:, 0].std() / math.sqrt(2) == pytest.approx(stddev, rel=0.06)

    def test_each_eye_of_a_pair_sees_the_walls_edge_where_its_calibration_says(self, sim):
        sim.set_pose("wall", (WALL + 0.5, -8.5, HEIGHT))  # Its left edge is at y = 0.5.
        sim.step(333)
        for name, y in (("pair_left", 0.25), ("pair_right", -0.25)):
            eye = sim.robot().sensor(name)
            k = eye.calibration().k
            assert (k[0, 0], k[0, 2]) == pytest.approx((FOCAL_LENGTH, (WIDTH - 1) / 2), abs=0.01)
            edge = is_red(eye.read().data[10]).argmax() - 0.5
            assert edge == pytest.approx(k[0, 2] - k[0, 0] * (0.5 - y) / WALL, abs=1)

    def test_an_imu_at_rest_on_its_side_feels_gravity_along_y(self, sim):
        samples = []
        for _ in range(300):
            sim.step(PERIODS["imu"])
            samples.append(read(sim, "imu").data)
        last, rates = samples[-1], np.array(samples)["angular_velocity"]
        assert last.linear_acceleration == pytest.approx((0, 9.8, 0), abs=0.01)
        assert last.orientation == pytest.approx((0.5**0.5, 0, 0, 0.5**0.5), abs=1e-4)
        assert rates.std(axis=0) == pytest.approx((0, 0, 0.1), abs=0.012)

    def test_a_gps_follows_the_rig_north(self, sim):
        sim.set_pose("rig", (0, 110.574, HEIGHT))  # A thousandth of a degree, at the equator.
        sim.step(333)
        fix = read(sim, "gps").data
        assert (fix.latitude, fix.longitude) == pytest.approx((0.001, 0), abs=1e-7)
        assert 0.002 < abs(fix.altitude - HEIGHT) < 2

    def test_a_sample_is_the_callers_own(self, sim):
        read(sim, "grey").data[:] = 0
        assert read(sim, "grey").data.all()

    def test_ros_gets_the_same_numbers(self, sim):
        kinds = {f"{name}/image_raw": Image for name in ("eye", "deep", "depth", "kinect")}
        kinds |= {f"{name}/points": PointCloud2 for name in ("cloud", "depth", "kinect")}
        kinds |= {"kinect/depth/image_raw": Image, "eye/camera_info": CameraInfo}
        kinds |= {"cloud": LaserScan, "imu": Imu, "gps": NavSatFix}
        with Client(sim.domain_id) as ros:
            listeners = {topic: ros.listen(f"/rig/{topic}", kind) for topic, kind in kinds.items()}
            sim.run_until(lambda: all(each.count for each in listeners.values()), 60)
            sim.step(333)
            got = {topic: same_moment(sim, topic, each) for topic, each in listeners.items()}
        data = {name: read(sim, name).data for name in NOISY}
        for name in ("eye", "deep", "depth"):
            assert bytes(got[f"{name}/image_raw"].data) == data[name].tobytes()
        assert bytes(got["kinect/image_raw"].data) == data["kinect"].colour.tobytes()
        assert bytes(got["kinect/depth/image_raw"].data) == data["kinect"].depth.tobytes()
        assert points_of(got["kinect/points"])[..., 0] == pytest.approx(data["kinect"].depth)
        assert points_of(got["depth/points"])[..., 0] == pytest.approx(data["depth"])
        points = data["cloud"][..., None] * sim.robot().sensor("cloud").directions()
        assert points_of(got["cloud/points"]) == pytest.approx(points, abs=1e-4)
        assert list(got["cloud"].ranges) == list(np.float32(data["cloud"][8]))
        assert got["imu"].angular_velocity.z == data["imu"].angular_velocity[2]
        assert got["imu"].angular_velocity_covariance == pytest.approx([0] * 8 + [0.01])
        assert got["gps"].altitude == data["gps"].altitude
        info, calibration = got["eye/camera_info"], sim.robot().sensor("eye").calibration()
        assert [*info.k, *info.d, *info.p] == list(np.concatenate(calibration, axis=None))

    def test_a_world_that_runs_free_gives_what_is_due_or_newer(self, sim):
        sim.run()
        while (before := sim.time) < 0.8:
            for name in ("eye", "kinect"):
                stamp = read(sim, name).stamp
                assert before - PERIODS[name] / 1000 < stamp + 1e-9 <= sim.time + 0.002


def same_moment(sim, topic, listener):
    stamp = read(sim, topic.partition("/")[0]).stamp
    return listener.latest(lambda message: abs(to_seconds(message.header.stamp) - stamp) < 1e-6)


def points_of(cloud):
    return np.frombuffer(cloud.data, "f4").reshape(cloud.height, cloud.width, -1)[..., :3]


def first_episode(first_episodes, scenario, seed):
    if seed not in first_episodes:
        with start(scenario, seed=seed) as sim:
            first_episodes[seed] = episode(sim)
    return first_episodes[seed]


def test_another_launch_on_a_busy_machine_is_the_same(scenario, first_episodes):
    expected = first_episode(first_episodes, scenario, 1)
    with start(scenario, seed=1) as sim, ExitStack() as stack:
        for _ in range(4):
            hog = subprocess.Popen(tethered((sys.executable, "-c", "while True: pass")))
            stack.enter_context(hog)
            stack.callback(hog.kill)
        assert not differing(expected, episode(sim))


def test_another_seed_changes_the_noise_and_nothing_else(scenario, first_episodes):
    assert differing(*(first_episode(first_episodes, scenario, seed) for seed in (1, 2))) == NOISY


def test_with_no_seed_gazebos_noise_is_as_large_and_ros_gets_the_same_frame(
    scenario, first_episodes
):
    seeded = first_episode(first_episodes, scenario, 1)
    with start(scenario) as sim, Client(sim.domain_id) as ros:
        assert differing(seeded, episode(sim)) == NOISY
        sim.reset()
        cloud = sim.robot().sensor("cloud")
        errors = cloud.read().data - WALL / cloud.directions()[..., 0]
        assert (errors.std(), read(sim, "depth").data.std()) == pytest.approx((0.04, 0.05), rel=0.1)
        images = ros.listen("/rig/eye/image_raw", Image)
        sim.run_until(lambda: images.count, 60)
        sim.step(33)
        assert bytes(same_moment(sim, "eye", images).data) == read(sim, "eye").data.tobytes()


@pytest.mark.parametrize("step_us", [4000, 700])
def test_a_step_that_divides_no_period_takes_each_sample_once_it_is_due(scenario, step_us):
    physics = (
        f'<physics name="p" type="dart"><max_step_size>{step_us / 1e6}</max_step_size></physics>'
    )
    world = scenario.with_name(f"step_{step_us}.sdf")
    world.write_text(f'<sdf version="1.9"><world name="w">{physics}</world></sdf>')
    with start(scenario, world=world, seed=1) as sim:
        expected = {}
        for now in range(step_us, 150_000, step_us):
            sim.step()
            for name, period in ((name, PERIODS[name] * 1000) for name in ("eye", "scan", "imu")):
                if now // period > (now - step_us) // period or (name, now) == ("imu", step_us):
                    expected[name] = now / 1e6
                assert read(sim, name).stamp == pytest.approx(expected.get(name, 0), abs=1e-6)


@pytest.mark.parametrize("paused", [False, True])
def test_a_script_that_connects_gets_each_sample_from_then_on(scenario, first_episodes, paused):
    expected = first_episode(first_episodes, scenario, 1)
    with Run(scenario, seed=1, paused=paused) as run:
        run.ros.listen("/rig/eye/image_raw", Image).latest()
        with simrig.connect(run.domain_id) as sim:
            for name in ("imu", "kinect", "eye") if paused else ():
                with pytest.raises(simrig.SimrigError, match="step the simulation first"):
                    read(sim, name)
            sim.step(333)
            now = round(sim.time * 1000)
            for name, period in PERIODS.items():
                assert read(sim, name).stamp == now // period * period / 1000, name
            assert is_red(read(sim, "kinect").data.colour).all()
            sim.reset()
            assert not differing(expected, episode(sim))


def test_a_boats_sensors_have_its_parts_names():
    with start("boat", config="survey_boat", camera_rate=1) as sim:
        boat = sim.robot()
        assert sorted(boat.sensors) == ["camera", "gps", "imu", "lidar", "ping"]
        sim.spawn("shoal", box=(9, 9, 1), pose=(0, 0, -2.5), static=True)
        sim.step(seconds=1)
        (depth,) = read(sim, "ping").data
        assert depth == pytest.approx(boat.link_pose("ping_beam").position[2] + 2, abs=0.01)
        assert read(sim, "imu").data.orientation == pytest.approx(boat.pose.rotation, abs=1e-3)
        assert read(sim, "camera").stamp == 1


def test_roboys_frames_follow_its_head_and_repeat_with_their_shadows():
    def frames(sim):
        yield read(sim, "camera").data
        for yaw in (-0.3, 0.0, 0.3):
            sim.step(99)
            sim.robot().command({"neck_3": yaw})
            sim.step()
            yield read(sim, "camera").data

    with start("roboy", camera_rate=10, seed=1) as sim:
        first = list(frames(sim))
        sim.reset()
        assert np.array_equal(first, list(frames(sim)))
    # The red ball on the table goes right as the head turns left, in the step of the command.
    reds = (is_red(frame) & (frame[..., 0] > 100) for frame in first)
    at_start, right, ahead, left = (np.nonzero(red)[1].mean() for red in reds)
    assert right + 50 < ahead < left - 50
    assert ahead == pytest.approx(at_start, abs=1)


def test_a_reset_while_a_frame_is_being_rendered_leaves_the_camera_working():
    with start("roboy", camera_rate=10) as sim:
        for _ in range(3):
            sim.step(seconds=0.5)
            sim.reset()
            sim.step(seconds=0.1)
            assert read(sim, "camera").stamp == pytest.approx(0.1)
