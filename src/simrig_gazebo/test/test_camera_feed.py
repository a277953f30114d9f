import os
import sys
import threading

import pytest

from simrig_core.waiting import wait_until
from simrig_gazebo.bindings import message_type, transport
from simrig_gazebo.camera_feed import CameraFeed

Image = message_type("Image")


def image(second, data=b"rgb"):
    message = Image(width=1, height=1, pixel_format_type="RGB_INT8", data=data)
    message.header.stamp.sec = second
    return message


@pytest.fixture
def camera(monkeypatch):
    monkeypatch.setenv("GZ_PARTITION", f"simrig-test-{os.getpid()}")
    node = transport.Node()
    yield node.advertise("/image", Image)  # noqa: PT022 (the node must outlive its publisher)


def test_a_slow_listener_gets_the_newest_frame_and_no_backlog(camera):
    seconds, errors, may_go_on = [], [], threading.Event()

    def take_slowly(frame, _info):
        seconds.append(frame.stamp_ns // 10**9)
        may_go_on.wait(60)

    feed = CameraFeed("/image", "/camera_info", take_slowly, errors.append)
    feed.listen(True)
    # Within one process, publish_raw has delivered its message by the time it returns.
    for second in range(1, 101):
        camera.publish_raw(image(second).SerializeToString(), "gz.msgs.Image")
        wait_until(lambda: seconds, "the first frame")
    may_go_on.set()
    wait_until(lambda: seconds[-1] == 100, "the newest frame")
    feed.close()
    assert (seconds, errors) == ([1, 100], [])


def test_a_frame_of_the_wrong_length_is_reported_and_the_feed_goes_on(camera):
    frames, errors = [], []
    feed = CameraFeed(
        "/image", "/camera_info", lambda frame, _: frames.append(frame), errors.append
    )
    assert not camera.has_connections()
    feed.listen(True)
    camera.publish(image(1, b"rg"))
    assert "2 bytes are not 1 x 1 pixels of rgb8" in str(wait_until(lambda: errors, "the error"))
    camera.publish(image(2))
    assert [frame.data for frame in wait_until(lambda: frames, "a frame")] == [b"rgb"]
    feed.close()


@pytest.mark.parametrize(
    ("needs_info", "between"), [(False, {"image"}), (True, {"info"})], ids=["plain", "lens"]
)
def test_what_matters_more_is_connected_first_and_let_go_last(camera, needs_info, between):
    node, seen = transport.Node(), []
    topics = {"image": camera, "info": node.advertise("/camera_info", message_type("CameraInfo"))}

    def look(*_):
        connected = {name for name, publisher in topics.items() if publisher.has_connections()}
        if [connected] != seen[-1:]:
            seen.append(connected)

    feed = CameraFeed("/image", "/camera_info", print, print, needs_info=needs_info)
    sys.setprofile(look)  # Gazebo could render at any of these moments.
    try:
        feed.listen(True)
        feed.listen(False)
    finally:
        sys.setprofile(None)
        feed.close()
    assert seen == [set(), between, {"image", "info"}, between, set()]
