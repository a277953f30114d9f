"""The exact volume and centroid of the part of a box that lies below a plane.

The textbook sum over the corners divides by each slope of the plane, so it loses all its digits
for a box that is almost level, which is how a boat floats. Here the box is cut into slices along
its gentlest slope instead. A slice's area and moments are cubics between the corners' heights,
which two Gauss points a piece integrate exactly, and no small number is ever divided by.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from simrig_core.transforms import Vector

_GAUSS_POINTS = (0.5 - 0.5 / math.sqrt(3), 0.5 + 0.5 / math.sqrt(3))


class Box(NamedTuple):
    """A box whose edges lie along the axes of the body that carries it. Metres."""

    centre: Vector
    size: Vector

    @property
    def volume(self) -> float:
        """Cubic metres."""
        return self.size[0] * self.size[1] * self.size[2]


def volume_below(boxes: Iterable[Box], up: Vector, level: float) -> tuple[float, Vector]:
    """Return the volume of the boxes' points `p` with `up . p <= level`, and their centroid.

    All is in the body's frame: for a water surface, `up` is the world's z axis seen from the body,
    and `level` is the depth of the body's origin. With no volume, the centroid is the origin.
    """
    total = x = y = z = 0.0
    for box in boxes:
        volume, centroid = _cut(box, up, level)
        total += volume
        x, y, z = x + volume * centroid[0], y + volume * centroid[1], z + volume * centroid[2]
    return (total, (x / total, y / total, z / total)) if total else (0.0, (0.0, 0.0, 0.0))


def _cut(box: Box, up: Vector, level: float) -> tuple[float, Vector]:
    centre, size = box
    # The box becomes a unit cube whose lowest corner is the origin.
    (a, i), (b, j), (c, k) = sorted([(abs(up[axis]) * size[axis], axis) for axis in (0, 1, 2)])
    depth = level - up[0] * centre[0] - up[1] * centre[1] - up[2] * centre[2] + (a + b + c) / 2
    if depth >= a + b + c:
        return box.volume, centre
    fraction, *moments = _cube_below(a, b, c, depth)
    if fraction <= 0:
        return 0.0, centre
    point = list(centre)
    for axis, moment in zip((i, j, k), moments, strict=True):
        point[axis] += (moment / fraction - 0.5) * math.copysign(size[axis], up[axis])
    return fraction * box.volume, (point[0], point[1], point[2])


def _cube_below(a: float, b: float, c: float, depth: float) -> tuple[float, float, float, float]:
    """Return volume and first moments of `ax + by + cz <= depth` in the unit cube; a <= b <= c."""
    breaks = [(depth - corner) / a for corner in (b + c, c, b, 0.0) if 0 < depth - corner < a]
    volume = moment_x = moment_y = moment_z = start = 0.0
    for end in (*breaks, 1.0):
        weight = (end - start) / 2
        for point in _GAUSS_POINTS:
            x = start + (end - start) * point
            area, area_y, area_z = _square_below(b, c, depth - a * x)
            volume += weight * area
            moment_x += weight * area * x
            moment_y += weight * area_y
            moment_z += weight * area_z
        start = end
    return volume, moment_x, moment_y, moment_z


def _square_below(b: float, c: float, depth: float) -> tuple[float, float, float]:
    """Return the area and first moments of `by + cz <= depth` in the unit square; b <= c."""
    if depth <= 0:
        return 0.0, 0.0, 0.0
    if depth >= b + c:
        return 1.0, 0.5, 0.5
    if depth < b:  # A triangle.
        leg_y, leg_z = depth / b, depth / c
        area = leg_y * leg_z / 2
        return area, area * leg_y / 3, area * leg_z / 3
    if depth <= c:  # A trapezium.
        near, far = depth / c, (depth - b) / c
        return (near + far) / 2, (near + 2 * far) / 6, (near * near + near * far + far * far) / 6
    leg_y, leg_z = (b + c - depth) / b, (b + c - depth) / c
    dry = leg_y * leg_z / 2
    return 1 - dry, 0.5 - dry * (1 - leg_y / 3), 0.5 - dry * (1 - leg_z / 3)
