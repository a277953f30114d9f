"""The footprint checker beside shapely's STRtree. Building and compiling are not timed."""

import sys
from typing import Any

import numpy as np
import shapely

from simrig_footprint import Body, Checker, Circle, Footprint, Hitch, OccupancyMap, Polygon
from simrig_footprint.shapes import Floats
from simrig_tests.benchmark import compare, timed

TUG = Body("tug", Polygon.rectangle(0.7, 0.5))
RIGID = Footprint([TUG, Body("cart", Polygon.rectangle(1.0, 0.8, x=-1.0))])
HITCHED = Footprint([TUG, Body("cart", Polygon.rectangle(1.0, 0.8), Hitch(drawbar=1.2))])
CELL = 0.05


def rigid_bodies(poses: Floats) -> Any:
    """Return the tug's and the cart's polygon at each pose, in turn."""
    along, across = np.stack([body.shape.points.T for body in RIGID.bodies], axis=1)
    x, y, yaw = poses.T[:, :, None, None]
    cos, sin = np.cos(yaw), np.sin(yaw)
    corners = np.stack([x + cos * along - sin * across, y + sin * along + cos * across], axis=-1)
    return shapely.polygons(corners.reshape(-1, 4, 2))


def poses_among_circles() -> list[bool]:
    """Time 100,000 poses among 1,000 circles in a 100 m room."""
    rng = np.random.default_rng(1)
    centres, radii = rng.uniform(0, 100, (1000, 2)), rng.uniform(0.05, 0.5, 1000)
    poses = rng.uniform((0, 0, -np.pi), (100, 100, np.pi), (100_000, 3))
    checker = Checker(RIGID, [Circle(*row) for row in np.column_stack([centres, radii])])
    points = shapely.points(centres)
    tree = shapely.STRtree(shapely.box(*(centres.T - radii), *(centres.T + radii)))

    def with_shapely(poses: Floats) -> Any:
        bodies, hits = rigid_bodies(poses), np.zeros(len(poses), dtype=bool)
        body, circle = tree.query(bodies)
        hits[body[shapely.dwithin(bodies[body], points[circle], radii[circle])] // 2] = True
        return hits

    ours, answers = timed(lambda: checker.collisions(poses))
    theirs, expected = timed(lambda: with_shapely(poses))
    assert (answers == expected).all()
    results = [compare("batch", len(poses) / ours, len(poses) / theirs, "poses/s", at_least=30)]
    measuring, _ = timed(lambda: checker.clearances(poses))
    compare(
        "batch with clearance, to without", len(poses) / measuring, len(poses) / ours, "poses/s"
    )

    few = poses[:5000]
    ours, answers = timed(lambda: [checker.collides(*pose) for pose in few.tolist()])
    theirs, expected = timed(lambda: [with_shapely(pose[None])[0] for pose in few])
    assert answers == expected
    rates = (len(few) / ours, len(few) / theirs)
    return [*results, compare("one pose a call", *rates, "poses/s", at_least=10)]


def winding_path(metres: float) -> Floats:
    """Return a pose every 10 cm of a wavy ring round the middle of the map."""
    angles = np.linspace(0, metres / 30, int(metres * 100))
    points = 50 + 50j + (30 + 2 * np.sin(12 * angles)) * np.exp(1j * angles)
    distances = np.cumsum(np.abs(np.diff(points, prepend=points[0])))
    points = np.interp(np.arange(0, metres + 0.05, 0.1), distances, points)
    return np.column_stack([points.real, points.imag, np.unwrap(np.angle(np.gradient(points)))])


def paths_on_a_map() -> list[bool]:
    """Time free paths, which are the slow ones, on a 2000 x 2000 map strewn with small blocks."""
    path, long_path = winding_path(100), winding_path(1000)
    corners = np.random.default_rng(2).integers(0, 1996, (20_000, 2))
    lane = shapely.LineString(winding_path(250)[:, :2]).buffer(1.1)
    cells = np.zeros((2000, 2000), dtype=np.int8)
    for column, row in corners[~shapely.contains_xy(lane, (corners + 2) * CELL)]:
        cells[row : row + 4, column : column + 4] = 100
    rigid, hitched = (Checker(each, grid=OccupancyMap(cells, CELL)) for each in (RIGID, HITCHED))
    y, x = CELL * np.array(np.nonzero(cells))
    tree = shapely.STRtree(shapely.box(x, y, x + CELL, y + CELL))

    def with_shapely() -> bool:
        knots, samples = np.arange(len(path)), np.linspace(0, len(path) - 1, 10_001)
        poses = np.column_stack([np.interp(samples, knots, column) for column in path.T])
        return bool(tree.query(rigid_bodies(poses), predicate="intersects").size)

    def milliseconds(checker: Checker, poses: Floats, clearance: bool = False) -> float:
        seconds, verdict = timed(lambda: checker.check_path(poses, clearance=clearance))
        assert verdict.outcome == "free", verdict
        return 1000 * seconds

    theirs, collides = timed(with_shapely)
    assert not collides
    ours, towing = milliseconds(rigid, path), milliseconds(hitched, path)
    compare("100 m with clearance, to without", milliseconds(rigid, path, True), ours, "ms")
    compare("100 m with a hitched cart, to a rigid one", towing, ours, "ms")
    return [
        compare("100 m path", 1000 / ours, 1 / theirs, "paths/s", at_least=10),
        compare("1000 m, to 100 m", milliseconds(rigid, long_path), ours, "ms", at_most=12),
        compare("the same, hitched", milliseconds(hitched, long_path), towing, "ms", at_most=12),
    ]


if __name__ == "__main__":
    sys.exit(0 if all([*poses_among_circles(), *paths_on_a_map()]) else 1)
