"""Hybrid A*: a tree of real states, with one for each cell of position, heading and hitch angles.

Each node is expanded at level 0 first, and then waits for its turn at ever finer levels. Those get
a small share of the work, until the coarser ones have nothing left. So tight places get short
moves, and open ground does not pay for them.
"""

import math

import numpy as np
from numpy.typing import NDArray

from simrig_footprint.kernels.compiling import inlined, kernel, shared
from simrig_footprint.kernels.layout import Record
from simrig_footprint.shapes import Floats
from simrig_planner.kernels.flooding import cell_at
from simrig_planner.kernels.heaps import pop, push
from simrig_planner.kernels.layout import (
    CLAIMS,
    EXPANSIONS,
    FOUND_NODE,
    FOUND_OTHER,
    FOUND_PIECES,
    NODES,
    Lattice,
    Raster,
    Room,
    Site,
)
from simrig_planner.kernels.rolling import copy, cost_of, growth_over, roll
from simrig_planner.kernels.shots import cheapest_word, connect, price_words

LEVELS = 8
GREED = 1.6
"""The weight of the estimate. Shortening makes up for what that costs."""

MOST_PLAY = 0.3
"""Radians by which hitch angles may differ where two trees meet, if the rest is driven forwards."""

_HEADING_CELL = math.radians(15)
_HITCH_CELL = math.radians(25)
_LANES = -2
"""The level of the large cells in which the other tree looks for a node to meet."""
_TIGHT = 3
"""The first level that counts as a tight place."""
_FAR = 100
"""Cells."""
_PROBE = 4
"""The row of a room's states that holds where it looks."""


@shared
def _key(tree: Lattice, state: Floats, level: int, gear: float) -> int:
    """Return a hash of a state's cell. Lanes tell neither hitch angles nor gears apart."""
    scale = 2.0**level
    key = (level * 3 + (gear > 0) - (gear < 0)) * 1_000_003
    key = (key + math.floor(state[0] * scale / tree.cell)) * 2_654_435_761
    key = (key + math.floor(state[1] * scale / tree.cell)) * 2_654_435_761
    key += math.floor((state[2] % math.tau) * max(scale, 0.5) / _HEADING_CELL + 0.5)
    for column in range(3, len(state) if level >= 0 else 0):
        angle = state[column] - state[column - 1]
        key = key * 2_654_435_761 + math.floor(angle * scale / _HITCH_CELL + 0.5)
    return int(key)


@inlined
def _slot(tree: Lattice, key: int) -> int:
    return ((key * 6_364_136_223_846_793_005) >> 32) & (len(tree.heads) - 1)


@shared
def _find(tree: Lattice, key: int) -> int:
    """Return the claim on a cell. Claim 0 stands for none."""
    claim = tree.heads[_slot(tree, key)]
    while claim and tree.claims[claim].key != key:
        claim = tree.claims[claim].next
    return int(claim)


@shared
def _claim(tree: Lattice, key: int, node: int) -> None:
    claim = _find(tree, key)
    if not claim:
        tree.counts[CLAIMS] += 1
        claim, slot = tree.counts[CLAIMS], _slot(tree, key)
        tree.claims[claim].key, tree.claims[claim].next = key, tree.heads[slot]
        tree.heads[slot] = claim
    tree.claims[claim].node = node


@shared
def _vacancy(tree: Lattice, state: Floats, gear: float, cost: float, low: int, high: int) -> int:
    """Return the first level in a range at which a state would stand for its cell, or -1."""
    for level in range(low, high):
        claim = _find(tree, _key(tree, state, level, gear))
        if not claim:
            return level
        holder = tree.nodes[tree.claims[claim].node]
        if holder.level == level and cost < holder.cost - 1e-9:
            holder.is_outbid = 1
            return level
    return -1


@shared
def _enqueue(tree: Lattice, index: int, level: int) -> None:
    node = tree.nodes[index]
    node.level, node.is_outbid = level, 0
    if level >= 0:
        _claim(tree, _key(tree, tree.states[index], level, node.length), index)
        push(tree.heaps, level, node.cost + GREED * node.guess, index)
    else:
        node.level = LEVELS


@inlined
def _next_level(tree: Lattice) -> int:
    """Return the level whose turn it is, or -1. Each gets a quarter of what is left."""
    turn, chosen = tree.counts[EXPANSIONS] + 1, -1
    for level in range(LEVELS):
        if tree.heaps.sizes[level]:
            chosen = level
            if turn % 4:
                break
            turn //= 4
    return chosen


@inlined
def _distance(raster: Raster, distances: NDArray[np.float32], state: Floats, aim: Floats) -> float:
    """Return the disc's distance to the other end, or infinity off the raster."""
    row, column = cell_at(raster, state[0], state[1], math.cos(state[2]), math.sin(state[2]))
    if row < 0:
        return math.inf
    direct = math.hypot(aim[0] - state[0], aim[1] - state[1])
    # The flood has stopped short of a cell with no distance, which is thus a detour.
    return max(direct, distances[row, column]) if distances[row, column] else 3 * direct


@shared
def _add_child(
    site: Site,
    raster: Raster,
    distances: NDArray[np.float32],
    tree: Lattice,
    aim: Floats,
    piece: tuple[int, float, float],
    level: int,
    bound: float,
) -> None:
    """Add the node that a parent's piece leads to, if it is free and the best in its cell."""
    (parent, length, turn), rig, index = piece, site.rig, tree.counts[NODES]
    source, above = tree.states[parent], tree.nodes[parent]
    state, node = tree.states[index], tree.nodes[index]
    node.cost = above.cost + cost_of(rig, length, turn, above.length)
    node.length, node.turn, node.parent = length, turn, parent
    node.is_priced = node.is_expanded = 0
    node.growth, node.play = 0.0, math.inf
    if len(tree.gains):
        growth = growth_over(rig, length)
        node.growth = max(above.growth + growth, 0.0)
        node.play = min(min(above.play, MOST_PLAY) * math.exp(-growth), MOST_PLAY)
    copy(source, state)
    if node.growth > rig.max_growth:
        return
    if not roll(site, state, tree.way * length, tree.way * turn, False):
        return
    node.guess = _distance(raster, distances, state, aim)
    claim = _find(tree, _key(tree, state, level, length))
    holder = tree.nodes[tree.claims[claim].node if claim else index]
    if claim and (holder.level != level or holder.cost <= node.cost + 1e-9):
        return
    copy(source, state)
    if _is_hopeful(node, bound) and roll(site, state, tree.way * length, tree.way * turn, True):
        node.guess = max(node.guess, above.guess - (node.cost - above.cost))
        tree.counts[NODES] += 1
        _enqueue(tree, index, _vacancy(tree, state, length, node.cost, 0, level + 1))
        lane = _key(tree, state, _LANES, 0.0)
        claim = _find(tree, lane)
        if not claim or node.cost < tree.nodes[tree.claims[claim].node].cost:
            _claim(tree, lane, index)


@inlined
def _is_hopeful(node: Record, bound: float) -> bool:
    return bool(node.cost + 0.9 * node.guess < bound)  # The raster's distances are a little long.


@inlined
def _free_part(site: Site, room: Room, source: Floats, length: float, turn: float) -> float:
    """Return how much of a piece is free, to the finest level's step."""
    state, part, stride = room.states[_PROBE], 0.0, 1.0
    for _ in range(LEVELS):
        copy(source, state)
        if part < 1 and roll(site, state, (part + stride) * length, (part + stride) * turn, True):
            part += stride
        stride /= 2
    return part


@inlined
def _expand(
    site: Site,
    raster: Raster,
    distances: NDArray[np.float32],
    room: Room,
    tree: Lattice,
    aim: Floats,
    parent: int,
    bound: float,
) -> None:
    source, node, feedback = tree.states[parent], tree.nodes[parent], 0.0
    for index in range(len(tree.gains)):
        feedback += tree.gains[index] * (source[3 + index] - source[2 + index])
    most, level = 1 / site.rig.radius, node.level
    for move in tree.moves:
        length = move.length
        turn = length * min(max(move.curvature - move.steadying * feedback, -most), most)
        piece = (parent, length / 2**level, turn / 2**level)
        _add_child(site, raster, distances, tree, aim, piece, level, bound)
        # In a tight place, going as far as one can makes for the fewest changes of direction.
        if not node.is_expanded and level >= _TIGHT:
            part = _free_part(site, room, source, tree.way * length, tree.way * turn)
            if part > 1 / 2**level:
                piece = (parent, part * length, part * turn)
                _add_child(site, raster, distances, tree, aim, piece, level, bound)


@inlined
def _partner(site: Site, room: Room, tree: Lattice, other: Lattice, index: int, choice: int) -> int:
    """Return a node of the other tree to shoot at, or -1: a root, one ahead, one behind, or any."""
    state, turn = tree.states[index], tree.counts[EXPANSIONS]
    if choice == 0:
        return 0 if turn % 2 and other.has_one_heading else int(turn // 2 % other.roots)
    if choice == 3:
        return -1 if turn % 4 else int(turn * 2_654_435_761 % other.counts[NODES])
    probe, rig = room.states[_PROBE], site.rig
    ahead = rig.wide_radius * (0.5 + 0.4 * (turn % 5)) + rig.longest_drawbar * len(tree.gains)
    ahead *= tree.way if choice == 1 else -tree.way
    bend = 0.4 * (turn % 3 - 1)
    probe[0] = state[0] + ahead * math.cos(state[2] + bend)
    probe[1] = state[1] + ahead * math.sin(state[2] + bend)
    probe[2] = state[2] + 2 * bend
    claim = _find(other, _key(other, probe, _LANES, 0.0))
    return int(other.claims[claim].node) if claim else -1


@inlined
def _shoot(
    site: Site, raster: Raster, room: Room, tree: Lattice, other: Lattice, index: int, bound: float
) -> bool:
    """Return whether a node has been connected to the other tree, for less than the bound."""
    for choice in range(4):
        partner = _partner(site, room, tree, other, index, choice)
        if partner < 0:
            continue
        a, b = tree.states[index], other.states[partner]
        early, late = tree.nodes[index], other.nodes[partner]
        if tree.way < 0:
            a, b, early, late = b, a, late, early
        limit, gears = bound - early.cost - late.cost, (early.length, late.length)
        # A shot's work grows with its length, so long ones are taken less often.
        rest = int(math.hypot(b[0] - a[0], b[1] - a[1]) / tree.cell) // _FAR
        if (tree.counts[EXPANSIONS] - 1) % (2 * rest + 1) == 0:
            count, _ = connect(site, raster, room, a, b, gears, site.rig.radius, late.play, limit)
            if count:
                tree.counts[FOUND_NODE], tree.counts[FOUND_OTHER] = index, partner
                tree.counts[FOUND_PIECES] = count
                return True
    return False


@kernel
def grow(
    site: Site,
    raster: Raster,
    distances: NDArray[np.float32],
    room: Room,
    tree: Lattice,
    other: Lattice,
    expansions: int,
    bound: float,
) -> bool:
    """Expand up to so many nodes. Stop and return True at a connection that costs under `bound`.

    `distances` are those to the other tree's roots.
    """
    aim = other.states[0]
    for root in range(tree.counts[NODES], tree.roots):
        tree.nodes[root].guess = _distance(raster, distances, tree.states[root], aim)
        tree.counts[NODES] += 1
        _enqueue(tree, root, 0)
    for _ in range(expansions):
        level = _next_level(tree)
        if level < 0:
            break
        index = pop(tree.heaps, level)[1]
        state, node, is_found = tree.states[index], tree.nodes[index], False
        if not _is_hopeful(node, bound):
            continue
        if not (node.is_outbid or node.is_priced) and other.has_one_heading:
            node.is_priced, rig = 1, site.rig
            if tree.way > 0:
                count = price_words(rig, room, state, aim, rig.radius, node.length, 0.0)
            else:
                count = price_words(rig, room, aim, state, rig.radius, 0.0, node.length)
            guess = room.costs[cheapest_word(room, count, False)]
            if guess > node.guess + 1e-6:
                node.guess = guess
                push(tree.heaps, level, node.cost + GREED * guess, index)
                continue
        tree.counts[EXPANSIONS] += 1
        if not node.is_outbid:
            _expand(site, raster, distances, room, tree, aim, index, bound)
            if not node.is_expanded:
                node.is_expanded = 1
                is_found = _shoot(site, raster, room, tree, other, index, bound)
        _enqueue(tree, index, _vacancy(tree, state, node.length, node.cost, level + 1, LEVELS))
        if is_found:
            return True
    return False
