"""Joining two states directly, for a robot that has a turning radius."""

import math

from simrig_footprint.kernels.compiling import inlined, kernel, shared
from simrig_footprint.kernels.layout import Record
from simrig_footprint.shapes import Floats
from simrig_planner.kernels.curves import PIECES, find_words
from simrig_planner.kernels.flooding import may_pass
from simrig_planner.kernels.layout import Raster, Room, Site
from simrig_planner.kernels.rolling import copy, cost_of, drive

_NEWTON_STEPS = 8
_NUDGE = 1e-6
_MATCH = 1e-10
"""Radians. A reverse that follows makes any error thousands of times larger."""

_END, _FROM, _TO, _RUN_UP = range(4)
"""The rows of a room's states."""

_CURVATURES, _MISSES, _JACOBIAN = 0, 1, 2
"""The first rows of a room's algebra; the Jacobian has one for each trailer."""


@shared
def path_cost(rig: Record, pieces: Floats, before: float, after: float) -> float:
    """Return the cost of pieces between two others, of these lengths."""
    cost = 0.0
    for index in range(len(pieces)):
        if pieces[index, 0]:
            cost += cost_of(rig, pieces[index, 0], pieces[index, 1], before)
            before = pieces[index, 0]
    return float(cost + rig.cusp_cost if before * after < 0 else cost)


@shared
def cheapest_word(room: Room, count: int, is_forward: bool) -> int:
    """Return the word of the least finite cost, or -1. With `is_forward` it has no reverse."""
    best, least = -1, math.inf
    for word in range(count):
        if room.costs[word] < least:
            shortest = 0.0
            for index in range(PIECES if is_forward else 0):
                shortest = min(shortest, room.words[word, index, 0])
            if shortest == 0:
                best, least = word, room.costs[word]
    return best


@shared
def price_words(
    rig: Record, room: Room, a: Floats, b: Floats, radius: float, before: float, after: float
) -> int:
    """Fill in the room's words from a to b and their costs, and return their number."""
    count = find_words(a, b, radius, room.words)
    for word in range(count):
        room.costs[word] = path_cost(rig, room.words[word], before, after)
    return count


@inlined
def _hitch_miss(state: Floats, wanted: Floats, link: int) -> float:
    return float(state[2 + link] - state[1 + link] - wanted[2 + link] + wanted[1 + link])


@shared
def _passes(site: Site, room: Room, a: Floats, count: int, collides: bool) -> bool:
    copy(a, room.states[_END])
    return drive(site, room.pieces[:count], room.states[:1], collides)


@shared
def _lay_out_docking(site: Site, room: Room, radius: float, run: float) -> bool:
    """Fill in the pieces for the room's curvatures: a Dubins path, and an arc for each trailer."""
    state, trailers = room.states[_RUN_UP], len(site.train) - 1
    copy(room.states[_TO], state)
    for index in range(trailers - 1, -1, -1):
        turn = run * room.algebra[_CURVATURES, index]
        room.pieces[PIECES + index, 0], room.pieces[PIECES + index, 1] = run, turn
        chord, heading = run * math.sin(turn / 2 + 1e-30) / (turn / 2 + 1e-30), state[2] - turn / 2
        state[0] -= chord * math.cos(heading)
        state[1] -= chord * math.sin(heading)
        state[2] -= turn
    count = price_words(site.rig, room, room.states[_FROM], state, radius, 0.0, 0.0)
    word = cheapest_word(room, count, True)
    for index in range(PIECES):
        copy(room.words[word, index], room.pieces[index])
    return word >= 0


@inlined
def _newton_step(algebra: Floats, size: int, most: float) -> None:
    """Correct the curvatures, by Gauss-Jordan on the Jacobian, which has one row for each."""
    misses, rows = algebra[_MISSES], algebra[_JACOBIAN:]
    for pivot in range(size):
        # The last arc moves the first trailer most, so the large entries are on this diagonal.
        column = size - 1 - pivot
        for other in range(size):
            if other != pivot:
                factor = rows[column, other] / rows[column, pivot]
                misses[other] -= factor * misses[pivot]
                for each in range(size):
                    rows[each, other] -= factor * rows[each, pivot]
    for pivot in range(size):
        column = size - 1 - pivot
        curvature = algebra[_CURVATURES, column] - misses[pivot] / rows[column, pivot]
        algebra[_CURVATURES, column] = min(max(curvature, -most), most)


@shared
def _dock(site: Site, raster: Raster, room: Room, run: float, longest: float) -> bool:
    """Find pieces that lead forwards from the room's _FROM to its _TO, hitch angles and all."""
    rig, algebra, trailers = site.rig, room.algebra, len(site.train) - 1
    a, b, end, count = room.states[_FROM], room.states[_TO], room.states[_END], PIECES + trailers
    angle, first = b[3] - b[2], site.train[1]
    steady = -math.sin(angle) / (first.drawbar - first.pivot * math.cos(angle) + 1e-9)
    for index in range(trailers):
        algebra[_CURVATURES, index] = min(max(steady, -1 / rig.radius), 1 / rig.radius)
    last_miss = math.inf
    for attempt in range(_NEWTON_STEPS):
        if not _lay_out_docking(site, room, rig.wide_radius, run):
            return False
        length = 0.0
        for index in range(count):
            length += room.pieces[index, 0]
        if not (length < longest and may_pass(raster, a[0], a[1], a[2], room.pieces[:count])):
            return False
        if not _passes(site, room, a, count, attempt == 1):
            return False
        miss = 0.0
        for index in range(trailers):
            algebra[_MISSES, index] = _hitch_miss(end, b, index + 1)
            miss = max(miss, abs(algebra[_MISSES, index]))
        if miss < _MATCH:
            return _passes(site, room, a, count, True)
        if not miss < 0.8 * last_miss:
            return False
        last_miss = miss
        for nudged in range(trailers):
            algebra[_CURVATURES, nudged] += _NUDGE
            _lay_out_docking(site, room, rig.wide_radius, run)
            algebra[_CURVATURES, nudged] -= _NUDGE
            if not _passes(site, room, a, count, False):
                return False
            for index in range(trailers):
                change = _hitch_miss(end, b, index + 1) - algebra[_MISSES, index]
                algebra[_JACOBIAN + nudged, index] = change / _NUDGE
        _newton_step(algebra, trailers, 1 / rig.radius)
    return False


@kernel
def connect(
    site: Site,
    raster: Raster,
    room: Room,
    a: Floats,
    b: Floats,
    gears: tuple[float, float],
    radius: float,
    play: float,
    limit: float,
) -> tuple[int, float]:
    """Leave free pieces from the state a to b in the room. Return their number, or 0, and cost.

    Args:
        site: The robot.
        raster: For a first look.
        room: Gets the pieces.
        a: Where they start.
        b: Where they end.
        gears: The lengths of the pieces before and after, or 0.
        radius: Of the arcs. Trailers are tried on wider ones too.
        play: Radians by which the hitch angles may miss those of b.
        limit: What the cost must stay below.
    """
    rig, links, (before, after) = site.rig, len(site.train), gears
    if not math.hypot(b[0] - a[0], b[1] - a[1]) < limit:
        return 0, 0.0
    could_pass = False
    for attempt in range(2 if links > 1 and rig.wide_radius > 1.05 * radius else 1):
        count = price_words(rig, room, a, b, rig.wide_radius if attempt else radius, before, after)
        for choice in range(2):
            word = cheapest_word(room, count, choice > 0 and links > 1)
            if word < 0 or not room.costs[word] < limit:
                break
            cost, room.costs[word] = room.costs[word], math.inf
            if may_pass(raster, a[0], a[1], a[2], room.words[word]):
                could_pass = True
                for index in range(PIECES):
                    copy(room.words[word, index], room.pieces[index])
                if _passes(site, room, a, PIECES, True):
                    miss = 0.0
                    for link in range(1, links):
                        miss = max(miss, abs(_hitch_miss(room.states[_END], b, link)))
                    if miss <= play:
                        return PIECES, cost
    if links == 1 or not could_pass or play == math.inf:
        return 0, 0.0
    count, pieces = PIECES + links - 1, room.pieces
    # A reverse is found as the forward drive from its end, which is stable.
    for gear in (1.0, -1.0):
        copy(a if gear > 0 else b, room.states[_FROM])
        copy(b if gear > 0 else a, room.states[_TO])
        longest = limit
        if gear < 0:
            longest = min(limit / rig.reverse_cost, rig.max_growth * rig.shortest_drawbar)
        if longest > 0 and _dock(site, raster, room, rig.longest_drawbar, longest):
            for index in range((count + 1) // 2 if gear < 0 else 0):
                for column in range(2):
                    early, late = pieces[index, column], pieces[count - 1 - index, column]
                    pieces[index, column], pieces[count - 1 - index, column] = -late, -early
            cost = path_cost(rig, pieces[:count], before, after)
            if cost < limit:
                return count, cost
    return 0, 0.0
