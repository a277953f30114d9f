"""A collision shape as a solid that displaces water: a box, an ellipsoid or closed triangles."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from simrig_core.xml_reader import Element
from simrig_description.elements import number_in, text_in, vector
from simrig_description.model.shapes import read_mesh

_SIDES = 48
"""Of the polygon that stands for a circle."""


def solid_numbers(shape: Element) -> tuple[str, Sequence[float]] | None:
    """Return `box` and its size, `ellipsoid` and its radii, or `triangles` and their corners.

    None is for a shape with no volume, or one that cannot be read.
    """
    radius, half = number_in(shape, "radius", 1.0), number_in(shape, "length", 1.0) / 2
    match shape.tag:
        case "box":
            return "box", vector(text_in(shape, "size", "1 1 1"), shape)
        case "sphere":
            return "ellipsoid", (radius,) * 3
        case "ellipsoid":
            return "ellipsoid", vector(text_in(shape, "radii", "1 1 1"), shape)
        case "cylinder":
            return _turned([(0, -half), (radius, -half), (radius, half), (0, half)])
        case "cone":
            return _turned([(0, -half), (radius, -half), (0, half)])
        case "capsule":
            angles = [math.tau * step / _SIDES for step in range(_SIDES // 4 + 1)]
            cap = [(radius * math.cos(a), half + radius * math.sin(a)) for a in angles]
            return _turned([*((r, -z) for r, z in reversed(cap)), *cap])
        case "mesh":
            return _mesh(shape)
    return None


def _turned(outline: Sequence[tuple[float, float]]) -> tuple[str, list[float]]:
    """Turn radii and heights about z. Each polygon has the area of its circle."""
    turn = math.tau / _SIDES
    stretch = math.sqrt(turn / math.sin(turn))

    def point(row: int, side: int) -> tuple[float, float, float]:
        radius, angle = stretch * outline[row][0], turn * side
        return radius * math.cos(angle), radius * math.sin(angle), outline[row][1]

    quad = ((0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0))
    return "triangles", [
        number
        for row in range(len(outline) - 1)
        for side in range(_SIDES)
        for up, on in quad
        for number in point(row + up, side + on)
    ]


def _mesh(shape: Element) -> tuple[str, list[float]] | None:
    if (scene := read_mesh(Path(text_in(shape, "uri").removeprefix("file://")))) is None:
        return None
    import trimesh  # Slow to import.

    scale = vector(text_in(shape, "scale", "1 1 1"), shape)
    mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(scene.to_mesh().triangles * scale))
    mesh = trimesh.Trimesh(*_closed(mesh), process=False)
    if mesh.volume < 0:
        mesh.invert()
    return "triangles", mesh.triangles.ravel().tolist()


def _closed(mesh: Any) -> tuple[list[Any], list[Any]]:
    """Return vertices and faces, with a lid from the middle of the open edges, as for a dinghy."""
    edges = Counter((start, end) for start, end in mesh.edges.tolist())
    rim = list((edges - Counter({(end, start): n for (start, end), n in edges.items()})).elements())
    vertices, faces = mesh.vertices.tolist(), mesh.faces.tolist()
    if rim:
        faces += [(end, start, len(vertices)) for start, end in rim]
        vertices.append(mesh.vertices[[start for start, _ in rim]].mean(axis=0))
    return vertices, faces
