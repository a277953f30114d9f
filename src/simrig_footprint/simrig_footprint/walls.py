"""A map's occupied cells, raised into walls for Gazebo."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from simrig_core.errors import InputError
from simrig_core.files import write_file
from simrig_core.xml_reader import Element, add_element
from simrig_footprint.occupancy import OccupancyMap, runs

NAME = "map"
MOST_WALLS = 50_000

_COLOUR = (0.8, 0.78, 0.74, 1)
_ROUND_A_FACE = ((0, 0), (1, 0), (1, 1), (0, 1))

Cells = NDArray[np.intp]


class Walls(NamedTuple):
    """Two static SDF models of the same shape."""

    model: Element
    """One mesh. Gazebo pays for each shape at every step, whether anything is near it or not."""
    solid: Element
    """A box for each merged rectangle of cells."""


def raise_walls(grid: OccupancyMap, height: float, folder: Path) -> Walls:
    """Return walls from z = 0 to this height in metres, and write their mesh into the folder."""
    blocked = grid.blocked(unknown_blocks=False)
    rectangles = merged_rectangles(blocked[1:-1, 1:-1])
    if len(rectangles) > MOST_WALLS:
        raise InputError(
            f"the map's occupied cells make {len(rectangles)} walls, of at most {MOST_WALLS}; "
            "clean its speckles, or check `negate`"
        )
    (model, link), (solid, boxes) = _static_model(grid), _static_model(grid)
    for number, (left, low, right, high) in enumerate((rectangles * grid.resolution).tolist()):
        box = add_element(boxes, "collision", name=f"wall_{number}")
        add_element(box, "pose", ((left + right) / 2, (low + high) / 2, height / 2, 0, 0, 0))
        shape = add_element(add_element(box, "geometry"), "box")
        add_element(shape, "size", (right - left, high - low, height))
    if len(rectangles):
        folder.mkdir(exist_ok=True)
        scale = (grid.resolution, grid.resolution, height)
        write_file(mesh := folder / "walls.obj", _obj_text(_faces(blocked, rectangles) * scale))
        for role in ("collision", "visual"):
            part = add_element(link, role, name="walls")
            add_element(add_element(add_element(part, "geometry"), "mesh"), "uri", str(mesh))
        material = add_element(part, "material")
        for light in ("ambient", "diffuse"):
            add_element(material, light, _COLOUR)
    return Walls(model, solid)


def merged_rectangles(blocked: NDArray[np.bool_]) -> Cells:
    """Return N x 4 corners (left, low, right, high) that cover each blocked cell exactly once."""
    row, left, right = runs(np.pad(blocked, ((0, 0), (1, 1))))
    order = np.lexsort((row, right, left))
    row, left, right = row[order], left[order], right[order]
    # A run lengthens the rectangle of the run below it, if that has the same two ends.
    is_first = np.ones(len(row), dtype=np.bool_)
    is_first[1:] = (np.diff(left) != 0) | (np.diff(right) != 0) | (np.diff(row) != 1)
    is_last = np.roll(is_first, -1)
    return np.column_stack([left[is_first], row[is_first], right[is_first], row[is_last] + 1])


def _static_model(grid: OccupancyMap) -> tuple[Element, Element]:
    model = etree.Element("model", name=NAME)
    x, y, yaw = grid.origin
    add_element(model, "pose", (x, y, 0, 0, 0, yaw))
    add_element(model, "static", True)
    return model, add_element(model, "link", name="walls")


def _faces(blocked: NDArray[np.bool_], rectangles: Cells) -> Cells:
    """Return N x 4 x 3 corners, anticlockwise from outside, in cells and with a height of 1.

    No face lies between two rectangles, so nothing that slides along a wall catches on a seam.
    """

    def quads(a: Cells, b: Cells, c: Cells, d: Cells, level: Cells | int, axes: str) -> Cells:
        """From a to b on the first axis, from c to d on the second, at a level on the third."""
        columns = (((a, b)[i], (c, d)[j], level) for i, j in _ROUND_A_FACE)
        corners = np.stack([np.column_stack(np.broadcast_arrays(*each)) for each in columns], 1)
        return corners[..., [axes.index(axis) for axis in "xyz"]]

    left, low, right, high = rectangles.T
    faces = [quads(left, right, low, high, 1, "xyz"), quads(right, left, low, high, 0, "xyz")]
    floor, top = np.array(0), np.array(1)
    for cells, axes, sense in ((blocked, "xzy", 1), (blocked.T, "yzx", -1)):
        for marks, way in ((cells[1:] & ~cells[:-1], sense), (cells[:-1] & ~cells[1:], -sense)):
            line, *ends = runs(marks)
            start, end = ends[::way]
            faces.append(quads(start, end, floor, top, line, axes))
    return np.concatenate(faces)


def _obj_text(faces: NDArray[np.floating[Any]]) -> str:
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    lines = [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in faces.reshape(-1, 3).tolist()]
    lines += [f"vn {x:.0f} {y:.0f} {z:.0f}" for x, y, z in (normals + 0.0).tolist()]
    for face in range(len(faces)):
        a, b, c, d = (f"{4 * face + corner}//{face + 1}" for corner in (1, 2, 3, 4))
        lines += [f"f {a} {b} {c}", f"f {a} {c} {d}"]
    return "\n".join(["o walls", *lines, ""])
