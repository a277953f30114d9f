"""The volume and centroid of the part of a collision shape that lies below a plane.

Each solid's `below(up, level)` takes a unit vector and a height along it in the solid's own frame.
It returns cubic metres, and a point in that frame. Its `bounds` are the box round it there.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simrig_core.box_volume import Box, volume_below
from simrig_core.transforms import Vector

_ORIGIN = (0.0, 0.0, 0.0)
_CORNERS, _NEXT, _LAST = np.array([[0], [1], [2]]), np.array([1, 2, 0]), np.array([2, 0, 1])


class Cuboid(NamedTuple):
    """A box round the origin."""

    size: Vector

    @property
    def bounds(self) -> Box:
        """See the module."""
        return Box(_ORIGIN, self.size)

    def below(self, up: Vector, level: float) -> tuple[float, Vector]:
        """See the module."""
        return volume_below((self.bounds,), up, level)


class Ellipsoid(NamedTuple):
    """One round the origin, or a sphere."""

    radii: Vector

    @property
    def bounds(self) -> Box:
        """See the module."""
        x, y, z = self.radii
        return Box(_ORIGIN, (2 * x, 2 * y, 2 * z))

    def below(self, up: Vector, level: float) -> tuple[float, Vector]:
        """It is a stretched sphere of radius 1, of which the plane cuts off a cap."""
        x, y, z = (radius * part for radius, part in zip(self.radii, up, strict=True))
        reach = math.hypot(x, y, z)
        if not reach or (cap := min(1 + level / reach, 2.0)) <= 0:
            return 0.0, _ORIGIN
        shift = -3 * (2 - cap) ** 2 / (4 * (3 - cap)) / reach
        a, b, c = self.radii
        volume = math.pi * cap**2 * (3 - cap) / 3 * a * b * c
        return volume, (shift * x * a, shift * y * b, shift * z * c)


class Polyhedron:
    """A closed surface of triangles that are anticlockwise from outside."""

    def __init__(self, coordinates: Sequence[float]) -> None:
        """Take nine numbers for each triangle."""
        self._corners = np.reshape(coordinates, (-1, 3, 3))
        self._rows = np.ascontiguousarray(self._corners.transpose(1, 2, 0))
        self._terms = _cone_terms(self._rows)
        self._reach = float(np.linalg.norm(self._corners, axis=2).max(initial=0.0))
        self._whole = self._cut((0.0, 0.0, 1.0), self._reach + 1)
        points = self._corners.reshape(-1, 3) if len(self._corners) else np.zeros((1, 3))
        low, high = points.min(axis=0), points.max(axis=0)
        self.bounds = Box(tuple(((low + high) / 2).tolist()), tuple((high - low).tolist()))

    def below(self, up: Vector, level: float) -> tuple[float, Vector]:
        """See the module. Far from the plane, as for a submarine, it costs nothing."""
        if level > self._reach:
            return self._whole
        return self._cut(up, level) if level > -self._reach else (0.0, _ORIGIN)

    def _cut(self, up: Vector, level: float) -> tuple[float, Vector]:
        """Sum the cones from a point of the plane to each wet face. The cut itself then adds 0."""
        heights = np.einsum("j,ijk->ik", up, self._rows) - level
        is_wet = heights < 0
        count = is_wet.sum(axis=0)
        terms = np.einsum("ij,j->i", self._terms, count >= 2)
        # The plane cuts a tip off some triangles: it is all that is wet, or all that is dry.
        (cut,) = np.nonzero(count % 3)
        is_tip_wet = count[cut] == 1
        order = (np.argmax(is_wet[:, cut] == is_tip_wet, axis=0) + _CORNERS) % 3
        tips, rise = self._corners[cut, order].transpose(0, 2, 1), heights[order, cut]
        tips[1:] = tips[0] + (rise[0] / (rise[0] - rise[1:]))[:, None] * (tips[1:] - tips[0])
        terms += np.einsum("ij,j->i", _cone_terms(tips), 2.0 * is_tip_wet - 1)
        apex = np.multiply(up, level if len(cut) else 0.0)
        parts = (1.0, *-apex) @ terms.reshape(4, 4)
        if (volume := float(parts[0]) / 6) <= 0:
            return 0.0, _ORIGIN
        x, y, z = ((apex + parts[1:] / parts[0]) / 4).tolist()
        return volume, (x, y, z)


def _cone_terms(corners: NDArray[Any]) -> NDArray[Any]:
    """Return 16 numbers for each triangle, from an array of corners by axes by triangles.

    They are a 4 x 4 matrix. (1, -apex) times it is six times the volume of the triangle's cone, and
    then that times the sum of its corners. So the matrices of many triangles can be added first.
    """
    a, b, c = corners
    u, v = b - a, c - a
    normal = u[_NEXT] * v[_LAST] - u[_LAST] * v[_NEXT]
    left = np.concatenate(((a * normal).sum(axis=0, keepdims=True), normal))
    right = np.concatenate((np.ones((1, a.shape[1])), a + b + c))
    terms: NDArray[Any] = (left[:, None] * right).reshape(16, a.shape[1])
    return terms


Solid = Cuboid | Ellipsoid | Polyhedron


def solid_of(kind: str, numbers: Sequence[float]) -> Solid:
    """Return a `box` or an `ellipsoid` from three numbers, or `triangles` from nine for each."""
    if kind == "triangles":
        return Polyhedron(numbers)
    x, y, z = numbers
    return Cuboid((x, y, z)) if kind == "box" else Ellipsoid((x, y, z))
