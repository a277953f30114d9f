"""Serializes `sensor_msgs/Image` directly, which spares rclpy several copies of the pixels."""

import struct

from simrig_gazebo.pixel_formats import Frame

_LITTLE_ENDIAN_CDR = b"\0\1\0\0"


def image_cdr(frame: Frame) -> bytes:
    """Return the frame as the bytes of an Image message, which a publisher takes as they are."""
    head = struct.pack("<iI", *divmod(frame.stamp_ns, 1_000_000_000)) + _string(frame.frame_id)
    head = _aligned(head) + struct.pack("<II", frame.height, frame.width)
    head += _string(frame.pixel_format.encoding) + struct.pack("B", 0)  # 0: not big-endian.
    head = _aligned(head) + struct.pack("<II", frame.step, len(frame.data))
    return b"".join((_LITTLE_ENDIAN_CDR, head, frame.data))


def _string(text: str) -> bytes:
    encoded = text.encode() + b"\0"
    return struct.pack("<I", len(encoded)) + encoded


def _aligned(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)
