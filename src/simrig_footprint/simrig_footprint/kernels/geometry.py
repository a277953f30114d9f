"""Distances between points, segments and polygons. All are squared."""

from simrig_footprint.kernels.compiling import inlined, shared
from simrig_footprint.kernels.layout import Buckets, Frame, Point, Record
from simrig_footprint.shapes import Floats


@inlined
def into(frame: Frame, x: float, y: float) -> Point:
    """Return a point of the world in a frame."""
    dx, dy = x - frame[0], y - frame[1]
    return frame[2] * dx + frame[3] * dy, frame[2] * dy - frame[3] * dx


@inlined
def out_of(frame: Frame, x: float, y: float) -> Point:
    """Return a point of a frame in the world."""
    return frame[0] + frame[2] * x - frame[3] * y, frame[1] + frame[3] * x + frame[2] * y


@inlined
def between(a: Point, b: Point, part: float) -> Point:
    """Return the point that is this part of the way from a to b."""
    return a[0] + part * (b[0] - a[0]), a[1] + part * (b[1] - a[1])


@shared
def nearest_on(p: Point, a: Point, b: Point) -> Point:
    """Return the point of the segment ab that is nearest to p."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = ((p[0] - a[0]) * dx + (p[1] - a[1]) * dy) / max(dx * dx + dy * dy, 1e-300)
    return between(a, b, min(max(along, 0.0), 1.0))


@inlined
def crossing(a: Point, b: Point, c: Point, d: Point) -> Point:
    """Return where the segment ab crosses the line through c and d; or a, if it does not."""
    dx, dy = d[0] - c[0], d[1] - c[1]
    side_a = dx * (a[1] - c[1]) - dy * (a[0] - c[0])
    side_b = dx * (b[1] - c[1]) - dy * (b[0] - c[0])
    return between(a, b, side_a / (side_a - side_b)) if side_a * side_b < 0 else a


@inlined
def point_to_segment(p: Point, a: Point, b: Point) -> float:
    """Return the squared distance from p to the segment ab."""
    dx, dy, px, py = b[0] - a[0], b[1] - a[1], p[0] - a[0], p[1] - a[1]
    along = min(max((px * dx + py * dy) / max(dx * dx + dy * dy, 1e-300), 0.0), 1.0)
    px, py = px - along * dx, py - along * dy
    return px * px + py * py


@shared
def segment_to_segment(a: Point, b: Point, c: Point, d: Point) -> float:
    """Return the squared distance between the segments ab and cd."""
    # Measuring from the crossing point stays right where rounding makes collinear ones cross.
    least = min(point_to_segment(crossing(a, b, c, d), c, d), point_to_segment(b, c, d))
    least = min(least, point_to_segment(a, c, d))
    return min(least, min(point_to_segment(c, a, b), point_to_segment(d, a, b)))


@shared
def segment_to_outline(a: Point, b: Point, points: Floats, first: int, stop: int) -> float:
    """Return the squared distance from the segment ab to the outline `points[first:stop]`."""
    least = 1e300
    is_point = a[0] == b[0] and a[1] == b[1]
    c = (points[stop - 1, 0], points[stop - 1, 1])
    for index in range(first, stop):
        d = (points[index, 0], points[index, 1])
        least = min(
            least, point_to_segment(a, c, d) if is_point else segment_to_segment(a, b, c, d)
        )
        c = d
    return least


@shared
def is_inside(p: Point, points: Floats, first: int, stop: int) -> bool:
    """Return whether p is inside the polygon `points[first:stop]`; on its outline, either."""
    inside = False
    ax, ay = points[stop - 1, 0] - p[0], points[stop - 1, 1] - p[1]
    for index in range(first, stop):
        bx, by = points[index, 0] - p[0], points[index, 1] - p[1]
        inside ^= ((ay > 0) != (by > 0)) & ((ax * by > bx * ay) == (by > ay))
        ax, ay = bx, by
    return inside


@inlined
def box_to_body(low: Point, high: Point, body: Record) -> float:
    """Return the squared distance between a box and the body's box, both in the link's frame."""
    dx = max(max(low[0] - body.centre_x, body.centre_x - high[0]) - body.half_x, 0.0)
    dy = max(max(low[1] - body.centre_y, body.centre_y - high[1]) - body.half_y, 0.0)
    return float(dx * dx + dy * dy)


@inlined
def lowest(a: Point, b: Point) -> Point:
    """Return the lower left corner of the box round two points."""
    return min(a[0], b[0]), min(a[1], b[1])


@inlined
def highest(a: Point, b: Point) -> Point:
    """Return the upper right corner of the box round two points."""
    return max(a[0], b[0]), max(a[1], b[1])


@inlined
def world_box(body: Record, frame: Frame, margin: float) -> tuple[Point, Point]:
    """Return the corners of a box in the world that holds the body and a margin round it."""
    x, y = out_of(frame, body.centre_x, body.centre_y)
    cos, sin = abs(frame[2]), abs(frame[3])
    half_x = cos * body.half_x + sin * body.half_y + body.radius + margin
    half_y = sin * body.half_x + cos * body.half_y + body.radius + margin
    return (x - half_x, y - half_y), (x + half_x, y + half_y)


@inlined
def bucket_at(buckets: Buckets, p: Point) -> tuple[int, int]:
    """Return the column and row of the bucket nearest to a point."""
    column = min(max((p[0] - buckets.left) * buckets.per_metre, 0.0), buckets.columns - 1.0)
    row = min(max((p[1] - buckets.bottom) * buckets.per_metre, 0.0), buckets.rows - 1.0)
    return int(column), int(row)
