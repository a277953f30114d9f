"""Bodies and the ground that they cover, as shapely geometry to draw."""

from collections.abc import Sequence

import numpy as np
import shapely

from simrig_footprint.footprint import Footprint
from simrig_footprint.shapes import Floats, Shape, filled

_SPACING = 0.05
"""Metres that a body's fastest point moves between the poses drawn, unless that makes too many."""
_MOST_EDGES = 8000
_DETAIL = 0.002


def grown(shape: Shape) -> shapely.Geometry:
    """Return a shape as a polygon; a point becomes a speck."""
    core = filled(shape.points)
    return core.buffer(max(shape.radius, _DETAIL)) if len(shape.points) == 1 else core


def bodies_at(
    footprint: Footprint, pose: Sequence[float], hitch_angles: Sequence[float]
) -> dict[str, shapely.Geometry]:
    """Return each padded body where it stands."""
    yaws = np.cumsum([pose[2], *hitch_angles])
    frames = footprint.link_frames(np.array([pose[:2]]), yaws[None])
    return {
        body.name: swept_area(footprint, index, frames)
        for index, body in enumerate(footprint.bodies)
    }


def swept_area(footprint: Footprint, index: int, frames: Floats) -> shapely.Geometry:
    """Return what a padded body covers as its link passes through samples x links x 4 frames."""
    # Far from the origin, rounding would tear the union apart.
    corner = frames[0, 0, :2]
    area = _swept_near_the_origin(footprint, index, footprint.body_points(index, frames) - corner)
    return shapely.transform(area, lambda points: points + corner)


def _swept_near_the_origin(footprint: Footprint, index: int, points: Floats) -> shapely.Geometry:
    moves = np.linalg.norm(np.diff(points, axis=0), axis=2).max(axis=1)
    travel = np.concatenate([[0], np.cumsum(moves)])
    spacing = max(_SPACING, travel[-1] * points.shape[1] / _MOST_EDGES)
    _, kept = np.unique(travel // spacing, return_index=True)
    points = points[[*kept, -1]]
    radius = footprint.bodies[index].shape.radius + footprint.padding
    if points.shape[1] == 1:
        return shapely.LineString(points[:, 0]).buffer(max(radius, _DETAIL))
    edges = np.concatenate([points[:, :, None], np.roll(points, -1, axis=1)[:, :, None]], axis=2)
    strips = np.concatenate([edges[:-1], edges[1:]], axis=2).reshape(-1, 4, 2)
    hulls = shapely.convex_hull(shapely.linestrings(strips))
    area = shapely.union_all([*shapely.polygons(points), *hulls[shapely.area(hulls) > 1e-9]])
    # Growing it by a hair closes the slivers that rounding leaves between the pieces.
    return area.simplify(_DETAIL / 4).buffer(max(radius, 1e-4)).simplify(_DETAIL)


def rings(area: shapely.Geometry) -> list[Floats]:
    """Return an area's closed outlines: counter-clockwise round a hole, and else clockwise."""
    polygons = shapely.get_parts(shapely.normalize(area))
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygons)]
