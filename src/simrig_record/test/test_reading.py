"""Bags that `rosbags` has written, as `ros2 bag record` does, and files that are cut off."""

import math
import sys
from pathlib import Path
from subprocess import check_output

import pytest
from geometry_msgs.msg import TransformStamped
from mcap.writer import Writer as McapWriter
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_record.names import SECOND
from simrig_record.reading.bag import Bag
from simrig_record.reading.staging import ModelOptions, stage
from simrig_record.writing.bag_file import BagFile, Source
from simrig_ros import qos
from simrig_ros.conversions import to_stamp, to_tf
from simrig_ros.interfaces import type_name

EPOCH = 1_700_000_000
URDF = """<robot name="crane">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="base"><visual><geometry><box size="1 1 0.2"/></geometry></visual></link>
  <link name="jib"><visual>
    <origin xyz="1 0 0"/><geometry><sphere radius="0.1"/></geometry><material name="red"/>
  </visual></link>
  <link name="tip"/>
  <joint name="slew" type="continuous">
    <parent link="base"/><child link="jib"/><axis xyz="0 0 1"/><origin xyz="0 0 1"/>
  </joint>
  <joint name="weld" type="fixed">
    <parent link="jib"/><child link="tip"/><origin xyz="2 0 0"/>
  </joint>
</robot>"""


def drive(seconds):
    """Yield a real robot's messages: it goes along x at 1 m/s, and slews at 0.1 rad/s."""
    for tenth in range(10 * seconds + 1):
        stamp = to_stamp(EPOCH + tenth / 10)
        place = to_tf("odom", "base", Transform((tenth / 10, 0, 0)), stamp)
        yield tenth / 10, "/tf", TFMessage(transforms=[place])
        state = JointState(name=["slew"], position=[tenth / 100])
        state.header.stamp = stamp
        yield tenth / 10, "/joint_states", state


def write_bag(folder, messages, storage=StoragePlugin.MCAP, compression=CompressionMode.NONE):
    store, connections = get_typestore(Stores.ROS2_JAZZY), {}
    writer = Writer(folder, version=9, storage_plugin=storage)
    writer.set_compression(compression, CompressionFormat.ZSTD)
    with writer:
        for seconds, topic, message in messages:
            if topic not in connections:
                connections[topic] = writer.add_connection(
                    topic, type_name(type(message)), typestore=store
                )
            time = EPOCH * SECOND + round(seconds * SECOND)
            writer.write(connections[topic], time, serialize_message(message))
    return folder


def place_of(frame, entries):
    """Return a frame's position in the world, from these messages."""
    edges = {
        edge.child_frame_id: edge
        for entry in entries
        if entry.topic in ("/tf", "/tf_static")
        for edge in deserialize_message(entry.data, TFMessage).transforms
    }
    pose = Transform()
    while frame != "world":
        p, q = edges[frame].transform.translation, edges[frame].transform.rotation
        pose = Transform((p.x, p.y, p.z), (q.x, q.y, q.z, q.w)) @ pose
        frame = edges[frame].header.frame_id
    return pose.position


@pytest.mark.parametrize("storage", StoragePlugin)
@pytest.mark.parametrize("has_description", [False, True])
def test_a_real_robots_bag_is_whole_at_any_moment(tmp_path, storage, has_description):
    (model := tmp_path / "crane.urdf").write_text(URDF)
    own = [(0, "/robot_description", String(data=URDF))] * has_description
    bag = write_bag(tmp_path / "bag", [*own, *drive(20)], storage)
    show = stage(bag, ModelOptions(None if has_description else model, None), tmp_path / "meshes")
    assert show.bag.remarks == []
    for seconds in (17, 0, 3, 20):
        entries = show.at(show.bag.start + seconds * SECOND)
        tip = (seconds + 2 * math.cos(seconds / 10), 2 * math.sin(seconds / 10), 1)
        assert place_of("tip", entries) == pytest.approx(tip)
    (scene,) = (deserialize_message(e.data, MarkerArray) for e in entries if e.topic == "/scene")
    (ball,) = (marker for marker in scene.markers if marker.type == Marker.SPHERE)
    assert (ball.header.frame_id, ball.pose.position.x, ball.scale.x) == ("jib", 1, 0.2)
    assert (ball.color.r, ball.color.g) == (1, 0)
    assert show.offer["robots"][0]["is_mobile"]
    assert sum(entry.topic == "/joint_states" for entry in show.after(-1)) == 201


def test_a_jump_finds_a_frame_that_has_long_been_at_rest(tmp_path):
    def crate(x):
        return TFMessage(transforms=[to_tf("world", "crate", Transform((x, 0, 0)), to_stamp(0))])

    messages = [*drive(20), (1, "/tf", crate(1)), (9, "/tf", crate(2))]
    bag = write_bag(tmp_path / "bag", sorted(messages, key=lambda each: each[0]))
    show = stage(bag, ModelOptions(None, None), tmp_path / "meshes")
    places = [place_of("crate", show.at(show.bag.start + s * SECOND))[0] for s in (20, 0, 8, 9)]
    assert places == [2, 1, 1, 2]
    assert show.bag.remarks == [
        "the bag has no robot_description; to see the robot, give model:=FILE"
    ]


def test_a_jump_repeats_no_command(tmp_path):
    commands = [(1, "/joint_commands", JointState()), (2, "/say", String(data="go"))]
    bag = write_bag(
        tmp_path / "bag", [(0, "/tf", TFMessage(transforms=[TransformStamped()])), *commands]
    )
    show = stage(bag, ModelOptions(None, None), tmp_path / "meshes")
    assert not {entry.topic for entry in show.at(show.bag.end)} & {"/joint_commands", "/say"}


@pytest.fixture
def counted(tmp_path):
    """A recording of ten chunks, each of one number, and the file's size after each."""
    file, sizes = BagFile(path := tmp_path / "whole.mcap"), []
    for number in range(10):
        data = serialize_message(String(data=str(number)))
        file.add(Source("/count", String, [qos.STREAM]), number, data)
        file.flush()
        sizes.append(path.stat().st_size)
    file.finish()
    return path, sizes


def test_a_file_that_is_cut_off_anywhere_gives_all_that_was_flushed(counted, tmp_path):
    path, sizes = counted
    content, cut = path.read_bytes(), tmp_path / "cut.mcap"
    for length in range(sizes[0], len(content), 7):
        cut.write_bytes(content[:length])
        bag = Bag(cut)
        times = [entry.time for entry in bag.forwards(["/count"])]
        assert times == list(range(len(times)))
        assert len(times) >= sum(size <= length for size in sizes)
        assert "was cut off" in bag.remarks[0]


def test_a_damaged_chunk_is_named_and_the_rest_is_played(counted, capsys):
    path, sizes = counted
    content = bytearray(path.read_bytes())
    content[sizes[3] + 70] ^= 0xFF
    path.write_bytes(content)
    assert [entry.time for entry in Bag(path).forwards(["/count"])] == [0, 1, 2, 3, 5, 6, 7, 8, 9]
    assert f"damaged at byte {sizes[3]}" in capsys.readouterr().err


def test_a_file_with_no_chunks_and_a_type_that_is_not_installed(tmp_path):
    with (path := tmp_path / "loose.mcap").open("wb") as file:
        writer = McapWriter(file, use_chunking=False)
        writer.start("ros2")
        for topic, kind in (("/say", "std_msgs/msg/String"), ("/odd", "their_msgs/msg/Odd")):
            channel = writer.register_channel(topic, "cdr", writer.register_schema(kind, "", b""))
            for time in (5, 3):
                writer.add_message(channel, time, serialize_message(String()), time)
        writer.finish()
    show = stage(path, ModelOptions(None, None), tmp_path / "meshes")
    assert [(entry.time, entry.topic) for entry in show.after(-1)] == [(3, "/say"), (5, "/say")]
    assert "/odd is not played: the message type 'their_msgs/msg/Odd' is not" in show.bag.remarks[0]


def test_an_attachment_stays_inside_the_folder(tmp_path):
    with (path := tmp_path / "a.mcap").open("wb") as file:
        writer = McapWriter(file)
        writer.start("ros2")
        schema = writer.register_schema("std_msgs/msg/String", "", b"")
        writer.add_message(writer.register_channel("/a", "cdr", schema), 0, b"", 0)
        writer.add_attachment(0, 0, "file:///%2E%2E/../out.stl", "", b"solid")
        writer.finish()
    stage(path, ModelOptions(None, None), tmp_path / "deep/meshes")
    assert list(tmp_path.rglob("out.stl")) == [tmp_path / "deep/meshes/out.stl"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, "cannot read it: No such file"),
        (b"", "neither an MCAP file nor a ROS 2 bag"),
        (b"#ROSBAG V2.0\n", "a ROS 1 bag"),
        (b"\x89MCAP0\r\n", "it holds no ROS 2 message"),
        (b"SQLite format 3\0" + bytes(200), "not a bag, or a damaged one"),
    ],
)
def test_what_is_no_bag_is_named(tmp_path, content, problem):
    if content is not None:
        (tmp_path / "a.mcap").write_bytes(content)
    with pytest.raises(InputError, match=f"a.mcap: .*{problem}"):
        Bag(tmp_path / "a.mcap")


@pytest.mark.parametrize("mode", [CompressionMode.FILE, CompressionMode.MESSAGE])
def test_a_bag_that_rosbag2_has_compressed_is_refused(tmp_path, mode):
    with pytest.raises(InputError, match="--compression-mode"):
        Bag(write_bag(tmp_path / "bag", drive(1), StoragePlugin.SQLITE3, mode))


def test_a_folder_of_several_recordings_is_not_taken_for_one(counted):
    (counted[0].parent / "other.mcap").write_bytes(counted[0].read_bytes())
    with pytest.raises(InputError, match="several recordings"):
        Bag(Path(counted[0].parent))


def test_replay_and_video_load_nothing_of_gazebo():
    code = "import sys, simrig_record.video, simrig_record.player; print(*sys.modules)"
    loaded = check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert not {name.partition(".")[0] for name in loaded} & {"gz", "sdformat14"}
