"""When a sensor's samples are due."""

import math

MILLISECOND = 1_000_000
"""In nanoseconds."""


def period_ns(rate: float) -> int:
    """Return the period for a rate above 0 Hz, cut down to whole milliseconds as Gazebo does it."""
    return max(1, math.floor(1000 / rate + 1e-6)) * MILLISECOND
