"""A run is recorded, and then replayed, watched and filmed with no Gazebo."""

import math
import resource
import shutil
import subprocess
from collections import defaultdict
from itertools import pairwise

import cv2
import numpy as np
import pytest
from mcap.reader import make_reader
from PIL import Image
from playwright.sync_api import expect
from rclpy.serialization import deserialize_message
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64, String
from std_srvs.srv import SetBool
from visualization_msgs.msg import MarkerArray

import simrig
from simrig_core.waiting import wait_until
from simrig_record.names import SECOND
from simrig_record.reading.bag import Bag
from simrig_ros import qos
from simrig_ros.conversions import to_seconds, to_stamp
from simrig_ros.interfaces import find_type
from simrig_tests.nodes import node_program, private_graph
from simrig_tests.rosbridge import http_get
from simrig_tests.run import SIMRIG, Run, assert_all_end, having
from simrig_tests.tiers import starting_gazebo
from simrig_tests.viewer import Viewer, chromium, where

RED, MAGENTA = (1, 0, 0), (1, 0, 1)
CAMERA = "/crane/eye/image_raw"
SHIFT = 2.1
"""Of the second episode: the first takes 2 s."""

CRANE = """<robot name="crane">
  <link name="base"><visual><geometry><box size="0.2 0.2 1"/></geometry>
    <origin xyz="0 0 0.5"/></visual></link>
  <link name="jib"><visual><origin xyz="1 0 0"/>
    <geometry><mesh filename="parts/a ball.obj" scale="0.15 0.15 0.15"/></geometry></visual></link>
  <joint name="slew" type="continuous">
    <parent link="base"/><child link="jib"/><axis xyz="0 0 1"/><origin xyz="0 0 1"/>
  </joint>
  <gazebo reference="base"><sensor name="eye" type="camera">
    <pose>0.11 0 1 0 0 0</pose><update_rate>25</update_rate><topic>crane/eye/image_raw</topic>
    <camera><horizontal_fov>2</horizontal_fov><image><width>160</width><height>120</height></image></camera>
  </sensor></gazebo>
</robot>"""
OCTAHEDRON = """mtllib paint.mtl
v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\nvt 0.5 0.5\nvn 0 0 1\nusemtl paint
""" + "".join(
    f"f {a}/1/1 {b}/1/1 {c}/1/1\n"
    for a, b, c in ("135", "325", "245", "415", "316", "236", "426", "146")
)


def slew_at(seconds):
    """The joint's angle in the recording: it sweeps, and after the reset it stands."""
    return 0.5 * seconds - 0.5 if seconds <= 2 else -0.3


def read(path):
    """Return each topic's messages with their times, by `mcap`'s own reader."""
    topics = defaultdict(list)
    with open(path, "rb") as file:
        reader = make_reader(file, validate_crcs=True)
        rows = list(reader.iter_messages(log_time_order=False))
    assert all(a.log_time <= b.log_time for (*_, a), (*_, b) in pairwise(rows))
    for schema, channel, row in rows:
        message = deserialize_message(row.data, find_type(schema.name, "msg"))
        topics[channel.topic].append((row.log_time / SECOND, message))
    return topics


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """A script's recording, with a reset, a textured mesh and a crate. Its files are then gone."""
    starting_gazebo()
    folder = tmp_path_factory.mktemp("record")
    (parts := folder / "crane/parts").mkdir(parents=True)
    (parts / "a ball.obj").write_text(OCTAHEDRON)
    (parts / "paint.mtl").write_text("newmtl paint\nKd 1 1 1\nmap_Kd paint.png\n")
    Image.new("RGB", (4, 4), (255, 0, 0)).save(parts / "paint.png")
    (model := folder / "crane/crane.urdf").write_text(CRANE)
    with simrig.start(model, record=(file := folder / "a run.mcap"), rosbridge=False) as sim:
        for frame in range(1, 51):
            sim.robot().command({"slew": slew_at(frame / 25)})
            sim.step(seconds=0.04)
        sim.reset()
        sim.robot().command({"slew": slew_at(3)})
        sim.spawn("crate", box=(0.4, 0.4, 0.4), pose=(0, 1), colour=MAGENTA, static=True)
        sim.step(seconds=1)
    shutil.rmtree(model.parent)
    return file


def test_a_script_records_every_frame_and_state_at_its_time_across_a_reset(recording):
    topics = read(recording)
    frames = topics[f"{CAMERA}/compressed"]
    expected = [n / 25 for n in range(51)] + [SHIFT + n / 25 for n in range(26)]
    assert sorted({to_seconds(frame.header.stamp) for _, frame in frames}) == pytest.approx(
        expected
    )
    assert CAMERA not in topics
    stamps = [to_seconds(state.header.stamp) for _, state in topics["/joint_states"]]
    assert stamps == sorted(stamps)
    assert stamps[-1] == topics["/clock"][-1][0] == pytest.approx(SHIFT + 1)
    assert max(b - a for a, b in pairwise(stamps) if not a < SHIFT < b + 0.001) < 0.02
    for stamp, (_, state) in zip(stamps, topics["/joint_states"], strict=True):
        if 0 < stamp <= 2 or stamp > SHIFT:
            assert state.position[0] == pytest.approx(slew_at(math.ceil(stamp * 25 - 1e-6) / 25))
    assert [time for time, _ in topics["/recording/reset"]] == [SHIFT]


@pytest.fixture(scope="module")
def replay(recording):
    command = (*SIMRIG, "replay")
    with Run(str(recording), command=command, rosbridge="simrig", paused=True) as run:
        yield run


def seek(run, seconds):
    run.ros.publish("/replay/seek", Float64(data=seconds))
    with run.ros.listen("/replay/position", Float64, qos.LATCHED) as position:
        position.latest(lambda now: now.data == pytest.approx(seconds))


def test_a_replay_needs_no_gazebo_and_a_late_listener_gets_the_moment(replay):
    assert not having("gz sim", replay.program.children())
    for seconds, models in ((3.0, {"crate"}), (1.0, set())):
        seek(replay, seconds)
        with replay.ros.listen("/joint_states", JointState) as states:
            states.latest(lambda state, at=seconds: state.position[0] == pytest.approx(slew_at(at)))
        with replay.ros.listen("/scene", MarkerArray, qos.LATCHED) as scene:
            assert {marker.ns for marker in scene.latest().markers} & {"crate"} == models


def test_a_replay_publishes_each_message_in_turn_and_pauses_at_the_end(replay, recording):
    recorded = [state for time, state in read(recording)["/joint_states"] if time > 0.5]
    seek(replay, 0.5)
    with (
        replay.ros.listen("/joint_states", JointState, qos.COMMANDS, keep=1000) as states,
        replay.ros.listen("/sim/paused", Bool, qos.LATCHED) as paused,
    ):
        states.latest()
        replay.pause(False)
        states.latest(lambda state: state == recorded[-1])
        paused.latest(lambda message: message.data)
        heard = [state for state in states.messages if to_seconds(state.header.stamp) > 0.5]
    assert heard[: len(recorded)] == recorded


def test_the_viewer_has_a_slider_pause_and_speed_and_the_files_own_meshes(replay):
    seek(replay, 0.0)
    with chromium() as start, Viewer(start(), replay.port) as viewer:
        assert viewer.offered_tools() == ["Inspect"]
        assert len(where(viewer.picture(), RED)) > 100
        slider = viewer.page.get_by_role("slider", name="Time")
        slider.fill("3")
        viewer.wait_for_joint("slew", "-17.2°")
        wait_until(lambda: len(where(viewer.picture(), MAGENTA)) > 100, "the crate")
        slider.fill("1.8")
        viewer.wait_for_joint("slew", "22.9°")
        viewer.page.get_by_label("Speed").select_option("0.25")
        with replay.ros.listen("/replay/speed", Float64, qos.LATCHED) as speed:
            speed.latest(lambda message: message.data == 0.25)
        viewer.button("Play").click()
        expect(viewer.page.get_by_role("region", name="Replay")).to_contain_text("0:03.1 / 0:03.1")
        expect(viewer.button("Play")).to_be_visible()
        viewer.button("Camera").click()
        expect(viewer.page.locator(".feed-caption")).to_contain_text(
            "160 \N{MULTIPLICATION SIGN} 120"
        )


def film(recording, out, *words):
    """Return the frames of a new video, as rows of red, green and blue."""
    done = subprocess.run(
        [*SIMRIG, "video", recording, out, *words], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "100%" in done.stderr
    video = cv2.VideoCapture(str(out))
    frames = []
    while (frame := video.read()[1]) is not None:
        frames.append(frame[..., ::-1].astype(int))
    return frames


def test_a_video_of_the_robots_camera_shows_the_ball_where_the_lens_puts_it(recording, tmp_path):
    frames = film(
        recording, tmp_path / "eye.mp4", "camera:=crane", "start:=0.2", "end:=2", "fps:=5"
    )
    assert len(frames) == 10
    for number, frame in enumerate(frames, 1):
        angle = slew_at(number / 5)
        column = 80 - 80 / math.tan(1) * math.sin(angle) / (math.cos(angle) - 0.11)
        assert where(frame, RED)[:, 0].mean() == pytest.approx(column, abs=2)


def test_a_spectator_sees_the_ball_where_perspective_puts_it(recording, tmp_path):
    words = ("eye:=4,0,1", "look_at:=0,0,1", "size:=320x180", "start:=0.4", "fps:=1.25")
    frames = film(recording, tmp_path / "a film.mp4", *words)
    focal = 90 / math.tan(math.radians(21))
    for seconds, frame in zip((0.4, 1.2, 2.0, 2.8), frames, strict=True):
        angle = slew_at(seconds)
        column = 160 + focal * math.sin(angle) / (4 - math.cos(angle))
        assert where(frame, RED).mean(axis=0) == pytest.approx((column, 90), abs=2)
        assert (len(where(frame, MAGENTA)) > 50) == (seconds > SHIFT)


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (("up", "record:=taken.mcap"), "taken.mcap exists, and is never overwritten"),
        (("up", "record:=a.bag"), "record must end in .mcap"),
        (("up", "record:=gone/a.mcap"), "there is no folder"),
        (("up", "record_topics:=a b"), "takes ROS names with * and ?"),
        (("replay", "taken.mcap", "port:=9999"), "neither an MCAP file nor a ROS 2 bag"),
        (("replay", "taken.mcap", "sped:=2"), "speed"),
        (("video", "a.mcap", "taken.mp4"), "taken.mp4 exists, and is never overwritten"),
    ],
)
def test_bad_input_is_named_and_changes_no_file(tmp_path, words, problem):
    for name in ("taken.mcap", "taken.mp4"):
        (tmp_path / name).write_text("mine")
    with private_graph() as (_, env):
        done = subprocess.run(
            [*SIMRIG, *words], cwd=tmp_path, env=env, capture_output=True, text=True
        )
    assert (done.returncode, problem in done.stderr) == (2, True), done.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine", "mine"]


def test_the_button_records_and_offers_the_download_and_a_kill_loses_little(tmp_path):
    with Run("walker", rosbridge="simrig", record_folder=tmp_path / "new") as run:
        with chromium() as start, Viewer(start(), run.port) as viewer:
            viewer.button("Record run").click()
            expect(viewer.button("Stop recording")).to_be_visible()
            wait_until(lambda: next(tmp_path.glob("new/*")).stat().st_size > 5000, "a chunk")
            viewer.button("Stop recording").click()
            with viewer.page.expect_download() as download:
                viewer.page.get_by_role("link", name="Download recording").click()
            (file,) = tmp_path.glob("new/walker_*.mcap")
            assert download.value.suggested_filename == file.name
            assert download.value.path().read_bytes() == file.read_bytes()
        assert {"/scene", "/sim/scenario", "/tf", "/walker/odom"} <= read(file).keys()
        shutil.copy(file, file.with_name("other.mcap"))
        for name in ("other.mcap", "..%2Fworld.sdf"):
            assert http_get(run.port, f"/recordings/{name}")[0] == 404

        second = run.ros.call("/sim/record", SetBool, data=True).message
        assert second != str(file)
        run.wait_sim(4)
        processes, killed_at = run.program.children(), run.sim_time()
        run.program.process.kill()
        assert_all_end(processes)
    bag = Bag(tmp_path / second)
    assert "was cut off" in bag.remarks[0]
    assert killed_at - 2 < bag.end / SECOND


def test_a_file_that_cannot_grow_ends_the_recording_and_not_the_run(tmp_path):
    noise, file = np.random.default_rng(1), tmp_path / "full.mcap"
    with (
        private_graph() as (ros, env),
        node_program("simrig_record", "recorder", env, file=file) as recorder,
    ):
        resource.prlimit(recorder.process.pid, resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))
        sent = []
        noises, ticks = (
            ros.node.create_publisher(kind, topic, qos.COMMANDS)
            for kind, topic in ((String, "/noise"), (Clock, "/clock"))
        )

        def send_until_full():
            sent.append(String(data=noise.bytes(4000).hex()))
            noises.publish(sent[-1])
            ticks.publish(Clock(clock=to_stamp(len(sent))))
            return "cannot grow: File too large" in recorder.output

        wait_until(send_until_full, "the disk to fill")
        answer = ros.call("/sim/record", SetBool, data=False)
        assert (answer.success, answer.message) == (False, "nothing is being recorded")
    kept = [deserialize_message(entry.data, String) for entry in Bag(file).forwards(["/noise"])]
    assert len(kept) > 100
    assert kept == sent[sent.index(kept[0]) :][: len(kept)]
