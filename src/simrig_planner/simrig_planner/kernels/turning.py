"""RRT and RRT*, for a robot that turns on the spot: it turns, drives straight, and turns again."""

import math

from simrig_footprint.kernels.compiling import inlined, kernel, shared
from simrig_footprint.shapes import Floats
from simrig_planner.kernels.layout import NODES, WORK, Bush, Room, Site
from simrig_planner.kernels.rolling import copy, cost_of, roll

_SAME_PLACE = 1e-9
_WORK_OF_A_MOVE = 30
"""Looking at a node of the k-d tree is 1."""


@inlined
def _wrapped(angle: float) -> float:
    angle -= math.tau * math.floor(angle / math.tau + 0.5)
    return angle if abs(angle) > 1e-12 else 0.0


@kernel
def lay_out(a: Floats, b: Floats, gear: float, pieces: Floats) -> None:
    """Fill in the three pieces from the pose a to b, forwards or for a gear of -1 in reverse."""
    dx, dy = gear * (b[0] - a[0]), gear * (b[1] - a[1])
    length, heading = math.hypot(dx, dy), math.atan2(dy, dx)
    if length < _SAME_PLACE:
        length, heading = 0.0, a[2]
    pieces[0, 0], pieces[0, 1] = 0.0, _wrapped(heading - a[2])
    pieces[1, 0], pieces[1, 1] = gear * length, 0.0
    pieces[2, 0], pieces[2, 1] = 0.0, _wrapped(b[2] - heading)


@kernel
def link(
    site: Site, room: Room, a: Floats, b: Floats, gears: tuple[float, float], limit: float
) -> tuple[int, float]:
    """Do what `shots.connect` does. Forwards is tried first."""
    rig, pieces, state = site.rig, room.pieces, room.states[0]
    for gear in (1.0, -1.0):
        lay_out(a, b, gear, pieces)
        length, first, last = pieces[1, 0], pieces[0, 1], pieces[2, 1]
        cost = cost_of(rig, length, 0.0, gears[0]) + rig.turn_cost * (abs(first) + abs(last))
        if (length or gears[0]) * gears[1] < 0:
            cost += rig.cusp_cost
        if not cost < limit:
            continue
        copy(a, state)
        state[2] += first
        if not roll(site, state, length, 0.0, True):
            break  # The other gear would hardly pass where this one does not.
        if not last or roll(site, state, 0.0, last, True):
            copy(a, state)
            if not first or roll(site, state, 0.0, first, True):
                return 3, cost
    return 0, 0.0


@shared
def _look_round(bush: Bush, x: float, y: float, radius: float) -> tuple[int, int]:
    """Return the nearest node, and the number of those within the radius, which go to `near`."""
    nearest, least, count, depth = 0, math.inf, 0, 1
    bush.stack[0] = 0
    while depth:
        depth -= 1
        index = bush.stack[depth]
        if index < 0:  # The far side of this node, if that is still near enough.
            index = -index - 1
            branch = bush.branches[index]
            beyond = y - bush.states[index, 1] if branch.axis else x - bush.states[index, 0]
            index = branch.high if beyond < 0 else branch.low
            if not index or beyond * beyond > max(least, radius * radius):
                continue
        bush.counts[WORK] += 1
        branch, dx, dy = bush.branches[index], x - bush.states[index, 0], y - bush.states[index, 1]
        square = dx * dx + dy * dy
        if square < least:
            nearest, least = index, square
        if square < radius * radius:
            bush.near[count] = index
            count += 1
        bush.stack[depth] = -index - 1
        bush.stack[depth + 1] = branch.low if (dy if branch.axis else dx) < 0 else branch.high
        depth += 2 if bush.stack[depth + 1] else 1
    return nearest, count


@kernel
def adopt(bush: Bush, parent: int, gear: float, cost: float) -> int:
    """Make a node of the first unused state, and return it. A root's parent is -1."""
    index, above = bush.counts[NODES], 0
    branch, state = bush.branches[index], bush.states[index]
    branch.parent, branch.gear, branch.cost = parent, gear, cost
    branch.low = branch.high = branch.axis = 0
    bush.counts[NODES] += 1
    while above != index:
        fork = bush.branches[above]
        branch.axis = 1 - fork.axis
        if state[fork.axis] < bush.states[above, fork.axis]:
            above = fork.low = fork.low or index
        else:
            above = fork.high = fork.high or index
    return int(index)


@shared
def _go(site: Site, bush: Bush, parent: int, heading: float, length: float) -> bool:
    """Turn to a heading and move from a node, into the first unused state. Return if it is free."""
    state = bush.states[bush.counts[NODES]]
    bush.counts[WORK] += _WORK_OF_A_MOVE
    if not cost_of(site.rig, bush.way * length, 0.0, 0.0) < math.inf:
        return False
    copy(bush.states[parent], state)
    turn = _wrapped(heading - state[2])
    return (not turn or roll(site, state, 0.0, turn, True)) and roll(site, state, length, 0.0, True)


@shared
def _head_for(site: Site, bush: Bush, parent: int, x: float, y: float, step: float) -> float:
    """Go towards a point, forwards if that is free. Return the length as driven, or 0."""
    dx, dy = x - bush.states[parent, 0], y - bush.states[parent, 1]
    length, bearing = min(math.hypot(dx, dy), step), math.atan2(dy, dx)
    for gear in (1.0, -1.0):
        side = gear * bush.way
        if _go(site, bush, parent, bearing if side > 0 else bearing + math.pi, side * length):
            return gear * length
    return 0.0


@shared
def _extend(site: Site, bush: Bush, sample: Floats, step: float) -> tuple[int, float]:
    """Go from the nearest node towards a sample. Return that node, and what `_head_for` does."""
    x, y, way, swerve, choice = sample[0], sample[1], sample[2], sample[3], sample[4]
    parent, _ = _look_round(bush, x, y, 0.0)
    length = _head_for(site, bush, parent, x, y, step * (0.1 + abs(way)))
    if not length:
        # Where there is no room to face the sample, there may be room to edge along: mostly a
        # short way and nearly straight, and half the time from a younger node.
        parent += int(max(choice, 0.0) * (bush.counts[NODES] - parent))
        length, heading = step * way**3, bush.states[parent, 2] + swerve**5
        length = bush.way * length if _go(site, bush, parent, heading, length) else 0.0
    return parent, length


@kernel
def grow_together(
    site: Site, room: Room, first: Bush, second: Bush, samples: Floats, step: float
) -> tuple[int, int]:
    """Grow the start's and the goal's tree in turn. Return their nodes once linked, or -1s.

    A sample is x, y, and three random numbers from -1 to 1. The link is left in the room.
    """
    for row in range(len(samples)):
        bush, other = (second, first) if row % 2 else (first, second)
        parent, length = _extend(site, bush, samples[row], step)
        if length:
            cost = bush.branches[parent].cost + cost_of(site.rig, length, 0.0, 0.0)
            new = adopt(bush, parent, math.copysign(1.0, length), cost)
            old, _ = _look_round(other, bush.states[new, 0], bush.states[new, 1], 0.0)
            early, late = (old, new) if row % 2 else (new, old)
            if link(site, room, first.states[early], second.states[late], (0.0, 0.0), math.inf)[0]:
                return early, late
    return -1, -1


@kernel
def improve(
    site: Site, room: Room, bush: Bush, samples: Floats, step: float, radius: float
) -> None:
    """Add the samples as RRT* does: each takes its best parent, and offers itself to the others."""
    rig, branches = site.rig, bush.branches
    for row in range(len(samples)):
        parent, length = _extend(site, bush, samples[row], step)
        if not length:
            continue
        state, best = bush.states[bush.counts[NODES]], room.states[1]
        copy(state, best)
        cost = branches[parent].cost + cost_of(rig, length, 0.0, 0.0)
        _, count = _look_round(bush, best[0], best[1], radius)
        for other in bush.near[:count]:
            apart = math.hypot(best[0] - bush.states[other, 0], best[1] - bush.states[other, 1])
            if branches[other].cost + apart < cost - _SAME_PLACE:
                driven = _head_for(site, bush, other, best[0], best[1], math.inf)
                through = branches[other].cost + cost_of(rig, driven, 0.0, 0.0)
                if driven and through < cost:
                    parent, length, cost = other, driven, through
                    copy(state, best)
        copy(best, state)
        new = adopt(bush, parent, math.copysign(1.0, length), cost)
        for other in bush.near[:count]:
            branch, there = branches[other], bush.states[other]
            if cost + math.hypot(there[0] - best[0], there[1] - best[1]) < branch.cost:
                bush.counts[WORK] += _WORK_OF_A_MOVE
                if link(site, room, best, there, (0.0, 0.0), math.inf)[0] and room.pieces[1, 0]:
                    through = cost + cost_of(rig, room.pieces[1, 0], 0.0, 0.0)
                    if through < branch.cost:
                        branch.parent, branch.cost = new, through
                        branch.gear = math.copysign(1.0, room.pieces[1, 0])
