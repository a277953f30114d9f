"""The exact gap between a standing robot and the obstacles."""

import math

from simrig_footprint.kernels import geometry
from simrig_footprint.kernels.compiling import inlined, kernel
from simrig_footprint.kernels.layout import MAP, NONE, Frame, Point, Record, Scene, Train
from simrig_footprint.shapes import MAX_COORDINATE, Floats

_BEYOND_EVERYTHING = 100 * MAX_COORDINATE


@inlined
def _owner_at(scene: Scene, point: Point) -> int:
    """Return the map or polygon that covers a point, or NONE."""
    height, width = scene.blocked.shape
    x, y = geometry.into(scene.map_frame, point[0], point[1])
    column = min(max(x * scene.cells_per_metre + 1.0, 0.0), width - 1.0)
    row = min(max(y * scene.cells_per_metre + 1.0, 0.0), height - 1.0)
    if scene.blocked[int(row), int(column)]:
        return MAP
    column, row = geometry.bucket_at(scene.buckets, point)
    bucket = row * scene.buckets.columns + column
    for index in range(scene.area_starts[bucket], scene.area_starts[bucket + 1]):
        area = scene.areas[index]
        if geometry.is_inside(point, scene.points, area.first, area.stop):
            return int(area.owner)
    return NONE


@inlined
def _nearest_segment(scene: Scene, body: Record, frame: Frame, limit: float) -> tuple[float, int]:
    """Return the gap to the nearest segment within the limit, and its index or NONE."""
    nearest = NONE
    low, high = geometry.world_box(body, frame, limit)
    left, bottom = geometry.bucket_at(scene.buckets, low)
    right, top = geometry.bucket_at(scene.buckets, high)
    for row in range(bottom, top + 1):
        base = row * scene.buckets.columns
        first, stop = scene.segment_starts[base + left], scene.segment_starts[base + right + 1]
        for index in range(first, stop):
            segment = scene.segments[index]
            a = geometry.into(frame, segment.ax, segment.ay)
            b = geometry.into(frame, segment.bx, segment.by)
            radii = segment.radius + body.radius
            apart = geometry.box_to_body(geometry.lowest(a, b), geometry.highest(a, b), body)
            if apart > (limit + radii) * (limit + radii):
                continue
            if apart == 0 and geometry.is_inside(a, scene.points, body.first, body.stop):
                return 0.0, index
            apart = geometry.segment_to_outline(a, b, scene.points, body.first, body.stop)
            gap = math.sqrt(apart) - radii
            if gap <= scene.touch:
                return 0.0, index
            if gap <= limit:
                limit, nearest = gap, index
    return limit, nearest


@inlined
def gap_within(
    scene: Scene, links: Floats, robot: Frame, limit: float
) -> tuple[float, int, int, int]:
    """Return what `gap_at` does, but an infinite gap for one that is over the limit."""
    found = (math.inf, NONE, NONE, NONE)
    for index in range(len(scene.bodies)):
        body = scene.bodies[index]
        link_x, link_y = geometry.out_of(robot, links[body.link, 0], links[body.link, 1])
        turn = (0.0, 0.0, robot[2], robot[3])
        cos, sin = geometry.out_of(turn, links[body.link, 2], links[body.link, 3])
        frame = (link_x, link_y, cos, sin)
        limit, segment = _nearest_segment(scene, body, frame, limit)
        if segment != NONE:
            found = (limit, index, scene.segments[segment].owner, segment)
            if limit == 0:
                return found
        if len(scene.areas) or scene.cells_per_metre:
            # No outline meets the body, so it is wholly inside an obstacle or wholly outside.
            x, y = scene.points[body.first, 0], scene.points[body.first, 1]
            owner = _owner_at(scene, geometry.out_of(frame, x, y))
            if owner != NONE:
                return 0.0, index, owner, NONE
    return found


@kernel
def gap_at(
    scene: Scene, links: Floats, x: float, y: float, yaw: float, measure: bool
) -> tuple[float, int, int, int]:
    """Return the least gap, and its body, owner and segment, for the robot at a pose.

    `links` holds each link's frame in the robot's. The gap is 0 for a collision; otherwise, unless
    `measure` is set, it is infinite. The segment is NONE where a body lies inside its owner.
    """
    robot, limit = (x, y, math.cos(yaw), math.sin(yaw)), scene.touch
    while True:
        found = gap_within(scene, links, robot, limit)
        if not measure or found[1] != NONE or limit > _BEYOND_EVERYTHING:
            return found
        limit = max(2 * limit, 1 / scene.buckets.per_metre)


@inlined
def _swing(train: Train, angles: Floats, row: int, links: Floats) -> None:
    """Put each trailer's frame, in the robot's, where a row of hitch angles has it."""
    yaw = 0.0
    for link in range(1, len(train)):
        hitch = train[link]
        yaw += angles[row, link - 1]
        cos, sin = math.cos(yaw), math.sin(yaw)
        links[link, 0] = links[link - 1, 0] + hitch.pivot * links[link - 1, 2] - hitch.drawbar * cos
        links[link, 1] = links[link - 1, 1] + hitch.pivot * links[link - 1, 3] - hitch.drawbar * sin
        links[link, 2], links[link, 3] = cos, sin


@kernel
def gaps_at(
    scene: Scene,
    train: Train,
    angles: Floats,
    links: Floats,
    poses: Floats,
    measure: bool,
    gaps: Floats,
) -> None:
    """Fill `gaps` with the gap of `gap_at` for each of N x 3 poses.

    `angles` has the hitch angles for each pose, or one row for all. `links` is written over.
    """
    for row in range(len(poses)):
        x, y, yaw = poses[row, 0], poses[row, 1], poses[row, 2]
        if row < len(angles):
            _swing(train, angles, row, links)
        if measure:
            gaps[row] = gap_at(scene, links, x, y, yaw, measure)[0]
        else:
            robot = (x, y, math.cos(yaw), math.sin(yaw))
            gaps[row] = gap_within(scene, links, robot, scene.touch)[0]
