"""Telling a node's own messages from other nodes', which rclpy cannot."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_SLACK_NS = 1000
"""DDS keeps its time stamps in fractions of a second, which rounds them."""


@dataclass
class _Sent:
    digest: int
    start_ns: int
    end_ns: float = math.inf


class Echoes:
    """A message is an echo if one with its content was being published at its source time."""

    def __init__(self, depth: int) -> None:
        """Remember the last `depth` messages; an older one has left the subscriber's queue."""
        self._sent: deque[_Sent] = deque(maxlen=depth)

    @contextmanager
    def publishing(self, content: bytes) -> Iterator[None]:
        """Note that the block publishes a message with this content."""
        sent = _Sent(hash(content), time.time_ns())
        self._sent.append(sent)
        try:
            yield
        finally:
            sent.end_ns = time.time_ns()

    def is_echo(self, content: bytes, source_time_ns: int) -> bool:
        """Whether a received message is one of those noted. Any thread may ask."""
        digest = hash(content)
        return any(
            sent.digest == digest
            and sent.start_ns - _SLACK_NS <= source_time_ns <= sent.end_ns + _SLACK_NS
            for sent in reversed(self._sent.copy())
        )
