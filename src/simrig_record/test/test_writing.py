"""Messages go in as a run sends them; `mcap`'s own reader and `rosbags` read the file."""

import math

import pytest
import yaml
from geometry_msgs.msg import PoseStamped, TransformStamped, TwistStamped
from mcap.reader import make_reader
from nav_msgs.msg import Path
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.highlevel import AnyReader
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from simrig_msgs.msg import SeaState
from std_msgs.msg import Header, String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from simrig_record.names import COMPRESSED_IMAGE, IMAGE, SECOND
from simrig_record.writing.bag_file import Source
from simrig_record.writing.recording import Recording
from simrig_record.writing.selection import Selection
from simrig_record.writing.stamps import first_stamp, shifted
from simrig_ros import qos
from simrig_ros.conversions import to_seconds, to_stamp
from simrig_ros.interfaces import find_type


def header(seconds, frame=""):
    return Header(stamp=to_stamp(seconds), frame_id=frame)


def tick(seconds):
    return "/clock", Clock(clock=to_stamp(seconds))


def state(seconds, position=0.0):
    return "/joint_states", JointState(header=header(seconds), name=["a"], position=[position])


def record(path, arrivals):
    """Each arrival is a wall-clock second, a topic and a message. Return what the file has."""
    recording = Recording(path, pytest.fail)
    for wall, topic, message in arrivals:
        source = Source(topic, type(message), [qos.LATCHED if "sea" in topic else qos.STREAM])
        recording.add(round(wall * SECOND), source, serialize_message(message))
        recording.write(round(wall * SECOND))
    recording.finish()
    with path.open("rb") as file:
        return [
            (m.log_time / SECOND, c.topic, deserialize_message(m.data, find_type(s.name, "msg")))
            for s, c, m in make_reader(file).iter_messages(log_time_order=False)
        ]


def on(topic, rows):
    return [(time, message) for time, name, message in rows if name == topic]


def test_a_message_is_filed_under_its_stamp_however_late_it_comes(tmp_path):
    ticks = [(1 + n / 100, *tick(5 + n / 50)) for n in range(200)]
    others = [(1.5, *state(5.7)), (1.505, "/word", String(data="a")), (1.6, *state(6.23))]
    rows = record(tmp_path / "a.mcap", sorted(ticks + others, key=lambda each: each[0]))
    assert [time for time, _ in on("/joint_states", rows)] == [5.7, 6.23]
    assert [time for time, _ in on("/word", rows)] == [6.0]
    assert [row[0] for row in rows] == sorted(row[0] for row in rows)


def test_time_goes_on_across_a_reset_even_where_topics_overtake_the_clock(tmp_path):
    arrivals = [
        *((n / 10, *tick(n)) for n in range(4)),
        (0.35, *state(3, 1.0)),
        (0.39, *state(0, 3.0)),  # Before the clock has told of the reset.
        (0.40, *tick(0)),
        (0.41, *state(3.004, 2.0)),  # After it has.
        (0.50, *tick(1)),
        (0.51, *state(1, 4.0)),
        (0.52, "/cmd_vel", TwistStamped()),
        (0.53, "/goal", PoseStamped(header=header(1.7e9))),
    ]
    rows = record(tmp_path / "a.mcap", arrivals)
    found = [(t, to_seconds(m.header.stamp), *m.position) for t, m in on("/joint_states", rows)]
    assert found == [(3, 3, 1), (3.004, 3.004, 2), (3.1, 3.1, 3), (4.1, 4.1, 4)]
    assert [to_seconds(m.clock) for _, m in on("/clock", rows)] == [0, 1, 2, 3, 3.1, 4.1]
    assert [(t, to_seconds(m)) for t, m in on("/recording/reset", rows)] == [(3.1, 3.1)]
    assert to_seconds(on("/cmd_vel", rows)[0][1].header.stamp) == 0
    assert [(t, to_seconds(m.header.stamp)) for t, m in on("/goal", rows)] == [(4.1, 1.7e9)]


def test_the_waves_begin_anew_at_a_reset(tmp_path):
    sea = SeaState(frequency=[1.3], phase=[0.4])
    arrivals = [(0, *tick(0)), (0.1, "/sea/state", sea), (5, *tick(7)), (6, *tick(0))]
    _, (shift, later) = on("/sea/state", record(tmp_path / "a.mcap", arrivals))
    assert to_seconds(later.header.stamp) == shift == 7.1
    assert math.cos(later.phase[0] - 1.3 * (shift + 2)) == pytest.approx(math.cos(0.4 - 1.3 * 2))


def test_only_a_still_worlds_repeats_are_left_out(tmp_path):
    words = [("/word", String(data="a"))] * 3 + [("/cmd_vel", TwistStamped())] * 3
    messages = [tick(1), tick(1), *(state(1, at) for at in (1.0, 1.0, 2.0, 1.0)), *words]
    rows = record(tmp_path / "a.mcap", [(n, *each) for n, each in enumerate(messages)])
    assert [message.position[0] for _, message in on("/joint_states", rows)] == [1, 2, 1]
    assert [len(on(topic, rows)) for topic in ("/clock", "/word", "/cmd_vel")] == [1, 3, 3]


@pytest.mark.parametrize(
    "make",
    [
        lambda at: TFMessage(
            transforms=[
                TransformStamped(header=header(at + n, "f" * n), child_frame_id="c" * 2 * n)
                for n in range(9)
            ]
        ),
        lambda at: Path(header=header(at), poses=[PoseStamped(header=header(at + 1, "ab"))] * 2),
        lambda at: MarkerArray(markers=[Marker(header=header(at), text="abc", ns="x")] * 2),
    ],
)
def test_every_stamp_in_a_message_is_moved_and_nothing_else(make):
    kind, data = type(make(0)), serialize_message(make(1.75))
    assert first_stamp(data, kind) == 1_750_000_000
    moved = shifted(data, kind, SECOND // 2, zero_is_a_time=False)
    assert deserialize_message(moved, kind) == make(2.25)
    assert shifted(data[:7], kind, SECOND, zero_is_a_time=False) == data[:7]


def test_the_file_has_what_ros2_bag_play_reads(tmp_path):
    path = tmp_path / "a.mcap"
    waves = ("amplitude", "wave_number_x", "wave_number_y", "frequency", "phase")
    sea = SeaState(gusts=3.0, **{name: [0.5] for name in (*waves, "earlier_amplitude")})
    record(path, [(0, *tick(2)), (0.1, "/sea/state", sea), (1, *tick(4))])
    with path.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        assert reader.get_header().profile == "ros2"
        assert all(chunk.message_index_offsets for chunk in reader.get_summary().chunk_indexes)
        (metadata,) = reader.iter_metadata()
    facts = yaml.safe_load(metadata.metadata["serialized_metadata"])
    assert (metadata.name, facts["version"], facts["message_count"]) == ("rosbag2", 9, 3)
    assert facts["duration"] == {"nanoseconds": 2 * SECOND}
    with AnyReader([path]) as reader:
        offers = {
            c.topic: c.ext.offered_qos_profiles[0].durability.name for c in reader.connections
        }
        seas = [
            reader.deserialize(data, each.msgtype)
            for each, _, data in reader.messages()
            if each.topic == "/sea/state"
        ]
    assert offers == {"/clock": "VOLATILE", "/sea/state": "TRANSIENT_LOCAL"}
    assert [sea.gusts for sea in seas] == [3.0]


def test_a_file_is_never_overwritten(tmp_path):
    (path := tmp_path / "a.mcap").write_text("mine")
    with pytest.raises(FileExistsError):
        Recording(path, print)
    assert path.read_text() == "mine"


GRAPH = {
    **dict.fromkeys(("/clock", "/tf", "/a/odom", "/a/tf_static", "/sim/paused"), ""),
    "/go/_action/status": "",
    **dict.fromkeys(("/a/image", "/a/depth", "/b/image"), IMAGE),
    **dict.fromkeys(("/a/image/compressed", "/a/depth/compressed"), COMPRESSED_IMAGE),
}


@pytest.mark.parametrize(
    ("patterns", "topics"),
    [
        ("*", "/tf /a/odom /a/image/compressed /a/depth /b/image"),
        ("/a/*", "/a/odom /a/image/compressed /a/depth"),
        ("*/image", "/a/image/compressed /b/image"),
        ("/a/image", "/a/image"),
        ("/a/* /a/image", "/a/odom /a/image /a/image/compressed /a/depth"),
        ("-*/image -/clock", "/tf /a/odom /a/depth"),
        ("/go/_action/status", "/go/_action/status"),
    ],
)
def test_patterns_choose_topics_and_cameras_are_jpeg_unless_named(patterns, topics):
    chosen = Selection(patterns.split(), ["/a/depth"]).of(GRAPH)
    assert chosen == {"/clock", "/a/tf_static", *topics.split()}
