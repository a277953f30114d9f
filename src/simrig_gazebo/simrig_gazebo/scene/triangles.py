"""Triangles for the SDF shapes that have no marker type.

Each function returns the corners in metres, three to a triangle, anticlockwise seen from outside.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

from simrig_core.transforms import Vector

Point = tuple[float, float]

_CONE_SIDES = 32


def _quad(a: Vector, b: Vector, c: Vector, d: Vector) -> list[Vector]:
    return [a, b, c, a, c, d]


def cone(radius: float, length: float) -> list[Vector]:
    """Return a cone that points along z, with the origin half way up."""
    angles = (side * math.tau / _CONE_SIDES for side in range(_CONE_SIDES + 1))
    rim = [(radius * math.cos(angle), radius * math.sin(angle), -length / 2) for angle in angles]
    tip, base = (0.0, 0.0, length / 2), (0.0, 0.0, -length / 2)
    return [corner for a, b in pairwise(rim) for corner in (a, b, tip, b, a, base)]


def terrain(heights: Sequence[Sequence[float]], width: float, depth: float) -> list[Vector]:
    """Return a grid of heights centred on the origin. Rows run along +x, the first at +y."""
    grid = [
        [
            ((column / (len(row) - 1) - 0.5) * width, (0.5 - index / (len(heights) - 1)) * depth, z)
            for column, z in enumerate(row)
        ]
        for index, row in enumerate(heights)
    ]
    return [
        corner
        for north, south in pairwise(grid)
        for x in range(len(north) - 1)
        for corner in _quad(south[x], south[x + 1], north[x + 1], north[x])
    ]


def extrusion(outlines: Sequence[Sequence[Point]], height: float) -> list[Vector]:
    """Return outlines in the xy plane, raised from z = 0. One inside another is a hole."""
    edges = [_edges(outline) for outline in outlines if outline]
    corners: list[Vector] = []
    for a, b, c, d in _trapezoids([edge for ring in edges for edge in ring]):
        corners += _quad((*a, height), (*b, height), (*c, height), (*d, height))
        corners += _quad((*d, 0.0), (*c, 0.0), (*b, 0.0), (*a, 0.0))
    for ring in edges:
        is_hole = sum(_encloses(other, ring[0][0]) for other in edges if other is not ring) % 2 == 1
        is_clockwise = sum(a[0] * b[1] - b[0] * a[1] for a, b in ring) < 0
        for edge in ring:
            a, b = edge if is_clockwise == is_hole else edge[::-1]
            corners += _quad((*a, 0.0), (*b, 0.0), (*b, height), (*a, height))
    return corners


def _edges(outline: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(pairwise([*outline, outline[0]]))


def _spans(edge: tuple[Point, Point], y: float) -> bool:
    return (edge[0][1] <= y) != (edge[1][1] <= y)


def _x_at(edge: tuple[Point, Point], y: float) -> float:
    (x0, y0), (x1, y1) = edge
    return x0 + (x1 - x0) * (y - y0) / (y1 - y0)


def _encloses(ring: list[tuple[Point, Point]], point: Point) -> bool:
    x, y = point
    return sum(_spans(edge, y) and _x_at(edge, y) < x for edge in ring) % 2 == 1


def _trapezoids(edges: list[tuple[Point, Point]]) -> list[tuple[Point, Point, Point, Point]]:
    """Cut the inside along every corner's y: between two cuts, sides alternate in and out."""
    pieces = []
    for low, high in pairwise(sorted({start[1] for start, _ in edges})):
        ends = [(_x_at(edge, low), _x_at(edge, high)) for edge in edges if _spans(edge, low)]
        ends.sort(key=sum)
        for left, right in zip(ends[::2], ends[1::2], strict=True):
            pieces.append(((left[0], low), (right[0], low), (right[1], high), (left[1], high)))
    return pieces
