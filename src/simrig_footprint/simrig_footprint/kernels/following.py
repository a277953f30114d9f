"""The whole check of a motion: its first pose, its steps, and the place of its first contact."""

import math
from typing import TypeAlias

from simrig_footprint.kernels import geometry
from simrig_footprint.kernels.compiling import inlined, kernel
from simrig_footprint.kernels.layout import (
    COLLISION,
    FREE,
    HALF_TURN,
    NONE,
    PENDING,
    TOO_LONG,
    Point,
    Scene,
    Track,
    Train,
)
from simrig_footprint.kernels.moving import first_touch, frame_of, sweep
from simrig_footprint.kernels.standing import gap_at
from simrig_footprint.kernels.tracing import cut_step, place_links, trace, trace_roughly
from simrig_footprint.shapes import MAX_COORDINATE, MAX_MAGNITUDE, Floats

Ending: TypeAlias = tuple[int, float, int, int, Point]
"""The outcome; the number of samples, the last of which is where the motion ends; and the body,
the owner and the point of a collision. For another outcome, a link stands in the body's place."""

UNDONE: Ending = (PENDING, 0.0, NONE, NONE, (0.0, 0.0))


@inlined
def _touching_point(scene: Scene, track: Track, sample: int, body_index: int, index: int) -> Point:
    """Return the obstacle's point that is nearest to the body, or one that is inside it."""
    body, points = scene.bodies[body_index], scene.points
    frame = frame_of(track.frames, sample, body.link)
    if index == NONE:
        return geometry.out_of(frame, points[body.first, 0], points[body.first, 1])
    segment = scene.segments[index]
    a = geometry.into(frame, segment.ax, segment.ay)
    b = geometry.into(frame, segment.bx, segment.by)
    if geometry.is_inside(a, points, body.first, body.stop):
        return segment.ax, segment.ay
    least, found = math.inf, a
    c = (points[body.stop - 1, 0], points[body.stop - 1, 1])
    for corner in range(body.first, body.stop):
        d = (points[corner, 0], points[corner, 1])
        for p in (a, b, geometry.nearest_on(c, a, b), geometry.crossing(a, b, c, d)):
            q = geometry.nearest_on(p, c, d)
            apart = math.hypot(q[0] - p[0], q[1] - p[1])
            if apart < least:
                least = apart
                found = geometry.between(p, q, min(segment.radius / max(apart, 1e-300), 1.0))
        c = d
    return geometry.out_of(frame, found[0], found[1])


@kernel
def follow(
    scene: Scene, train: Train, legs: Floats, tolerance: float, horizon: float, track: Track
) -> Ending:
    """Check the legs from `track.yaws[0]` on, and leave the motion in the track."""
    track.distances[0] = 0.0
    place_links(train, track, 0, legs[0, 0], legs[0, 1])
    gap, body, owner, segment = gap_at(scene, track.frames[0], 0.0, 0.0, 0.0, False)
    last = 0
    if gap > 0:
        outcome, samples, link = trace(train, legs, tolerance, horizon, track)
        step = NONE
        if outcome < TOO_LONG:
            slack = track.slack[: int(samples) - 1]
            _, step, body, segment = sweep(scene, track.frames, slack, 1.0, 0.0, False)
        if step == NONE:
            return outcome, samples, link, NONE, (0.0, 0.0)
        frames, slack = track.frames[step : step + 2], track.slack[step : step + 1]
        touching, body, segment = first_touch(scene, frames, slack, body, segment)
        cut_step(train, track, step, touching)
        last, owner = step + 1, scene.segments[segment].owner
    return COLLISION, last + 1.0, body, owner, _touching_point(scene, track, last, body, segment)


@inlined
def _is_plainly_free(scene: Scene, train: Train, horizon: float, track: Track) -> int:
    """Return the steps of a rough trace of the track's leg, if even that is free; or else 0."""
    track.distances[0] = 0.0
    place_links(train, track, 0, track.leg[0, 0], track.leg[0, 1])
    steps = trace_roughly(train, track.leg, horizon, track)
    if not steps or sweep(scene, track.frames, track.slack[:steps], 1.0, 0.0, False)[1] != NONE:
        return 0
    return steps if gap_at(scene, track.frames[0], 0.0, 0.0, 0.0, False)[0] else 0


@inlined
def _is_usable(edge: Floats) -> bool:
    for column in range(len(edge) - 1):
        limit = math.pi if column > 5 else MAX_MAGNITUDE if column % 3 == 2 else MAX_COORDINATE
        if not abs(edge[column]) <= limit:
            return False
    return True


@kernel
def follow_edges(
    scene: Scene, train: Train, edges: Floats, tolerance: float, horizon: float, track: Track
) -> Ending:
    """Check the edges that are PENDING, and return the ending of the last.

    A row is two poses, the hitch angles and an outcome. The angles become those at the ending.
    It stops at an edge that is too long, and gives PENDING for one with a number out of range.
    """
    ending, leg, yaws = UNDONE, track.leg, track.yaws
    for row in range(len(edges)):
        edge = edges[row]
        if edge[-1] != PENDING or not _is_usable(edge):
            continue
        for column in range(3):
            leg[0, column], leg[1, column] = edge[column], edge[3 + column]
        leg[1, 2] = edge[2] + HALF_TURN - (HALF_TURN - (edge[5] - edge[2])) % math.tau
        yaws[0, 0] = edge[2]
        for link in range(1, len(train)):
            yaws[0, link] = yaws[0, link - 1] + edge[5 + link]
        steps = _is_plainly_free(scene, train, horizon, track)
        ending = (FREE, steps + 1.0, 0, NONE, (0.0, 0.0))
        if not steps:
            ending = follow(scene, train, leg, tolerance, horizon, track)
        if ending[0] >= TOO_LONG:
            break
        edge[-1], last = ending[0], int(ending[1]) - 1
        for link in range(1, len(train)):
            edge[5 + link] = yaws[last, link] - yaws[last, link - 1]
    return ending
