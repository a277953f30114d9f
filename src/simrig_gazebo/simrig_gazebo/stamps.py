"""The time of a Gazebo message."""

from typing import Any


def stamp_ns(message: Any) -> int:
    """Return the simulated time in a message's header."""
    stamp = message.header.stamp
    return int(stamp.sec * 1_000_000_000 + stamp.nsec)
