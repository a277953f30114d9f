"""Where a vehicle is sent, as plain data."""

from typing import NamedTuple

MOST_WAYPOINTS = 10_000
FASTEST = 100.0
"""m/s, that a leg's speed may be."""


class Waypoint(NamedTuple):
    """A place for the root link, in the world. None leaves a choice to the autopilot."""

    x: float
    y: float
    z: float | None = None
    """Negative under water; any other makes a submersible surface. None keeps its depth."""
    yaw: float | None = None
    speed: float | None = None
    """m/s over the ground, on the leg that ends here."""
    wait: float = 0.0
    """Seconds for which it holds station here, before it goes on."""
