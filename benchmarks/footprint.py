"""The footprint checker beside shapely's STRtree. Building and compiling are not timed."""

import sys
from functools import partial
from typing import Any

import numpy as np
import shapely

from simrig_footprint import Body, Checker, Circle, Footprint, Hitch, OccupancyMap, Polygon
from simrig_footprint.shapes import Floats
from simrig_tests.benchmark import compare, timed

DRAWBAR, FEW = 1.2, 3000
TUG = Body("tug", Polygon.rectangle(0.7, 0.5))
RIGID = Footprint([TUG, Body("cart", Polygon.rectangle(1.0, 0.8, x=-1.0))])
HITCHED = Footprint([TUG, Body("cart", Polygon.rectangle(1.0, 0.8), Hitch(DRAWBAR))])
CELL = 0.05


def bodies_at(poses: Floats, hitch_angles: Floats | None = None) -> Any:
    """Return the tug's and the cart's polygon at each pose, in turn. Angles make it hitched."""
    along, across = np.stack([body.shape.points.T for body in RIGID.bodies], axis=1)
    x, y, yaw = poses.T[:, :, None, None]
    if hitch_angles is not None:
        along = along - [[0.0], [DRAWBAR - 1.0]]
        yaw = yaw + hitch_angles[:, :, None] * [[0.0], [1.0]]
    cos, sin = np.cos(yaw), np.sin(yaw)
    corners = np.stack([x + cos * along - sin * across, y + sin * along + cos * across], axis=-1)
    return shapely.polygons(corners.reshape(-1, 4, 2))


def poses_among_circles() -> list[bool]:
    """Time 100,000 poses among 1,000 circles in a 100 m room."""
    rng = np.random.default_rng(1)
    centres, radii = rng.uniform(0, 100, (1000, 2)), rng.uniform(0.05, 0.5, 1000)
    poses = rng.uniform((0, 0, -np.pi), (100, 100, np.pi), (100_000, 3))
    circles = [Circle(*row) for row in np.column_stack([centres, radii])]
    points = shapely.points(centres)
    tree = shapely.STRtree(shapely.box(*(centres.T - radii), *(centres.T + radii)))

    def with_shapely(poses: Floats, angles: Floats | None) -> Any:
        bodies, hits = bodies_at(poses, angles), np.zeros(len(poses), dtype=bool)
        body, circle = tree.query(bodies)
        hits[body[shapely.dwithin(bodies[body], points[circle], radii[circle])] // 2] = True
        return hits

    def race(what: str, count: int, ours: Any, theirs: Any, at_least: float) -> bool:
        assert np.array_equal(ours(), theirs())
        rates = (count / seconds for seconds in timed(ours, theirs))
        return bool(compare(what, *rates, "poses/s", at_least=at_least))

    def races(kind: str, footprint: Footprint, angles: Floats | None) -> list[bool]:
        checker = Checker(footprint, circles)
        few = [(p.tolist(), p[None]) for p in poses[:FEW]]
        own = [None] * FEW if angles is None else angles[:FEW].tolist()
        rows = [None if each is None else np.array([each]) for each in own]
        plain, measuring = timed(
            lambda: checker.collisions(poses, angles), lambda: checker.clearances(poses, angles)
        )
        compare(
            f"{kind}: with clearance, to without",
            len(poses) / measuring,
            len(poses) / plain,
            "poses/s",
        )
        return [
            race(
                f"{kind}: a batch",
                len(poses),
                lambda: checker.collisions(poses, angles),
                lambda: with_shapely(poses, angles),
                30,
            ),
            race(
                f"{kind}: one pose a call",
                FEW,
                lambda: [checker.collides(*pose, a) for (pose, _), a in zip(few, own, strict=True)],
                lambda: [with_shapely(pose, a)[0] for (_, pose), a in zip(few, rows, strict=True)],
                10,
            ),
        ]

    swings = rng.uniform(-1, 1, (len(poses), 1))
    return [*races("rigid", RIGID, None), *races("hitched", HITCHED, swings)]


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
        return bool(tree.query(bodies_at(poses), predicate="intersects").size)

    def check(checker: Checker, poses: Floats, clearance: bool = False) -> None:
        verdict = checker.check_path(poses, clearance=clearance)
        assert verdict.outcome == "free", verdict

    assert not with_shapely()
    cases = [
        (rigid, path),
        (hitched, path),
        (rigid, path, True),
        (rigid, long_path),
        (hitched, long_path),
    ]
    times = timed(with_shapely, *(partial(check, *case) for case in cases))
    theirs, ours, towing, measuring, far, towing_far = (1000 * seconds for seconds in times)
    compare("100 m with clearance, to without", measuring, ours, "ms")
    compare("100 m with a hitched cart, to a rigid one", towing, ours, "ms")
    return [
        compare("100 m path", 1000 / ours, 1000 / theirs, "paths/s", at_least=10),
        compare("1000 m, to 100 m", far, ours, "ms", at_most=12),
        compare("the same, hitched", towing_far, towing, "ms", at_most=12),
    ]


if __name__ == "__main__":
    sys.exit(0 if all([*poses_among_circles(), *paths_on_a_map()]) else 1)
