"""Driving a piece of a path: as the very chords that the path's file will hold.

So the trailers go here just where the checker will find that they go, even in reverse.
"""

import math

from simrig_footprint.kernels.compiling import inlined, kernel, shared
from simrig_footprint.kernels.layout import NONE, Record
from simrig_footprint.kernels.moving import sweep
from simrig_footprint.kernels.towing import YAW, tow
from simrig_footprint.kernels.tracing import place_links
from simrig_footprint.shapes import Floats
from simrig_planner.kernels.layout import Site

BLOCK = 8
"""Chords that are tried as one step first, which settles it unless an obstacle is near."""

SAMPLES = BLOCK + 3
"""Those that a site's track needs."""

SPARE = 1e-6
"""Of a chord, by which one may be longer than the spacing, so that rounding never splits it."""


@inlined
def copy(source: Floats, target: Floats) -> None:
    """Copy a row."""
    for index in range(len(source)):
        target[index] = source[index]


@inlined
def margin_at(rig: Record, x: float, y: float) -> float:
    """Return the clearance that is wanted. Within a train's length of an end, it is that end's."""
    margin = rig.margin
    if min(rig.start_margin, rig.goal_margin) < margin:
        for eased, dx, dy in (
            (rig.start_margin, x, y),
            (rig.goal_margin, x - rig.goal_x, y - rig.goal_y),
        ):
            part = max(math.sqrt(dx * dx + dy * dy) / rig.length - 1, 0.0)
            margin = min(margin, eased + part * (rig.margin - eased))
    return float(margin)


@shared
def _slack(site: Site, first: int, last: int, length: float, margin: float) -> float:
    """Return the gap that the step between two samples needs. The final check has the last word."""
    yaws, most = site.track.yaws, 0.0
    for link in range(len(site.train)):
        turn = max(abs(yaws[last, link] - yaws[first, link]), abs(yaws[last, 0] - yaws[first, 0]))
        bend = 2 * turn * length + (site.train[link].reach + length + margin) * turn * turn
        most = max(most, bend / (6 if link else 8))
    return float(margin + site.rig.skin + most)


@inlined
def _is_clear(site: Site, count: int, chord: float, margin: float) -> bool:
    """Return whether the track's first steps are."""
    frames, slack = site.track.frames, site.track.slack
    if count > 1:
        for link in range(len(site.train)):
            copy(frames[0, link], frames[BLOCK + 1, link])
            copy(frames[count, link], frames[BLOCK + 2, link])
        slack[0] = _slack(site, 0, count, count * chord, margin)
        if sweep(site.scene, frames[BLOCK + 1 :], slack[:1], 1.0, 0.0, False)[1] == NONE:
            return True
    for step in range(count):
        slack[step] = _slack(site, step, step + 1, chord, margin)
    return sweep(site.scene, frames, slack[:count], 1.0, 0.0, False)[1] == NONE


@shared
def roll(site: Site, state: Floats, length: float, turn: float, collides: bool) -> bool:
    """Move a state along a piece. Return False if a hitch passes its limit, or if it `collides`."""
    rig, train, track, links = site.rig, site.train, site.track, len(site.train)
    count = math.ceil(max(abs(length) / rig.spacing, abs(turn) / rig.swing) - SPARE)
    if length == 0 and rig.is_round:
        collides = False
    if links == 1 and not (collides and turn):
        count = count // (2 * BLOCK) if collides else 0
    count = max(count, 1)
    turn /= count
    chord = length / count * (math.sin(turn / 2) / (turn / 2) if turn else 1.0)
    x, y, work, sample = state[0], state[1], track.work, 0
    for link in range(links):
        work[YAW, link] = track.yaws[0, link] = state[2 + link]
    if collides:
        place_links(train, track, 0, rig.origin_x + x, rig.origin_y + y)
    for left in range(count - 1, -1, -1):
        heading = work[YAW, 0] + turn / 2
        dx, dy = chord * math.cos(heading), chord * math.sin(heading)
        x, y = x + dx, y + dy
        if links == 1:
            work[YAW, 0] += turn
        else:
            tow(train, work, dx, dy, turn, 1.0)
            for link in range(1, links):
                if abs(work[YAW, link] - work[YAW, link - 1]) > train[link].limit:
                    return False
        if collides:
            sample += 1
            copy(work[YAW], track.yaws[sample])
            place_links(train, track, sample, rig.origin_x + x, rig.origin_y + y)
            if sample == BLOCK or not left or abs(chord) > 2 * rig.spacing:
                if not _is_clear(site, sample, abs(chord), margin_at(rig, x, y)):
                    return False
                copy(track.yaws[sample], track.yaws[0])
                for link in range(links):
                    copy(track.frames[sample, link], track.frames[0, link])
                sample = 0
    state[0], state[1] = x, y
    copy(work[YAW], state[2:])
    return True


@kernel
def drive(site: Site, pieces: Floats, states: Floats, collides: bool) -> bool:
    """Fill in the state after each piece, from `states[0]`. Return what `roll` does.

    If `states` has too few rows, its last one moves on to the end.
    """
    for index in range(len(pieces)):
        state = states[min(index + 1, len(states) - 1)]
        copy(states[min(index, len(states) - 1)], state)
        length, turn = pieces[index, 0], pieces[index, 1]
        if (length or turn) and not roll(site, state, length, turn, collides):
            return False
    return True


@inlined
def cost_of(rig: Record, length: float, turn: float, gear: float) -> float:
    """Return the metres that a piece counts as, after or before one of the length `gear`."""
    if length == 0:
        return float(rig.turn_cost * abs(turn))
    cost = length if length > 0 else -length * rig.reverse_cost
    return float(cost + rig.cusp_cost if length * gear < 0 else cost)


@inlined
def growth_over(rig: Record, length: float) -> float:
    """Return the logarithm of the factor by which an error in a hitch angle grows, or near it."""
    return float(-length / (rig.shortest_drawbar if length < 0 else 2 * rig.longest_drawbar))
