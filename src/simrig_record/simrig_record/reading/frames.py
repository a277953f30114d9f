"""The TF tree of a bag."""

import struct

from simrig_ros.cdr import Reader


def edges_of(data: bytes) -> dict[str, str]:
    """Return each frame's parent, from a serialized TFMessage. A damaged one has none."""
    parents = {}
    try:
        message = Reader(data)
        for _ in range(message.number("I")):
            message.block("I", 2)
            parent, child = message.string(), message.string()
            message.block("d", 7)
            parents[child.lstrip("/")] = parent.lstrip("/")
    except (struct.error, IndexError):
        return {}
    return parents


def top_above(frame: str, parents: dict[str, str]) -> str:
    """Return the frame at the top of a frame's tree."""
    seen = set()
    while frame in parents and frame not in seen:
        seen.add(frame)
        frame = parents[frame]
    return frame
