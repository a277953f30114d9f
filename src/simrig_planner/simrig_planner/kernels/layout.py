"""The flat arrays in which the kernels see a robot and its searches.

A *state* is a row of x, y and each link's yaw. Its x and y count from the start of the path, so
that far coordinates cost no precision. A *piece* of a path is a row of a length, which is negative
in reverse, and a turn: an arc, a straight line, or a turn on the spot.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simrig_footprint.kernels.layout import Record, Scene, Track, Train, record
from simrig_footprint.shapes import Floats

MAX_TRAILERS = 3

RIG = record(
    "radius wide_radius spacing swing reverse_cost cusp_cost turn_cost shortest_drawbar "
    "longest_drawbar max_growth skin margin start_margin goal_margin goal_x goal_y length "
    "origin_x origin_y",
    "is_round",
)
"""How a robot may move, and what that costs: `simrig_planner.rig` says what each field is."""

UNKNOWN, OPEN, BLOCKED = range(3)


class Site(NamedTuple):
    """One robot among its obstacles, with room to work in."""

    scene: Scene
    train: Train
    rig: Record
    track: Track


class Raster(NamedTuple):
    """Where a disc that lies within the robot can be. Cells are looked at as they are reached."""

    cells: NDArray[np.int8]
    """Rows x columns, each UNKNOWN, OPEN or BLOCKED."""
    left: float
    bottom: float
    per_metre: float
    disc_x: float
    disc_y: float
    """The disc's centre, in the robot's frame."""
    is_proof: bool
    """Whether the robot is sure to collide if that centre is in a BLOCKED cell."""


class Heaps(NamedTuple):
    """Binary heaps, one in each row, with the least key on top."""

    keys: Floats
    items: NDArray[np.int64]
    sizes: NDArray[np.int64]


class Room(NamedTuple):
    """What `connect` works in, and leaves its pieces in."""

    words: Floats
    costs: Floats
    pieces: Floats
    states: Floats
    algebra: Floats


NODE = record("cost guess growth play length turn", "parent level is_priced is_expanded is_outbid")
"""Of a hybrid search. The piece, in the order of driving, lies between it and its parent.

`guess` is the cost still to come, and `is_priced` says that it allows for the turning radius.
`growth` is the logarithm of what reversing has made of an error in a hitch angle, and `play` the
error that the rest of the way to the goal forgives. An outbid node has lost its cell to another.
"""

CLAIM = record("", "key node next")
MOVE = record("length curvature steadying", "")
"""A step of a search, as it is driven. `steadying` is 1 if the hitch angles are to be fed back."""

NODES, CLAIMS, EXPANSIONS, FOUND_NODE, FOUND_OTHER, FOUND_PIECES = range(6)


class Lattice(NamedTuple):
    """One of a hybrid search's two trees."""

    way: float
    """1 if it grows from the start, and -1 if from the goal, back in time."""
    states: Floats
    nodes: Any
    heaps: Heaps
    """One for each level. A level's moves and cells are half the size of the last one's."""
    heads: NDArray[np.int32]
    claims: Any
    """With `heads`, a hash table from a cell to the node that stands for it."""
    counts: NDArray[np.int64]
    """NODES, CLAIMS and EXPANSIONS so far, and the three parts of the last connection."""
    moves: Any
    gains: Floats
    cell: float
    """The side of a cell of level 0, in metres."""
    roots: int
    has_one_heading: bool
    """Whether all its roots face the same way."""


WORK = 1

BRANCH = record("cost gear", "parent low high axis")
"""Of an RRT: the way to its parent, and its two children in a k-d tree."""


class Bush(NamedTuple):
    """The tree of an RRT."""

    way: float
    states: Floats
    branches: Any
    counts: NDArray[np.int64]
    """NODES, and the WORK done so far."""
    stack: NDArray[np.int64]
    near: NDArray[np.int64]
