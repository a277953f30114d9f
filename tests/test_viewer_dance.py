"""Making a dance in the browser, for Roboy in Gazebo."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect
from roboy_communication_middleware.msg import Pose
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger

from simrig_bringup.installed import shipped
from simrig_core.waiting import wait_until
from simrig_dance.dance_file import read_dance
from simrig_ros.conversions import to_seconds
from simrig_tests.puppet import positions_of
from simrig_tests.run import Run
from simrig_tests.viewer import Viewer, chromium, link_pose

SIZE = (1000, 600)
BEND = """version: 2
units: degrees
loop: false
tracks:
  knee_left: [[0, 0], [1, 40]]
root:
  x: [[0, 0], [1, 0.2]]
  z: [[0, 0], [1, 0.1]]
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("dance") / "mine.yaml").write_text(
        "units: degrees\nloop: false\ntracks: {neck_3: [[0, 0]]}"
    )
    return path


@pytest.fixture(scope="module")
def run(file):
    arguments = {"camera": False, "pose": "1,2,0.002,0,0,90deg"}
    with Run("roboy", rosbridge="simrig", dance=file, **arguments) as run:
        assert run.ros.call("/dance/stop", Trigger).success
        yield run


@pytest.fixture(scope="module")
def tab(run):
    with chromium() as start, Viewer(start(), run.port, size=SIZE) as viewer:
        yield viewer


@pytest.fixture
def viewer(run, tab):
    if not tab.page.get_by_role("region", name="Timeline").is_visible():
        tab.button("Timeline").click()
    yield tab
    if tab.button("New").is_enabled():
        tab.button("New").click()
    assert run.ros.call("/dance/stop", Trigger).success
    run.pause(False)
    run.reset()
    for joint in ("knee_left", "elbow_left", "elbow_right", "neck_3"):
        tab.wait_for_joint(joint, "0.0°")


@pytest.fixture
def poses(run):
    with run.ros.listen("/roboy/simulation/roboy_pose", Pose) as listener:
        yield listener


@pytest.fixture
def states(run):
    with run.ros.listen("/joint_states", JointState, keep=2000) as listener:
        yield listener


def degrees_of(state, joint):
    return round(math.degrees(positions_of(state)[joint]), 1)


def pose(viewer, joint, degrees):
    viewer.page.get_by_role("slider", name=joint).fill(str(degrees))
    viewer.wait_for_joint(joint, f"{degrees:.1f}°")


def open_file(viewer, text, name="given.yaml"):
    with viewer.page.expect_file_chooser() as chooser:
        viewer.button("Open").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def keys_of(viewer):
    return viewer.page.locator(".ruler .key")


def on_ruler(viewer, seconds):
    box = viewer.page.locator(".ruler").bounding_box()
    return box["x"] + box["width"] * seconds / 5, box["y"] + 0.7 * box["height"]


def shift_of(message, start):
    return tuple(np.subtract(link_pose(message, "hip").position, start))


def test_reach_keeps_a_hand_under_the_pointer_and_can_be_undone(viewer, poses, states):
    def link_at(point):
        viewer.page.mouse.click(*point)
        return viewer.card.text_content()

    start = link_pose(poses.next(), "hand_right").position
    viewer.use("Inspect")
    grip = (459, 280)
    wait_until(lambda: link_at(grip).startswith("hand_right"), "the hand under the pointer")
    viewer.use("Reach")
    there = (grip[0] - 50, grip[1] - 70)
    viewer.page.mouse.move(*grip)
    viewer.page.mouse.down()
    viewer.page.mouse.move(*there, steps=6)
    expect(viewer.card.get_by_role("definition").last).to_have_text("0 mm")
    goal = [
        float(word) for word in viewer.card.get_by_role("definition").first.inner_text().split()[:3]
    ]
    viewer.page.mouse.up()
    poses.latest(lambda m: math.dist(link_pose(m, "hand_right").position, goal) < 0.002)
    assert goal[2] - start[2] > 0.2
    viewer.page.keyboard.press("Control+z")
    poses.latest(lambda m: math.dist(link_pose(m, "hand_right").position, start) < 1e-3)
    viewer.wait_for_joint("shoulder_side_right", "0.0°")
    viewer.button("Redo posing").click()
    poses.latest(lambda m: math.dist(link_pose(m, "hand_right").position, goal) < 0.002)


def test_keys_are_made_moved_scrubbed_and_deleted_and_survive_a_reload(viewer, states, tmp_path):
    for degrees in (0, 60, 20):
        pose(viewer, "elbow_left", degrees)
        viewer.button("Key pose").click()
    viewer.page.get_by_label("Smooth").uncheck()
    viewer.drag(on_ruler(viewer, 2), on_ruler(viewer, 3))
    viewer.page.mouse.click(*on_ruler(viewer, 2))
    states.latest(lambda state: degrees_of(state, "elbow_left") == 40)
    viewer.button("Key at 1 s").click()
    viewer.page.keyboard.press("ArrowRight")
    viewer.page.reload()
    viewer.wait_until_drawn()
    track = read_dance(viewer.download(tmp_path)).tracks["elbow_left"]
    assert track.times == (0, 1.1, 3)
    assert np.degrees(track.positions) == pytest.approx((0, 60, 20))
    viewer.button("Key at 1.1 s").click()
    viewer.button("Delete key").click()
    expect(keys_of(viewer)).to_have_count(2)
    viewer.button("Undo posing").click()
    expect(keys_of(viewer)).to_have_count(3)


def test_a_shipped_dance_is_downloaded_as_it_was_opened(viewer, tmp_path):
    original = shipped("config/dances/roboy.yaml")
    open_file(viewer, original.read_text())
    expect(keys_of(viewer)).not_to_have_count(0)
    given, got = read_dance(original), read_dance(saved := viewer.download(tmp_path))
    assert "version: 1" in saved.read_text()
    assert (got.smooth, got.loop, got.speed) == (given.smooth, given.loop, given.speed)
    assert dict(keyframes_of(got)) == dict(keyframes_of(given))
    open_file(viewer, BEND.replace("knee_left", "<b>tail"))
    expect(viewer.page.get_by_role("log")).to_contain_text("given.yaml:5: unknown joint <b>tail")
    assert dict(keyframes_of(read_dance(viewer.download(tmp_path)))) == dict(keyframes_of(given))


def keyframes_of(dance):
    return [(name, (track.times, track.positions)) for name, track in dance.tracks.items()]


def test_it_plays_in_simulated_time_with_its_root_and_waits_in_a_pause(run, viewer, poses, states):
    start = link_pose(poses.next(), "hip").position
    open_file(viewer, BEND.replace("[1,", "[2,"))
    pose(viewer, "knee_left", 5)
    run.pause()
    viewer.button("Play").click()
    viewer.wait_for_joint("knee_left", "0.0°")
    expect(viewer.page.get_by_role("log")).to_contain_text("paused")
    run.step(500)
    states.latest(lambda state: degrees_of(state, "knee_left") == 10)
    run.pause(False)
    expect(viewer.button("Play")).to_be_visible()
    # The robot's own x is the world's y.
    poses.latest(lambda message: shift_of(message, start) == pytest.approx((0, 0.2, 0.1), abs=1e-3))


def test_a_recording_holds_what_was_performed_and_the_run_plays_its_file(
    run, viewer, poses, states, file, tmp_path
):
    start = link_pose(poses.next(), "hip").position
    viewer.use("Move")
    viewer.button("Lift").click()
    viewer.button("Record").click()
    expect(viewer.page.get_by_label("Playhead")).not_to_have_value("0")
    pose(viewer, "neck_3", 30)
    run.wait_sim(0.5)
    pose(viewer, "neck_3", -20)
    viewer.reach_for(chest := (500, 200))
    viewer.drag(chest, (500, 150))
    run.wait_sim(0.5)
    lift = shift_of(poses.next(), start)[2]
    expect(viewer.page.get_by_label("Frame rate")).to_have_text("still")
    viewer.button("Stop").click()
    viewer.page.get_by_label("Loop").uncheck()
    dance = read_dance(saved := viewer.download(tmp_path))
    turn = dance.tracks["neck_3"]
    stamps = [to_seconds(s.header.stamp) for s in states.messages if degrees_of(s, "neck_3") == 30]
    held = [t for t, at in zip(turn.times, turn.positions, strict=True) if at > 0.52]
    assert max(held) - min(held) == pytest.approx(max(stamps) - min(stamps), abs=0.2)
    assert (dance.root["z"].positions[-1], lift > 0.1) == (pytest.approx(lift, abs=0.001), True)

    file.write_text(saved.read_text())
    run.reset()
    assert run.ros.call("/dance/start", Trigger).success
    states.latest(lambda state: degrees_of(state, "neck_3") == 30)
    poses.latest(lambda message: shift_of(message, start) == pytest.approx((0, 0, lift), abs=1e-3))


def test_start_reads_the_file_again_and_a_bad_edit_keeps_the_old_dance(run, viewer, poses, file):
    def wait_for_shift(*shift):
        poses.latest(lambda message: shift_of(message, start) == pytest.approx(shift, abs=1e-6))

    def start_with(text):
        file.write_text(text)
        return run.ros.call("/dance/start", Trigger)

    start = link_pose(poses.next(), "hip").position
    run.pause()
    run.reset()
    assert start_with(BEND).success
    run.step(505)
    wait_for_shift(0, 0.1, 0.05)
    answer = start_with(BEND.replace("40", "400"))
    assert not answer.success
    assert "mine.yaml:5: knee_left is at 400 at 1 s, but its limits" in answer.message
    run.step(1100)
    wait_for_shift(0, 0.2, 0.1)
    run.reset()
    run.step(255)
    wait_for_shift(0, 0.05, 0.025)
    assert start_with("units: degrees\ntracks: {neck_3: [[0, 0]]}").success
    run.step(20)
    wait_for_shift(0, 0, 0)
