"""Footprint shapes as upright SDF solids."""

import itertools
import math
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import shapely

from simrig_core.xml_reader import Element, add_element
from simrig_footprint.shapes import Circle, Floats, Shape

Triangle = tuple[Sequence[float], Sequence[float], Sequence[float]]


def add_numbers(parent: Element, tag: str, *values: float) -> Element:
    """Add an element of numbers, without their rounding noise."""
    return add_element(parent, tag, " ".join(f"{round(v, 12) + 0.0:.10g}" for v in values))


def add_solid(
    part: Element, kind: str, pose: Sequence[float], **sizes: float | Sequence[float]
) -> None:
    """Give a `<collision>` or `<visual>` a shape, at x y z and optionally roll, pitch and yaw."""
    add_numbers(part, "pose", *(*pose, 0, 0, 0)[:6])
    solid = add_element(add_element(part, "geometry"), kind)
    for tag, size in sizes.items():
        add_numbers(solid, tag, *np.atleast_1d(size))


def add_prism(part: Element, shape: Shape, bottom: float, top: float, mesh_file: Path) -> None:
    """Give a part the shape's outline between two heights. The file holds `prism_mesh(shape)`."""
    middle, height = (bottom + top) / 2, top - bottom
    if isinstance(shape, Circle):
        add_solid(part, "cylinder", (shape.x, shape.y, middle), radius=shape.radius, length=height)
    elif _is_rectangle(shape.points):
        along, across = shape.points[0] - shape.points[1], shape.points[1] - shape.points[2]
        pose = (*shape.points.mean(axis=0), middle, 0, 0, math.atan2(along[1], along[0]))
        add_solid(part, "box", pose, size=(math.hypot(*along), math.hypot(*across), height))
    else:
        add_solid(part, "mesh", (0, 0, bottom), scale=(1, 1, height))
        add_element(part.findall("geometry/mesh")[0], "uri", mesh_file)


def prism_mesh(shape: Shape) -> bytes | None:
    """Return the STL file of a shape from z = 0 to 1, or None if a box or cylinder will do."""
    if isinstance(shape, Circle) or _is_rectangle(shape.points):
        return None
    triangles = np.array(list(_triangles(shapely.Polygon(shape.points))))
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    facets = [
        struct.pack("<12fH", *normal / area, *triangle.ravel(), 0)
        for triangle, normal, area in zip(triangles, normals, areas, strict=True)
        if area > 1e-14
    ]
    return struct.pack("<80sI", b"simrig", len(facets)) + b"".join(facets)


def _is_rectangle(points: Floats) -> bool:
    """Whether there are four corners, all equally far from the common middle of the diagonals."""
    if len(points) != 4:
        return False
    a, b, c, d = points
    return max(math.dist(a + c, b + d), abs(math.dist(a, c) - math.dist(b, d))) < 1e-9


def _triangles(polygon: shapely.Polygon) -> Iterator[Triangle]:
    """Yield the faces, anticlockwise as seen from outside."""
    ring = _anticlockwise(polygon)
    for a, b in zip(ring, [*ring[1:], ring[0]], strict=True):
        yield (*a, 0), (*b, 0), (*b, 1)
        yield (*a, 0), (*b, 1), (*a, 1)
    # Between two neighbouring corners' x, any polygon consists of convex pieces.
    cuts = sorted({x for x, _ in ring})
    _, low, _, high = polygon.bounds
    for strip in shapely.box(cuts[:-1], low, cuts[1:], high):
        for piece in shapely.get_parts(polygon & strip):
            if piece.area:
                first, *others = _anticlockwise(piece)
                for b, c in itertools.pairwise(others):
                    yield (*first, 1), (*b, 1), (*c, 1)
                    yield (*first, 0), (*c, 0), (*b, 0)


def _anticlockwise(polygon: shapely.Polygon) -> list[tuple[float, ...]]:
    ring = list(polygon.exterior.coords)[:-1]
    return ring if polygon.exterior.is_ccw else ring[::-1]
