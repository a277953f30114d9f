"""The gap between a moving robot and the obstacles.

Two outlines that are apart are nearest at a corner of one of them. So it is enough to follow each
body's corners through the world, and each obstacle's corners through the body's frame.
"""

import math

from simrig_footprint.kernels import geometry
from simrig_footprint.kernels.compiling import inlined, kernel, shared
from simrig_footprint.kernels.layout import NONE, Frame, Record, Scene
from simrig_footprint.shapes import Floats

_HALVINGS = 36
"""Enough to place a contact within a nanometre, in a step of 50 m."""


@inlined
def frame_of(frames: Floats, sample: int, link: int) -> Frame:
    """Return a link's frame at a sample."""
    x, y = frames[sample, link, 0], frames[sample, link, 1]
    return x, y, frames[sample, link, 2], frames[sample, link, 3]


@shared
def _chord_gap(
    points: Floats,
    body: Record,
    segment: Record,
    start: Frame,
    end: Frame,
    part: float,
    limit: float,
) -> float:
    """Return the least gap over the first `part` of a step, or infinity if it is over the limit."""
    a0, b0 = (
        geometry.into(start, segment.ax, segment.ay),
        geometry.into(start, segment.bx, segment.by),
    )
    a1 = geometry.between(a0, geometry.into(end, segment.ax, segment.ay), part)
    b1 = geometry.between(b0, geometry.into(end, segment.bx, segment.by), part)
    low = geometry.lowest(geometry.lowest(a0, a1), geometry.lowest(b0, b1))
    high = geometry.highest(geometry.highest(a0, a1), geometry.highest(b0, b1))
    radii = segment.radius + body.radius
    if geometry.box_to_body(low, high, body) > (limit + radii) * (limit + radii):
        return math.inf

    least = geometry.segment_to_outline(a0, a1, points, body.first, body.stop)
    a, b = (segment.ax, segment.ay), (segment.bx, segment.by)
    if a[0] != b[0] or a[1] != b[1]:
        least = min(least, geometry.segment_to_outline(b0, b1, points, body.first, body.stop))
        for index in range(body.first, body.stop):
            c0 = geometry.out_of(start, points[index, 0], points[index, 1])
            c1 = geometry.between(
                c0, geometry.out_of(end, points[index, 0], points[index, 1]), part
            )
            least = min(least, geometry.segment_to_segment(c0, c1, a, b))
    return float(math.sqrt(least) - radii)


@kernel
def sweep(
    scene: Scene, frames: Floats, slack: Floats, part: float, limit: float, measure: bool
) -> tuple[float, int, int, int]:
    """Return a gap, and its step, body and segment, over a motion that starts free.

    With `measure` it is the least gap within `limit`. Without, it is the first that the step's
    slack cannot tell from touching. Only the first `part` of each step counts.
    """
    found = (limit, NONE, NONE, NONE)
    for step in range(len(slack)):
        if not measure:
            limit = slack[step] + scene.touch
        for body_index in range(len(scene.bodies)):
            body = scene.bodies[body_index]
            start, end = frame_of(frames, step, body.link), frame_of(frames, step + 1, body.link)
            margin = max(limit, 0.0) + slack[step]
            low0, high0 = geometry.world_box(body, start, margin)
            low1, high1 = geometry.world_box(body, end, margin)
            left, bottom = geometry.bucket_at(scene.buckets, geometry.lowest(low0, low1))
            right, top = geometry.bucket_at(scene.buckets, geometry.highest(high0, high1))
            for row in range(bottom, top + 1):
                base = row * scene.buckets.columns
                stop = scene.segment_starts[base + right + 1]
                for index in range(scene.segment_starts[base + left], stop):
                    segment = scene.segments[index]
                    gap = _chord_gap(scene.points, body, segment, start, end, part, margin)
                    if gap <= limit:
                        limit, found = gap, (gap, step, body_index, index)
                        if not measure:
                            return found
    return found


@inlined
def first_touch(
    scene: Scene, frames: Floats, slack: Floats, body_index: int, index: int
) -> tuple[float, int, int]:
    """Return the part of one step, the body and the segment of its first contact, given any."""
    touching, limit = 1.0, slack[0] + scene.touch
    while True:
        # One pair costs far less to bisect than the scene, which then only confirms it.
        body, segment, free = scene.bodies[body_index], scene.segments[index], 0.0
        start, end = frame_of(frames, 0, body.link), frame_of(frames, 1, body.link)
        for _ in range(_HALVINGS):
            part = (free + touching) / 2
            if _chord_gap(scene.points, body, segment, start, end, part, limit + slack[0]) <= limit:
                touching = part
            else:
                free = part
        earlier = sweep(scene, frames, slack, free, 0.0, False)
        if earlier[1] == NONE or free == 0:
            return touching, body_index, index
        touching, body_index, index = free, earlier[2], earlier[3]
