"""Writes the park's meshes: `./simrig exec python models/park/make_meshes.py [FOLDER]`.

The output depends on nothing but this file. Meshes are flat-shaded, in metres, with z up.
"""

import math
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

Point = tuple[float, float, float]
Face = tuple[str, Point, Point, Point]
"""A colour's name, and three corners that run anticlockwise when seen from outside."""

COLOURS = {
    "grass": (0.27, 0.47, 0.17),
    "moss": (0.33, 0.49, 0.17),
    "heath": (0.45, 0.50, 0.20),
    "earth": (0.47, 0.40, 0.25),
    "rock": (0.47, 0.46, 0.43),
    "bark": (0.36, 0.24, 0.15),
    "needles": (0.13, 0.38, 0.22),
    "leaves": (0.45, 0.62, 0.18),
    "tiles": (0.66, 0.24, 0.16),
    "plaster": (0.93, 0.89, 0.80),
}

TERRAIN_SIDE = 16.0
TERRAIN_CELLS = 32
HILLS = ((9.5, 9.8, 1.5, 3.3), (4.4, 6.0, 0.8, 1.9), (10.0, 3.8, 0.6, 1.7))
"""Each hill's x, y, height and radius."""
BUMP = 0.05


def terrain() -> Iterator[Face]:
    """Yield bumpy hills over a square whose corner is the origin and whose rim is underground."""
    chance = random.Random(6)
    cell = TERRAIN_SIDE / TERRAIN_CELLS

    def point(column: int, row: int) -> Point:
        x, y = ((index + chance.uniform(-0.2, 0.2)) * cell for index in (column, row))
        hills = sum(h * math.exp(-((math.hypot(x - a, y - b) / r) ** 2)) for a, b, h, r in HILLS)
        # The outline is a square with rounded corners.
        outwards = sum((v - TERRAIN_SIDE / 2) ** 4 for v in (x, y)) ** 0.25
        inland = min(max((TERRAIN_SIDE / 2 - outwards) / 2, 0), 1)
        return (x, y, inland * (0.15 + hills + chance.uniform(-BUMP, BUMP)) - 0.05)

    indices = range(TERRAIN_CELLS + 1)
    grid = [[point(column, row) for row in indices] for column in indices]
    bands = ("grass", "moss", "heath", "earth", "rock")
    for i in indices[:-1]:
        for j in indices[:-1]:
            a, b, c, d = grid[i][j], grid[i + 1][j], grid[i + 1][j + 1], grid[i][j + 1]
            for p, q, r in ((a, b, c), (a, c, d)) if (i + j) % 2 else ((a, b, d), (b, c, d)):
                height = (p[2] + q[2] + r[2]) / 3 + chance.uniform(0, 0.2)
                yield (bands[min(max(int(height / 0.36), 0), len(bands) - 1)], p, q, r)


def turned(colour: str, profile: Sequence[tuple[float, float]], sides: int) -> Iterator[Face]:
    """Yield the solid that a profile of (radius, height), from the bottom up, sweeps about z."""
    angles = [math.tau * side / sides for side in range(sides)]
    rings = [[(r * math.cos(a), r * math.sin(a), z) for a in angles] for r, z in profile]
    for level in range(len(rings) - 1):
        below, above = rings[level], rings[level + 1]
        for side in range(sides):
            if profile[level][0]:
                yield (colour, below[side - 1], below[side], above[side])
            if profile[level + 1][0]:
                yield (colour, below[side - 1], above[side], above[side - 1])


def pine() -> Iterator[Face]:
    """Yield a conifer whose branches clear a person's head."""
    yield from turned("bark", [(0.22, 0), (0.16, 2.1)], 7)
    for radius, base in ((1.4, 2.0), (1.1, 3.0), (0.75, 4.0)):
        yield from turned("needles", [(0, base), (radius, base), (0, base + 1.8)], 7)


def oak() -> Iterator[Face]:
    """Yield a round-crowned tree whose branches clear a person's head."""
    yield from turned("bark", [(0.24, 0), (0.16, 2.3)], 7)
    yield from turned("leaves", [(0, 2), (1.1, 2.3), (1.65, 3.2), (1.2, 4.2), (0, 4.7)], 7)


def roof() -> Iterator[Face]:
    """Yield a roof with its ridge along y, and its gables, for walls of 5 by 6 m."""
    for colour, half_length, outline in (
        ("plaster", 3.0, [(-2.5, 0), (2.5, 0), (0, 1.7)]),
        ("tiles", 3.35, [(0, 1.7), (2.95, -0.3), (2.95, -0.12), (0, 1.88)]),
        ("tiles", 3.35, [(0, 1.7), (0, 1.88), (-2.95, -0.12), (-2.95, -0.3)]),
    ):
        near, far = ([(x, y, z) for x, z in outline] for y in (-half_length, half_length))
        for corner in range(len(outline)):
            yield (colour, near[corner - 1], far[corner - 1], far[corner])
            yield (colour, near[corner - 1], far[corner], near[corner])
        for corner in range(2, len(outline)):
            yield (colour, near[0], near[corner - 1], near[corner])
            yield (colour, far[0], far[corner], far[corner - 1])


def _normal(a: Point, b: Point, c: Point) -> Point:
    u, v = ([q - p for p, q in zip(a, end, strict=True)] for end in (b, c))
    x, y, z = u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]
    length = math.hypot(x, y, z)
    return (x / length, y / length, z / length)


def _numbers(values: Point) -> str:
    return " ".join(f"{round(value, 3) + 0.0:g}" for value in values)


def obj_text(faces: Iterator[Face]) -> str:
    """Return a Wavefront file with one object for each colour."""
    points: dict[str, int] = {}
    normals: dict[str, int] = {}
    objects = defaultdict(list)
    for colour, *corners in faces:
        normal = normals.setdefault(_numbers(_normal(*corners)), len(normals) + 1)
        numbers = [points.setdefault(_numbers(corner), len(points) + 1) for corner in corners]
        objects[colour].append("f " + " ".join(f"{number}//{normal}" for number in numbers))
    lines = ["# Written by make_meshes.py.", "mtllib park.mtl"]
    lines += [f"v {point}" for point in points] + [f"vn {normal}" for normal in normals]
    for colour, face_lines in objects.items():
        lines += [f"o {colour}", f"usemtl {colour}", *face_lines]
    return "\n".join(lines) + "\n"


def write_meshes(folder: Path) -> None:
    """Write every mesh, and the colours that they share."""
    for shape in (terrain, pine, oak, roof):
        (folder / f"{shape.__name__}.obj").write_text(obj_text(shape()))
    materials = (
        f"newmtl {name}\nKa {_numbers(colour)}\nKd {_numbers(colour)}\nKs 0 0 0\n"
        for name, colour in COLOURS.items()
    )
    (folder / "park.mtl").write_text("\n".join(materials))


if __name__ == "__main__":
    write_meshes(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "meshes")
