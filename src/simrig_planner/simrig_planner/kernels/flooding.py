"""How far it is to a place for a disc, by Dijkstra's search over a raster."""

import math

import numpy as np
from numpy.typing import NDArray

from simrig_footprint.kernels.compiling import inlined, kernel, shared
from simrig_footprint.kernels.layout import Scene
from simrig_footprint.kernels.standing import gap_at
from simrig_footprint.shapes import Floats
from simrig_planner.kernels.heaps import pop, push
from simrig_planner.kernels.layout import BLOCKED, OPEN, UNKNOWN, Heaps, Raster


@inlined
def cell_at(raster: Raster, x: float, y: float, cos: float, sin: float) -> tuple[int, int]:
    """Return the row and column of the disc of a robot at a pose, or -1s off the raster."""
    column = (x + cos * raster.disc_x - sin * raster.disc_y - raster.left) * raster.per_metre
    row = (y + sin * raster.disc_x + cos * raster.disc_y - raster.bottom) * raster.per_metre
    if 0 <= row < raster.cells.shape[0] and 0 <= column < raster.cells.shape[1]:
        return int(row), int(column)
    return -1, -1


@kernel
def flood(
    disc: Scene,
    origin: Floats,
    raster: Raster,
    distances: NDArray[np.float32],
    heaps: Heaps,
    target: int,
    beyond: float,
) -> float:
    """Spread out from the cells in the heap, and return the distance to the target cell.

    It goes on for twice that distance, and `beyond` metres more. Cells are numbered row by row.
    `distances` must be 0 where they are unknown; the first cells have a little more.

    Args:
        disc: The obstacles, and one body that collides where a cell is BLOCKED.
        origin: One frame, at the origin of the raster's coordinates.
        raster: Its cells are filled in.
        distances: In metres, for each cell.
        heaps: One, with room for each cell twice.
        target: A cell.
        beyond: Metres.
    """
    rows, columns = raster.cells.shape
    side, reached = 1 / raster.per_metre, math.inf
    while heaps.sizes[0]:
        distance, cell = pop(heaps, 0)
        row, column = cell // columns, cell % columns
        if distance > 2 * reached + beyond:
            break
        if distance > distances[row, column]:
            continue
        if cell == target:
            reached = distance
        for up in range(max(row - 1, 0), min(row + 2, rows)):
            for across in range(max(column - 1, 0), min(column + 2, columns)):
                if raster.cells[up, across] == UNKNOWN:
                    x, y = raster.left + (across + 0.5) * side, raster.bottom + (up + 0.5) * side
                    is_free = gap_at(disc, origin, x, y, 0.0, False)[0] > 0
                    raster.cells[up, across] = OPEN if is_free else BLOCKED
                step = side * math.sqrt(2) if up != row and across != column else side
                further, known = np.float32(distance + step), distances[up, across]
                if raster.cells[up, across] == OPEN and (known == 0 or further < known):
                    distances[up, across] = further
                    push(heaps, 0, float(further), up * columns + across)
    return reached


@shared
def may_pass(raster: Raster, x: float, y: float, yaw: float, pieces: Floats) -> bool:
    """Return False if the raster shows that pieces from a pose are blocked. It takes no time."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    for index in range(len(pieces) if raster.is_proof else 0):
        length, turn = pieces[index, 0], pieces[index, 1]
        count = int(abs(length) * raster.per_metre / 1.5) + 1
        half_cos, half_sin = math.cos(turn / count / 2), math.sin(turn / count / 2)
        chord = length / count if turn == 0 else 2 * half_sin * length / turn
        for _ in range(count):
            cos, sin = cos * half_cos - sin * half_sin, sin * half_cos + cos * half_sin
            x, y = x + chord * cos, y + chord * sin
            cos, sin = cos * half_cos - sin * half_sin, sin * half_cos + cos * half_sin
            row, column = cell_at(raster, x, y, cos, sin)
            if row >= 0 and raster.cells[row, column] == BLOCKED:
                return False
    return True
