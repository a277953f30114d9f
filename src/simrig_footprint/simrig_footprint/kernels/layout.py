"""The flat arrays in which the kernels see bodies and obstacles."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Record: TypeAlias = Any
Point: TypeAlias = tuple[float, float]
Frame: TypeAlias = tuple[float, float, float, float]
"""x, y, cos yaw and sin yaw."""


def record(floats: str, integers: str) -> np.dtype[np.void]:
    """Return the type of a record, from the names of its fields."""
    return np.dtype(
        [(name, np.float64) for name in floats.split()]
        + [(name, np.int64) for name in integers.split()]
    )


BODY = record("radius centre_x centre_y half_x half_y", "link first stop")
"""The polygon `points[first:stop]` grown by `radius`, and the polygon's box in the link's frame."""

SEGMENT = record("ax ay bx by radius", "owner")
"""A piece of an obstacle's outline, grown by `radius`. A circle's has no length."""

AREA = record("", "first stop owner")
"""The inside of the obstacle polygon `points[first:stop]`."""

LINK = record("pivot drawbar limit reach", "")
"""A Hitch's x, drawbar and max_angle, all 0 for the robot; and how far the link's bodies extend."""

Train: TypeAlias = Any
"""An array of LINK, in towing order."""

FREE, COLLISION, JACKKNIFE, UNDECIDED, PENDING, TOO_LONG, TOO_FINE = range(7)
"""How a motion ends: the outcomes of a Verdict, and three reasons for having none."""

HALF_TURN = math.pi + 1e-9
"""The furthest that a leg turns. Half a turn goes anticlockwise, whichever way it was rounded."""

MAP = -1
"""The owner of the map's outline; any other owner is an obstacle's index."""

NONE = -2
"""In place of a body, an owner or a segment."""


class Buckets(NamedTuple):
    """A uniform grid. Bucket b, row by row, holds the items `starts[b]:starts[b + 1]`."""

    left: float
    bottom: float
    per_metre: float
    columns: int
    rows: int


class Track(NamedTuple):
    """Room for a motion: the links' poses at the ends of each step, which are its samples."""

    distances: NDArray[np.float64]
    """Metres along the path."""
    yaws: NDArray[np.float64]
    """Samples x links, not wrapped."""
    frames: NDArray[np.float64]
    """Samples x links x 4, as `Footprint.link_frames` gives them."""
    slack: NDArray[np.float64]
    """For each step, the most metres by which a gap measured on its chords can be wrong."""
    work: NDArray[np.float64]
    """The state of `towing`."""
    leg: NDArray[np.float64]
    """2 x 3: the poses of the edge at hand."""


class Scene(NamedTuple):
    """The bodies and the obstacles."""

    bodies: NDArray[np.void]
    points: NDArray[np.float64]
    buckets: Buckets
    segment_starts: NDArray[np.int64]
    segments: NDArray[np.void]
    area_starts: NDArray[np.int64]
    areas: NDArray[np.void]
    blocked: NDArray[np.bool_]
    """The map's cells, with a border that stands for all that is off the map."""
    map_frame: Frame
    cells_per_metre: float
    touch: float
    """A gap up to this many metres is rounding, and counts as touching."""
