"""Roboy's head camera, a camera with a lens, and a video file as the real camera."""

import json
import math

import cv2
import numpy as np
import pytest
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from roboy_communication_middleware.msg import JointCommand
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
from std_msgs.msg import String

from simrig_bringup.installed import shipped
from simrig_core.transforms import Transform
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.conversions import to_seconds
from simrig_tests.nodes import node_program
from simrig_tests.run import Run
from simrig_tests.tf import TfTree

IMAGE, INFO = "/roboy/camera/image_raw", "/roboy/camera/camera_info"
REAL = "/zed/rgb/image_raw_color"
RED_BALL = (1.9, 0.45, 0.8)
VIDEO_FRAMES = 25
LENS_CAMERA = """
<model name="tripod"><static>true</static><pose>1.2 -0.1 1.1 0 0 0</pose><link name="link">
  <sensor name="lens" type="camera"><topic>lens/image</topic><update_rate>25</update_rate>
    <camera>
      <horizontal_fov>1.7</horizontal_fov><image><width>320</width><height>240</height></image>
      <distortion><k1>-0.1</k1><k2>0.01</k2><p1>0.002</p1><p2>-0.003</p2></distortion>
    </camera>
  </sensor>
</link></model>
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("camera")
    video = folder / "a clip.avi"
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter_fourcc(*"MJPG"), 25, (1280, 720))
    for index in range(VIDEO_FRAMES):
        pixels = np.zeros((720, 1280, 3), np.uint8)
        pixels[:360] = (255, 10 * index, 0)
        writer.write(pixels)
    writer.release()
    world = folder / "camera.world"
    text = shipped("worlds", "camera.world").read_text()
    world.write_text(text.replace("</world>", f"{LENS_CAMERA}</world>"))
    with Run("roboy", world=world, camera_rate=25, shadows=False, real_camera=video) as started:
        yield started


def pixels_of(image):
    return np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3)


def stamp_of(message):
    return to_seconds(message.header.stamp)


def centre_of_red(rgb):
    red, green, blue = rgb.astype(int).transpose(2, 0, 1)
    rows, columns = np.nonzero((red > 40) & (red > 1.6 * green) & (abs(green - blue) < 15))
    assert len(rows) > 100, "the red ball is not in the picture"
    return columns.mean(), rows.mean()


def project(point, world_from_camera, info):
    in_camera = np.array([world_from_camera.inverse().apply(point)])
    k, d = np.reshape(info.k, (3, 3)), np.array(info.d)
    return cv2.projectPoints(in_camera, np.zeros(3), np.zeros(3), k, d)[0].ravel()


def turn_head(run, yaw, pitch):
    """Return a simulated time by which the head has turned."""
    command = JointCommand(link_name=["neck_3", "neck_4"], angle=[yaw, pitch])

    def has_turned(state):
        run.ros.publish("/roboy/middleware/JointCommand", command)
        angles = dict(zip(state.name, state.position, strict=True))
        return (angles["neck_3"], angles["neck_4"]) == pytest.approx((yaw, pitch), abs=1e-5)

    with run.ros.listen("/joint_states", JointState) as states:
        return stamp_of(states.latest(has_turned))


def test_the_ball_is_where_camera_info_and_tf_put_it_as_the_head_turns(run):
    seen = []
    with (
        TfTree(run.ros) as tree,
        run.ros.listen(IMAGE, Image) as images,
        run.ros.listen(INFO, CameraInfo) as infos,
    ):
        for yaw, pitch in ((0.0, 0.0), (0.6, 0.4), (-0.2, -0.15)):
            turned_at = turn_head(run, yaw, pitch)
            image = images.latest(lambda message, at=turned_at: stamp_of(message) > at + 0.1)
            wait_until(
                lambda at=turned_at: "head" in tree.edges and stamp_of(tree.edges["head"]) >= at,
                "the turned head in TF",
            )
            expected = project(RED_BALL, tree.world_pose(image.header.frame_id), infos.latest())
            seen.append(centre_of_red(pixels_of(image)))
            print(f"{math.dist(seen[-1], expected):.2f} pixels off")
            assert math.dist(seen[-1], expected) < 2
        assert tree.edges[image.header.frame_id].header.frame_id == "camera_link"
    assert min(math.dist(seen[0], later) for later in seen[1:]) > 50


def test_frames_come_at_the_chosen_rate_each_with_its_camera_info(run):
    with run.ros.listen(INFO, CameraInfo, keep=1000) as infos:
        infos.next()
        with run.ros.listen(IMAGE, Image, keep=12) as images:
            wait_until(lambda: images.count >= 12, "12 frames")
        frames = images.messages
        info = infos.latest(lambda message: stamp_of(message) > stamp_of(frames[-1]))
    assert all(image.header in [i.header for i in infos.messages] for image in frames)
    assert np.median(np.diff(list(map(stamp_of, frames)))) == pytest.approx(1 / 25, abs=0.0011)
    image = frames[0]
    assert (image.width, image.height, image.encoding, image.step) == (640, 480, "rgb8", 1920)
    focal = 320 / math.tan(1.6962634 / 2)
    assert list(info.k) == pytest.approx([focal, 0, 319.5, 0, focal, 239.5, 0, 0, 1], abs=0.01)
    assert (info.width, info.height, info.distortion_model) == (640, 480, "plumb_bob")
    assert list(info.d) == [0] * 5
    # The scene stands still, so two frames differ by their noise alone.
    noise = np.std(pixels_of(frames[-1]) / 255 - pixels_of(frames[-2]) / 255) / math.sqrt(2)
    assert noise == pytest.approx(0.007, rel=0.05)


def test_the_jpeg_shows_the_same_picture(run):
    with (
        run.ros.listen(f"{IMAGE}/compressed", CompressedImage) as jpegs,
        run.ros.listen(IMAGE, Image) as images,
    ):
        jpeg, image = jpegs.next(), images.next()
    assert jpeg.format == "rgb8; jpeg compressed bgr8"
    assert jpeg.header.frame_id == image.header.frame_id
    bgr = cv2.imdecode(np.frombuffer(jpeg.data, np.uint8), cv2.IMREAD_COLOR)
    assert np.abs(bgr[..., ::-1].astype(int) - pixels_of(image)).mean() < 4


def test_the_clock_stays_steady_behind_camera_frames(run):
    with (
        run.ros.listen(IMAGE, Image) as images,
        run.ros.listen("/clock", Clock, QoSProfile(depth=1000), keep=100_000) as clock,
    ):
        wait_until(lambda: images.count >= 25, "25 frames")
    gaps = np.diff([to_seconds(message.clock) for message in clock.messages])
    assert gaps.min() > 0
    # A clock that waited behind the frames would move a whole frame's period at a time.
    assert np.percentile(gaps, 90) < 0.5 / 25
    assert run.ros.node.count_publishers("/clock") == 1


def test_a_lens_bends_the_picture_as_camera_info_says(run):
    world_from_camera = Transform.from_xyz_rpy((1.2, -0.1, 1.1), (-math.pi / 2, 0, -math.pi / 2))
    topics = {"gz_image_topic": "/lens/image", "image_topic": "/right/image_raw"}
    with (
        node_program("simrig_camera", "relay", run.env, **topics, max_rate=5, baseline=0.1),
        run.ros.listen("/right/camera_info", CameraInfo, keep=3) as infos,
        run.ros.listen("/right/image_raw", Image) as images,
    ):
        wait_until(lambda: infos.count >= 4, "four frames")
        info, image = infos.latest(), images.next()
    assert list(info.d) == pytest.approx([-0.1, 0.01, 0.002, -0.003, 0])
    assert info.p[3] == pytest.approx(-0.1 * info.p[0])
    assert np.diff(list(map(stamp_of, infos.messages))) == pytest.approx(0.2, abs=0.05)
    seen = centre_of_red(pixels_of(image))
    assert math.dist(seen, project(RED_BALL, world_from_camera, info)) < 2
    info.d = [0.0] * 5
    assert math.dist(seen, project(RED_BALL, world_from_camera, info)) > 5


def test_a_video_file_plays_whole_to_a_best_effort_listener_even_in_a_pause(run):
    numbers = []

    def take(image):
        numbers.append(round(pixels_of(image)[0, 0, 1] / 10))

    run.pause()
    with run.ros.listen(REAL, Image) as images:
        image = images.next()
    listener = run.ros.node.create_subscription(Image, REAL, take, qos_profile_sensor_data)
    wait_until(lambda: len(numbers) > 40, "40 frames")
    run.ros.node.destroy_subscription(listener)
    run.pause(False)
    assert (image.width, image.height, image.encoding) == (1280, 720, "bgr8")
    assert pixels_of(image)[0, 0, ::2] == pytest.approx([255, 0], abs=5)
    assert pixels_of(image)[-1, 0] == pytest.approx([0, 0, 0], abs=5)
    assert np.mean(np.diff(numbers) % VIDEO_FRAMES == 1) > 0.9


def test_the_viewer_is_told_of_every_camera(run):
    with run.ros.listen("/sim/scenario", String, qos.LATCHED) as scenario:
        hints = json.loads(scenario.latest().data)
    topics = [camera["compressed_topic"] for camera in hints["cameras"]]
    assert topics == [f"{IMAGE}/compressed", "/lens/image_raw/compressed"]
    assert hints["real_camera_topic"] == REAL


def test_frames_go_on_after_a_reset(run):
    with run.ros.listen(IMAGE, Image) as images:
        before = stamp_of(images.latest(lambda image: stamp_of(image) > 2))
        run.reset()
        first = stamp_of(images.latest(lambda image: stamp_of(image) < before, timeout=30))
        images.latest(lambda image: first < stamp_of(image) < before, timeout=30)
    assert first < 1
