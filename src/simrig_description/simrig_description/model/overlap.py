"""Which models start inside each other, going by the box round each collision shape."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from simrig_core.transforms import Vector, rotate
from simrig_core.xml_reader import Element
from simrig_description.elements import attribute, pose_of
from simrig_description.model.shapes import Bounds, bounds_of, shape_bounds

SLACK = 0.005
"""Metres by which two boxes may overlap, so that one may stand on the other."""

_AXES = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


class _Box(NamedTuple):
    axes: list[Vector]
    corners: list[Vector]
    bounds: Bounds


def overlapping(models: Iterable[Element]) -> list[tuple[str, str]]:
    """Return the names of each two flat models, posed in the world, whose shapes overlap."""
    shaped = [
        (attribute(model), boxes, bounds_of([c for box in boxes for c in box.bounds]))
        for model in models
        if (boxes := list(_boxes(model)))
    ]
    return [
        (name, other)
        for (name, boxes, bounds), (other, others, its_bounds) in itertools.combinations(shaped, 2)
        if _bounds_meet(bounds, its_bounds)
        and any(itertools.starmap(_boxes_meet, itertools.product(boxes, others)))
    ]


def _boxes(model: Element) -> Iterator[_Box]:
    for link in model.iterfind("link"):
        for collision in link.iterfind("collision"):
            shape = collision.find("geometry/*")
            if shape is not None and (bounds := shape_bounds(shape)):
                pose = pose_of(model) @ pose_of(link) @ pose_of(collision)
                corners = [pose.apply(c) for c in itertools.product(*zip(*bounds, strict=True))]
                axes = [rotate(pose.rotation, axis) for axis in _AXES]
                yield _Box(axes, corners, bounds_of(corners))


def _bounds_meet(a: Bounds, b: Bounds) -> bool:
    return all(a[0][i] < b[1][i] and b[0][i] < a[1][i] for i in range(3))


def _boxes_meet(a: _Box, b: _Box) -> bool:
    """Two boxes are apart if and only if they are so along an axis, or across one of each."""
    if not _bounds_meet(a.bounds, b.bounds):
        return False
    across = [
        (p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0])
        for p, q in itertools.product(a.axes, b.axes)
    ]
    for x, y, z in (*a.axes, *b.axes, *across):
        if (length := (x * x + y * y + z * z) ** 0.5) > 1e-6:
            these, those = ([x * c[0] + y * c[1] + z * c[2] for c in e.corners] for e in (a, b))
            if min(max(these) - min(those), max(those) - min(these)) <= SLACK * length:
                return False
    return True
