"""Occupancy grids, and the outline of the cells in them that block."""

import cmath
import itertools
import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simrig_core.errors import InputError
from simrig_footprint.shapes import Floats, finite_array, finite_places, placed, require_positive

OCCUPIED = 100
UNKNOWN = -1


class OccupancyMap:
    """A grid of square cells, as nav_msgs/OccupancyGrid has them."""

    def __init__(
        self,
        cells: ArrayLike,
        resolution: float,
        origin: ArrayLike = (0.0, 0.0, 0.0),
        occupied_from: int = OCCUPIED,
    ) -> None:
        """Take the cells as [row, column], with row 0 at the origin.

        Args:
            cells: Whole numbers: negative is unknown, and `occupied_from` or more is occupied.
            resolution: A cell's side in metres.
            origin: x, y and yaw of the outer corner of cell (0, 0).
            occupied_from: By default only 100, since a costmap's 1 to 99 are inflation.
        """
        self.cells = np.array(cells, order="C")
        if self.cells.ndim != 2 or not self.cells.size or self.cells.dtype.kind not in "iu":
            raise InputError("a map must be a 2D array of whole numbers, with at least one cell")
        require_positive(resolution, "resolution")
        finite_array(resolution * max(self.cells.shape), "the map's size")
        pose = finite_places(origin, "the map's origin")
        if pose.shape != (3,):
            raise InputError("the map's origin must be x, y and yaw")
        if not 1 <= occupied_from <= OCCUPIED:
            raise InputError(f"occupied_from must be 1 to {OCCUPIED}, not {occupied_from}")
        self.resolution = float(resolution)
        self.origin: tuple[float, float, float] = tuple(pose.tolist())
        self.occupied_from = occupied_from

    def blocked(self, unknown_blocks: bool) -> NDArray[np.bool_]:
        """Return which cells block, with one more cell all round that stands for off the map."""
        blocked = self.cells >= self.occupied_from
        if unknown_blocks:
            blocked |= self.cells < 0
        return np.pad(blocked, 1, constant_values=unknown_blocks)

    def _to_world(self, corners: NDArray[np.intp]) -> Floats:
        """Return N x 2 (column, row) coordinates as points in the map's frame."""
        return placed(corners.astype(np.float64) * self.resolution, *self.origin)

    def outline(self, blocked: NDArray[np.bool_]) -> Floats:
        """Return the N x 4 segments (ax, ay, bx, by) between blocked and free cells."""
        row, first, last = runs(blocked[1:] != blocked[:-1])
        level = np.column_stack([first, row, last, row])
        column, first, last = runs((blocked[:, 1:] != blocked[:, :-1]).T)
        upright = np.column_stack([column, first, column, last])
        return self._to_world(np.concatenate([level, upright]).reshape(-1, 2)).reshape(-1, 4)

    def name_at(self, point: tuple[float, float], blocked: NDArray[np.bool_]) -> str:
        """Name the blocked cell that a point lies in or on the edge of."""
        x, y, yaw = self.origin
        offset = complex(point[0] - x, point[1] - y) * cmath.rect(1 / self.resolution, -yaw)
        across, up = offset.real, offset.imag
        height, width = self.cells.shape
        names = []
        for column, row in itertools.product(_cells_near(across), _cells_near(up)):
            if not (0 <= column < width and 0 <= row < height):
                names.append((2, "the space off the map"))
            elif blocked[row + 1, column + 1]:
                rank, kind = (1, "unknown") if self.cells[row, column] < 0 else (0, "occupied")
                names.append((rank, f"{kind} cell ({column}, {row})"))
        return min(names, default=(0, "the map"))[1]


def _cells_near(coordinate: float) -> set[int]:
    return {math.floor(coordinate - 1e-4), math.floor(coordinate + 1e-4)}


def runs(marks: NDArray[np.bool_]) -> tuple[NDArray[np.intp], ...]:
    """Return the line, start and end of each run of marks, whose lines start and end unmarked."""
    lines, places = np.nonzero(marks[:, 1:] != marks[:, :-1])
    return lines[::2], places[::2], places[1::2]
