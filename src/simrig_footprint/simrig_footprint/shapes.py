"""The filled shapes that bodies and obstacles are made of. Lengths are metres, angles radians."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from simrig_core.errors import InputError

Floats: TypeAlias = NDArray[np.float64]

MAX_MAGNITUDE = 1e8
"""No length or angle may be larger, so that rounding stays below a micrometre."""

MAX_COORDINATE = 1e11
"""No x or y may be larger, so that rounding stays well below the default tolerance."""


def finite_array(values: ArrayLike, what: str, limit: float = MAX_MAGNITUDE) -> Floats:
    """Return numbers as a contiguous array. NaN and what passes the limit raise InputError."""
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what} must be numbers in rows of equal length") from None
    if array.size and not -limit <= array.min() <= array.max() <= limit:
        culprit = array[~(np.abs(array) <= limit)][0]
        raise InputError(f"{what} must be finite and within ±{limit:g}, not {culprit:g}")
    return array


def finite_places(values: ArrayLike, what: str) -> Floats:
    """Return what `finite_array` does, for a row or rows that start with x and y."""
    array = finite_array(values, what, MAX_COORDINATE)
    if array.ndim and array.size and max(array.max(), -array.min()) > MAX_MAGNITUDE:
        finite_array(array[..., 2:], f"the angles of {what}")
    return array


def require_positive(value: float, what: str, *, or_zero: bool = False) -> None:
    """Raise InputError unless the value is a usable length."""
    finite_array(value, what)
    if value < 0 or (value == 0 and not or_zero):
        raise InputError(f"{what} must be {'at least' if or_zero else 'above'} 0, not {value:g}")


def placed(points: Floats, x: float, y: float, yaw: float) -> Floats:
    """Return N x 2 points of the frame whose pose is (x, y, yaw), in that frame's parent."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]) + (x, y))


@dataclass(frozen=True)
class Circle:
    """A filled circle; with a radius of 0, a point."""

    x: float
    y: float
    radius: float

    def __post_init__(self) -> None:
        finite_places((self.x, self.y), "a circle's centre")
        require_positive(self.radius, "radius", or_zero=True)

    @property
    def points(self) -> Floats:
        """The centre, as a 1 x 2 array: every shape is its points, filled and grown by a radius."""
        return np.array([[self.x, self.y]], dtype=np.float64)


class Polygon:
    """A filled polygon, convex or not, wound either way."""

    radius = 0.0

    def __init__(self, points: ArrayLike) -> None:
        """Take the corners in order. Raises InputError if the outline crosses or touches itself."""
        corners = finite_places(points, "a polygon's points")
        if corners.shape[1:] != (2,):
            raise InputError("a polygon must be a list of [x, y] points")
        self.points: Floats = corners[(corners != np.roll(corners, -1, axis=0)).any(axis=1)]
        self.points.flags.writeable = False
        if len(self.points) < 3:
            raise InputError(f"a polygon needs at least 3 different points, not {len(self.points)}")
        if not (outline := shapely.Polygon(self.points)).is_valid:
            reason = shapely.is_valid_reason(outline)
            raise InputError(f"a polygon must enclose an area and not cross itself: {reason}")

    @classmethod
    def rectangle(
        cls, length: float, width: float, x: float = 0.0, y: float = 0.0, yaw: float = 0.0
    ) -> "Polygon":
        """Return the rectangle centred on (x, y) whose length runs in the direction `yaw`."""
        require_positive(length, "length")
        require_positive(width, "width")
        finite_places((x, y, yaw), "a rectangle's x, y and yaw")
        corners = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * (length / 2, width / 2)
        return cls(placed(corners, x, y, yaw))

    def __repr__(self) -> str:
        return f"Polygon({self.points.tolist()})"


Shape: TypeAlias = Circle | Polygon


def filled(points: Floats) -> shapely.Geometry:
    """Return a shape's points as a shapely point or polygon, not yet grown by its radius."""
    return shapely.Point(points[0]) if len(points) == 1 else shapely.Polygon(points)
