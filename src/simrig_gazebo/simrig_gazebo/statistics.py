"""What a running world says of itself."""

from typing import NamedTuple

SECOND_NS = 1_000_000_000


class Statistics(NamedTuple):
    """Gazebo reports ten times a second. The gate does so in its place, and at each change."""

    serial: int
    """Counts the regular reports."""
    heard_at: float
    """By `time.monotonic`."""
    iterations: int
    time_ns: int
    paused: bool
    resets: int = 0
    """Counted by the gate alone."""

    @property
    def is_at_start(self) -> bool:
        """Whether the world is paused before its first step."""
        return self.paused and not self.iterations
