"""The `/tf` message for a set of joint positions, serialized directly.

Building message objects costs rclpy some twenty microseconds for each joint. Here the names are
laid out once, and only the stamps and poses are written again.
"""

import struct
from collections.abc import Sequence

from simrig_description import Joint, Mimic
from simrig_ros.cdr import Writer

_STAMP = struct.Struct("<iI")
_POSE = struct.Struct("<7d")


class JointFrames:
    """The TF edges that a JointState with these names sets, those of mimic joints included."""

    def __init__(self, joints: Sequence[Joint], names: Sequence[str], frame_prefix: str) -> None:
        indexes = {name: index for index, name in enumerate(names)}
        rules = [
            (joint, rule)
            for joint in joints
            if joint.is_movable
            and (rule := Mimic(joint.name) if joint.name in indexes else joint.mimic)
            and rule.joint in indexes
        ]
        self._edges: list[tuple[Joint, Mimic, int, int, int]] = []
        message = Writer()
        message.numbers("I", len(rules))
        for joint, rule in rules:
            stamp_at = message.header(0, frame_name(joint.parent, frame_prefix))
            message.string(frame_name(joint.child, frame_prefix))
            pose_at = message.numbers("d", *[0.0] * 7)
            self._edges.append((joint, rule, indexes[rule.joint], stamp_at, pose_at))
        self._buffer = message.buffer
        self._written: list[float | None] = [None] * len(rules)

    def __len__(self) -> int:
        return len(self._edges)

    def serialize(self, sec: int, nanosec: int, positions: Sequence[float]) -> bytes:
        """Return the TFMessage's bytes. `positions` are in the order of the names."""
        buffer, written = self._buffer, self._written
        for number, (joint, rule, index, stamp_at, pose_at) in enumerate(self._edges):
            _STAMP.pack_into(buffer, stamp_at, sec, nanosec)
            if (position := positions[index]) != written[number]:
                written[number] = position
                pose = joint.parent_from_child(rule.multiplier * position + rule.offset)
                _POSE.pack_into(buffer, pose_at, *pose.position, *pose.rotation)
        return bytes(buffer)


def frame_name(link: str, frame_prefix: str) -> str:
    """Return a link's frame in TF. All robots share `world`."""
    return link if link == "world" else frame_prefix + link
