"""What a disc within the robot can reach: the searches' guide, or proof that there is no way."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from simrig_footprint import Footprint
from simrig_footprint.kernels.compiling import undispatched
from simrig_footprint.kernels.layout import BODY, Scene
from simrig_footprint.shapes import Floats
from simrig_planner.kernels import flooding
from simrig_planner.kernels.layout import OPEN, Heaps, Raster
from simrig_planner.problem import Problem

_flood = undispatched(flooding.flood)

_MOST_CELLS, _FEW_CELLS = 2_000_000, 60_000


class Disc(NamedTuple):
    """One that lies within a padded body of the robot's own link."""

    x: float
    y: float
    radius: float


def inner_disc(footprint: Footprint) -> Disc:
    """Return a large one, round the robot's origin if that is nearly as large. It may be none."""
    found = [Disc(0.0, 0.0, -math.inf)]
    for body in (body for body in footprint.bodies if not body.hitch):
        points, grown = body.shape.points, body.shape.radius + footprint.padding
        if len(points) == 1:
            found.append(Disc(points.item(0), points.item(1), grown))
            continue
        axes = np.linspace(points.min(axis=0), points.max(axis=0), 9)[1:-1].T
        centres = np.vstack([(0.0, 0.0), np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)])
        outline = shapely.Polygon(points)
        depths = shapely.distance(outline.exterior, shapely.points(centres))
        depths = np.where(shapely.contains_xy(outline, centres), depths + grown, -math.inf)
        best = 0 if depths[0] >= 0.8 * depths.max() else int(depths.argmax())
        found.append(Disc(centres.item(best, 0), centres.item(best, 1), depths.item(best)))
    return max(found, key=lambda disc: disc.radius)


class Ground:
    """A raster over all the obstacles, with room to turn round them."""

    def __init__(self, problem: Problem, disc: Disc) -> None:
        rig, scene = problem.rig, problem.site.scene
        self._origin = np.array([[rig.origin_x, rig.origin_y, 1.0, 0.0]])
        ends, radii = _segments(scene, self._origin[0, :2])
        corners = np.concatenate([*ends.transpose(1, 0, 2), [(0, 0), problem.goals[0, :2]]])
        self._problem, self._spare = problem, 2 * (rig.wide_radius + rig.length + rig.margin)
        is_walled = scene.blocked[0, 0]
        room = rig.length if is_walled else self._spare + radii.max(initial=0)
        self.low, self.high = corners.min(axis=0) - room, corners.max(axis=0) + room
        self.width = 2 * (disc.radius + min(rig.start_margin, rig.goal_margin))
        """Of a gap that the robot cannot pass."""
        area = float((self.high - self.low).prod())
        side = max(self.width / 4, math.sqrt(area / _MOST_CELLS))
        if side < max(rig.length, rig.wide_radius) / 40:  # So small a disc says little.
            side = max(side, math.sqrt(area / _FEW_CELLS))
        self.low, self.high = self.low - 2 * side, self.high + 2 * side
        # A disc that is smaller by half a cell's diagonal is blocked only where the whole cell is.
        radius = self.width / 2 - side * math.sqrt(0.5)
        columns, rows = ((self.high - self.low) / side).astype(int) + 1
        cells = np.zeros((rows, columns), dtype=np.int8)
        left, bottom = self.low.tolist()
        self.raster = Raster(cells, left, bottom, 1 / side, disc.x, disc.y, bool(radius > side / 2))
        body = np.zeros(1, BODY)
        body["radius"], body["first"] = max(radius, side / 2), len(scene.points)
        body["stop"] = body["first"] + 1
        self._disc = scene._replace(bodies=body, points=np.vstack([scene.points, (0.0, 0.0)]))

    def distances_to(self, states: Floats, target: Floats) -> tuple[NDArray[np.float32], bool]:
        """Return each cell's metres to the states, or 0; and whether the target's is known."""
        cells = self.raster.cells
        distances, size = np.zeros(cells.shape, dtype=np.float32), 2 * cells.size + len(states)
        heaps = Heaps(np.empty((1, size)), np.empty((1, size), np.int64), np.array([len(states)]))
        first = np.float32(1e-6)
        for number, cell in enumerate(map(self._cell, states)):
            cells.flat[cell], distances.flat[cell] = OPEN, first
            heaps.keys[0, number], heaps.items[0, number] = first, cell
        cells.flat[aim := self._cell(target)] = OPEN
        reached = _flood(self._disc, self._origin, self.raster, distances, heaps, aim, self._spare)
        return distances, reached < math.inf

    def trail(self, distances: NDArray[np.float32], state: Floats) -> Floats:
        """Return the middles of the cells on the way down from a state, as N x 2 points."""
        way = [divmod(self._cell(state), distances.shape[1])]
        padded = np.pad(np.where(distances > 0, distances, np.inf), 1, constant_values=np.inf)
        while True:
            row, column = way[-1]
            up, across = divmod(int(padded[row : row + 3, column : column + 3].argmin()), 3)
            if not padded[row + up, column + across] < padded[row + 1, column + 1]:
                return np.asarray(self.low + (np.fliplr(way) + 0.5) / self.raster.per_metre)
            way.append((row + up - 1, column + across - 1))

    def parts_even_a_point(self) -> bool:
        """Return whether the obstacles' outlines close the start off from the goal."""
        problem = self._problem
        if self.width < 0:  # It has no body of its own, so its origin may pass through walls.
            return False
        ends, radii = _segments(problem.site.scene, self._origin[0, :2])
        is_round = radii > 0
        rings = shapely.boundary(shapely.buffer(shapely.points(ends[is_round, 0]), radii[is_round]))
        ends = np.unique(ends[~is_round], axis=0)
        lines = shapely.union_all([*shapely.linestrings(ends), *rings])
        faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
        inside = (
            shapely.contains_xy(faces, *self._centre(state))
            for state in (problem.start, problem.goals[0])
        )
        return bool(np.not_equal(*inside).any())

    def _centre(self, state: Floats) -> tuple[float, float]:
        disc = complex(self.raster.disc_x, self.raster.disc_y) * np.exp(1j * state[2])
        return state[0] + disc.real, state[1] + disc.imag

    def _cell(self, state: Floats) -> int:
        column, row = ((self._centre(state) - self.low) * self.raster.per_metre).astype(int)
        return int(row * self.raster.cells.shape[1] + column)


def _segments(scene: Scene, origin: Floats) -> tuple[Floats, Floats]:
    """Return the N x 2 x 2 ends of the obstacles' outlines, from the origin, and their radii."""
    ends = np.column_stack([scene.segments[name] for name in ("ax", "ay", "bx", "by")])
    return ends.reshape(-1, 2, 2) - origin, scene.segments["radius"]
