import struct

import pytest
from geometry_msgs.msg import Point, PointStamped
from rclpy.serialization import deserialize_message, serialize_message
from std_msgs.msg import UInt8MultiArray

from simrig_ros.cdr import Reader, Writer

FRAMES = ["x" * length for length in range(9)] + ["Füße"]
"""Their lengths call for every amount of padding."""


def point_in(frame):
    message = PointStamped(point=Point(x=1.0, y=-2.0, z=0.5))
    message.header.frame_id, message.header.stamp.sec, message.header.stamp.nanosec = frame, 3, 7
    return message


@pytest.mark.parametrize("frame", FRAMES)
def test_ros_reads_what_is_written_and_written_again(frame):
    writer = Writer()
    writer.header(3_000_000_007, frame)
    place = writer.numbers("d", 9.0, -2.0, 0.5)
    struct.pack_into("<d", writer.buffer, place, 1.0)
    assert deserialize_message(bytes(writer.buffer), PointStamped) == point_in(frame)


@pytest.mark.parametrize("frame", FRAMES)
def test_what_ros_wrote_is_read(frame):
    reader = Reader(serialize_message(point_in(frame)))
    assert (reader.number("i"), reader.number("I"), reader.string()) == (3, 7, frame)
    assert reader.block("d", 3).cast("d").tolist() == [1.0, -2.0, 0.5]


def test_a_message_can_end_with_an_array_of_bytes():
    writer = Writer()
    writer.numbers("I", 0, 5)
    message = deserialize_message(writer.finish_with(b"abc"), UInt8MultiArray)
    assert (message.layout.data_offset, bytes(message.data)) == (5, b"abc")
