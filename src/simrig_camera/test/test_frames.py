import cv2
import numpy as np
import pytest
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Image

from simrig_camera.calibration import Calibration
from simrig_camera.image_publisher import image_cdr
from simrig_camera.noise import Noise
from simrig_camera.pixels import Lens, as_array, to_jpeg
from simrig_camera.rate_cap import RateCap
from simrig_camera.video_source import VideoSource
from simrig_core.errors import InputError
from simrig_gazebo.pixel_formats import PIXEL_FORMATS, Frame, format_of_encoding

K = (100, 0, 80, 0, 100, 60, 0, 0, 1)
P = (100, 0, 80, 0, 0, 100, 60, 0, 0, 0, 1, 0)
BARREL = (-0.25, 0.12, 0.01, -0.02, 0.0)
ORANGE = {"r": 240, "g": 120, "b": 20, "a": 255}


def frame_of(pixels, encoding):
    height, width = pixels.shape[:2]
    return Frame(0, "eye", width, height, format_of_encoding(encoding), pixels.tobytes())


def orange(encoding):
    letters = encoding.removeprefix("bayer_").rstrip("168")
    levels = np.array([ORANGE[letter] for letter in letters], np.uint8)
    if encoding.startswith("bayer"):
        return frame_of(np.tile(levels.reshape(2, 2), (60, 80)), encoding)
    if encoding.endswith("16"):
        levels = levels.astype(np.uint16) * 257
    return frame_of(np.tile(levels, (120, 160, 1)), encoding)


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_UNCHANGED)


@pytest.mark.parametrize("frame_id", ["", "a", "ab", "été"])
def test_ros_reads_a_serialized_frame_of_every_format(frame_id):
    for pixel_format in PIXEL_FORMATS:
        data = bytes(range(3 * pixel_format.pixel_bytes))
        frame = Frame(7_000_000_009, frame_id, 1, 3, pixel_format, data)
        expected = Image(width=1, height=3, encoding=pixel_format.encoding, data=data)
        expected.step, expected.header.frame_id = len(data) // 3, frame_id
        expected.header.stamp.sec, expected.header.stamp.nanosec = 7, 9
        assert deserialize_message(image_cdr(frame), Image) == expected


@pytest.mark.parametrize(
    "encoding", [f.encoding for f in PIXEL_FORMATS if not f.encoding.startswith(("mono", "32F"))]
)
def test_jpeg_keeps_the_colour_of_every_format(encoding):
    wording, jpeg = to_jpeg(orange(encoding), 90)
    assert wording.endswith("; jpeg compressed bgr8")
    assert decoded(jpeg)[60, 80] == pytest.approx([20, 120, 240], abs=3)


def test_jpeg_takes_grey_and_refuses_depth():
    wording, jpeg = to_jpeg(frame_of(np.full((8, 8), 100 * 257, np.uint16), "mono16"), 90)
    assert (wording, decoded(jpeg)[4, 4]) == ("mono8; jpeg compressed mono8", 100)
    with pytest.raises(InputError, match="JPEG cannot hold 32FC1"):
        to_jpeg(frame_of(np.ones((8, 8), np.float32), "32FC1"), 90)


def test_the_centre_moves_half_a_pixel_and_the_baseline_enters_p():
    calibration = Calibration.from_gazebo(K, [0] * 5, P, baseline=0.07)
    assert calibration.k == (100, 0, 79.5, 0, 100, 59.5, 0, 0, 1)
    assert calibration.p == pytest.approx((100, 0, 79.5, -7, 0, 100, 59.5, 0, 0, 0, 1, 0))
    assert calibration.is_as_rendered


@pytest.mark.parametrize(
    ("k", "d"),
    [(K, BARREL), (K, (0.2, 0, 0, 0, 0.05)), ((90, 0, 75, 0, 95, 62, 0, 0, 1), (0,) * 5)],
)
@pytest.mark.parametrize("ray", [(0.6, -0.4), (-0.3, 0.1)])
def test_the_lens_puts_a_spot_where_opencv_projects_it(k, d, ray):
    calibration = Calibration(k, d, P)
    assert not calibration.is_as_rendered
    rows, columns = np.mgrid[:120, :160]
    squared = (columns - 80 - 100 * ray[0]) ** 2 + (rows - 60 - 100 * ray[1]) ** 2
    frame = frame_of((255 * np.exp(-squared / 4)).astype(np.uint8), "mono8")
    seen = as_array(Lens(calibration, frame).distort(frame))[..., 0]
    centre = [np.average(index, weights=seen) for index in (columns, rows)]
    expected, _ = cv2.projectPoints(
        np.array([(*ray, 1.0)]),
        np.zeros(3),
        np.zeros(3),
        np.reshape(k, (3, 3)) * 1.0,
        np.array(d) * 1.0,
    )
    assert centre == pytest.approx(expected.ravel(), abs=0.1)


def test_the_lens_keeps_a_mosaic_in_order():
    frame = orange("bayer_grbg8")
    seen = as_array(Lens(Calibration(K, BARREL, P), frame).distort(frame))
    assert np.array_equal(seen[20:100, 20:140], as_array(frame)[20:100, 20:140])


def test_the_lens_invents_no_depth_and_leaves_unseen_corners_unknown():
    frame = frame_of(np.tile(np.float32([1, 5]), (120, 80)), "32FC1")
    seen = as_array(Lens(Calibration(K, (-0.5, 0, 0, 0, 0), P), frame).distort(frame))
    assert np.isnan(seen[0, 0])
    assert set(seen[~np.isnan(seen)]) == {1, 5}


@pytest.mark.parametrize(("encoding", "dtype"), [("rgb8", np.uint8), ("rgb16", np.uint16)])
def test_noise_has_its_mean_and_spread_and_never_wraps_round(encoding, dtype):
    top = np.iinfo(dtype).max
    frame = frame_of(np.tile(dtype([0, top // 2, top]), (300, 400, 1)), encoding)
    black, grey, white = as_array(Noise(0.02, 0.05, frame, 1).add_to(frame)).T / top
    assert (grey.mean() - top // 2 / top, grey.std()) == pytest.approx((0.02, 0.05), abs=0.002)
    assert black.min() == 0 < black.max() < 0.5 < white.min() < white.max() == 1


def test_noise_depends_on_the_seed_and_the_stamp_and_not_on_earlier_frames():
    first = orange("rgb8")
    second = first._replace(stamp_ns=40_000_000)
    used = Noise(0, 0.05, first, 1)
    assert used.add_to(first).data != used.add_to(second).data
    assert used.add_to(second) == Noise(0, 0.05, first, 1).add_to(second)
    assert used.add_to(second) != Noise(0, 0.05, first, 2).add_to(second)


@pytest.mark.parametrize(("rate", "expected"), [(0, 250), (10, 100), (25, 250), (60, 250)])
def test_the_rate_cap_holds_on_average_and_after_time_goes_back(rate, expected):
    cap = RateCap(rate)
    for _ in range(2):
        assert sum(cap.admits(frame * 40_000_000) for frame in range(250)) == expected


def test_a_video_plays_in_a_loop_at_its_own_rate(tmp_path):
    path = tmp_path / "a 100%d clip.avi"
    writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 12, (32, 16))
    for level in (0, 100, 200):
        writer.write(np.full((16, 32, 3), level, np.uint8))
    writer.release()
    source = VideoSource(str((tmp_path / "a.avi").rename(path)))
    assert source.rate == 12
    assert [source.read().mean() for _ in range(5)] == pytest.approx([0, 100, 200, 0, 100], abs=4)


def test_what_is_no_video_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match=r"missing.mp4: no such camera or video"):
        VideoSource(str(tmp_path / "missing.mp4"))
    (tmp_path / "notes.mp4").write_text("no video")
    with pytest.raises(InputError, match=r"notes.mp4: .*is it a video file"):
        VideoSource(str(tmp_path / "notes.mp4"))
