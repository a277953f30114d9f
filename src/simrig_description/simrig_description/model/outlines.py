"""Collision shapes seen from above, as far as they are in a robot's way."""

import functools
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from simrig_core.transforms import Transform, rotate
from simrig_core.xml_reader import Element
from simrig_description.elements import error_at, number_in, pose_of, text_in, vector
from simrig_description.model.shapes import read_mesh, shape_bounds

Floats: TypeAlias = NDArray[np.float64]
Outline: TypeAlias = dict[str, Any]
"""A circle or a polygon, as an obstacle file has them."""

FLOOR = 0.01
"""Metres. What ends this little above the floor is driven over."""

_ROUND_WHEN_UPRIGHT = ("cylinder", "capsule", "cone")
_SMALL_MESH = 0.25
"""Square metres of floor. A smaller mesh counts as the box round it."""
_DETAIL = 0.002
_BOX_EDGES = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]


def link_shapes(link: Element) -> Iterator[tuple[Element, Transform]]:
    """Yield each collision shape of a link, and its pose in the link."""
    for collision in link.iterfind("collision"):
        for shape in collision.iterfind("geometry/*"):
            yield shape, pose_of(collision)


def outlines(shape: Element, pose: Transform, height: float) -> list[Outline]:
    """Return what a shape covers between the floor and a height. Its pose's z counts from there.

    Spheres and upright round shapes become circles, and a large mesh its own cross-section. Any
    other shape counts as the box round it. One that has none raises InputError.
    """
    if shape.tag == "plane":
        normal = vector(text_in(shape, "normal", "0 0 1"), shape)
        if _is_vertical(rotate(pose.rotation, normal)) and pose.position[2] <= FLOOR:
            return []
    corners = _corners(shape, pose)
    if corners[:, 2].max() <= FLOOR or corners[:, 2].min() > height:
        return []
    is_upright = _is_vertical(rotate(pose.rotation, (0, 0, 1)))
    if shape.tag == "sphere" or (shape.tag in _ROUND_WHEN_UPRIGHT and is_upright):
        x, y, _ = pose.position
        return [{"x": x, "y": y, "radius": number_in(shape, "radius", 1.0)}]
    (area,) = _clipped(corners[_BOX_EDGES][None], height)
    if shape.tag == "mesh" and area.area > _SMALL_MESH:
        triangles = _placed(_triangles(shape), pose)
        pieces = _clipped(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=2), height)
        grown = shapely.buffer(pieces, _DETAIL, cap_style="square", join_style="bevel")
        area = shapely.union_all(grown).simplify(_DETAIL / 2)
    elif not area.area:
        area = area.buffer(1e-6, cap_style="square")
    return [
        {"points": shapely.get_coordinates(part)[:-1].tolist()} for part in _without_holes(area)
    ]


def surface_points(shape: Element, pose: Transform) -> Floats:
    """Return N x 3 points whose convex hull is a shape's, or for an odd one that of its box."""
    radius, half = number_in(shape, "radius", 1.0), number_in(shape, "length", 1.0) / 2
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    ring = radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    if shape.tag == "cylinder":
        return _placed(np.vstack([np.add(ring, (0, 0, z)) for z in (-half, half)]), pose)
    if shape.tag in ("sphere", "capsule"):
        ball = np.vstack([ring, (0, 0, radius), (0, 0, -radius)])
        ends = (0.0,) if shape.tag == "sphere" else (-half, half)
        return np.vstack([ball + pose.apply((0.0, 0.0, z)) for z in ends])
    corners = _corners(shape, pose)
    return _placed(_triangles(shape).reshape(-1, 3), pose) if shape.tag == "mesh" else corners


def _corners(shape: Element, pose: Transform) -> Floats:
    if not (bounds := shape_bounds(shape)):
        raise error_at(shape, f"the checker cannot outline this <{shape.tag}>; use boxes")
    return _placed(np.array(list(itertools.product(*zip(*bounds, strict=True)))), pose)


def _placed(points: Floats, pose: Transform) -> Floats:
    axes = [rotate(pose.rotation, axis) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
    return np.asarray(points @ np.array(axes) + pose.position)


def _triangles(mesh: Element) -> Floats:
    scale = vector(text_in(mesh, "scale", "1 1 1"), mesh)
    return np.asarray(_triangles_in(Path(text_in(mesh, "uri").removeprefix("file://"))) * scale)


@functools.lru_cache(maxsize=64)
def _triangles_in(path: Path) -> Floats:
    scene = read_mesh(path)
    return np.empty((0, 3, 3)) if scene is None else np.asarray(scene.triangles)


def _clipped(edges: Floats, height: float) -> Any:
    """Return the hulls of convex solids x edges x 2 x 3, as far as they are in the way."""
    start, span = edges[:, :, 0], edges[:, :, 1] - edges[:, :, 0]
    rise = np.where(np.abs(span[..., 2]) < 1e-12, 1e-12, span[..., 2])
    parts = np.sort((np.array([FLOOR, height]) - start[..., 2:]) / rise[..., None], axis=-1)
    solid, edge = np.nonzero((parts[..., 0] <= 1) & (parts[..., 1] >= 0))
    along = parts[solid, edge].clip(0, 1)[..., None]
    points = start[solid, edge, None, :2] + along * span[solid, edge, None, :2]
    numbers = np.unique(solid, return_inverse=True)[1].repeat(2)
    clouds = shapely.multipoints(points.reshape(-1, 2).round(9), indices=numbers)
    return shapely.convex_hull(clouds)


def _without_holes(area: shapely.Geometry) -> Iterator[shapely.Polygon]:
    """Yield an area's polygons, cut through each hole, as the walls of a room must be."""
    for part in shapely.get_parts(area):
        if not part.area:
            continue
        if not (holes := [ring for ring in part.interiors if shapely.Polygon(ring).area > 0.01]):
            yield shapely.Polygon(part.exterior)
            continue
        left, low, right, high = part.bounds
        x = shapely.Polygon(holes[len(holes) // 2]).centroid.x
        for half in shapely.box([left, x], low, [x, right], high):
            yield from _without_holes(part & half)


def _is_vertical(direction: tuple[float, float, float]) -> bool:
    return abs(direction[0]) + abs(direction[1]) < 1e-4 * abs(direction[2])
