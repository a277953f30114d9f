"""The planner beside OMPL with shapely, in car parks; and the checker's edges beside shapely's."""

import math
import sys
import time
from typing import Any

import numpy as np
import shapely
from ompl import base, geometric, util

from simrig_footprint import Body, Checker, Circle, Footprint, Hitch, Polygon
from simrig_footprint.shapes import Floats, placed
from simrig_planner import Planner
from simrig_tests.benchmark import compare, timed

CAR = Polygon.rectangle(4.6, 1.9, x=1.4)
RADIUS = 4.0
BAY, AISLE = (2.6, 5.2), 6.5
PARKS = 15
OMPL_SPACING = 0.05
OMPL_PATIENCE, STAR_SECONDS = 10.0, 5.0

Pose = tuple[float, float, float]


def car_park(seed: int) -> tuple[list[Polygon], Pose, Pose, tuple[float, float]]:
    """Return four rows of bays beside two aisles, a start in an aisle, a free bay, and the size."""
    rng, bays = np.random.default_rng(seed), 10
    width, depth = BAY
    size = (bays * width + 2 * AISLE, 4 * depth + 2 * AISLE)
    rows = [depth / 2 + offset for offset in (0, depth + AISLE, 2 * depth + AISLE, size[1] - depth)]
    middles = [(AISLE + (bay + 0.5) * width, y) for y in rows for bay in range(bays)]
    x, y = middles.pop(rng.integers(len(middles)))
    yaw = rng.choice([-1, 1]) * math.pi / 2
    goal = (x, y - 1.4 * math.sin(yaw), yaw)
    things = [
        Polygon.rectangle(1.8, 4.5, *rng.normal(middle, (0.05, 0.1)), rng.normal(0, 0.015))
        for middle in middles
        if rng.random() < 0.85
    ]
    for side in (0, 1):
        things.append(Polygon.rectangle(size[0], 0.2, size[0] / 2, side * (size[1] + 0.2) - 0.1))
        things.append(Polygon.rectangle(0.2, size[1], side * (size[0] + 0.2) - 0.1, size[1] / 2))
    aisle = depth + AISLE / 2 + rng.integers(2) * (2 * depth + AISLE)
    start = (rng.uniform(5, size[0] - 5), rng.normal(aisle, 0.4), rng.integers(2) * math.pi)
    return things, start, goal, size


def with_ompl(seed: int, kind: Any, seconds: float) -> tuple[float, float]:
    """Return the seconds that one of OMPL's planners takes, and its path's length or infinity."""
    things, *poses, size = car_park(seed)
    began = time.perf_counter()
    # One prepared geometry is quicker than an STRtree here.
    shapely.prepare(everything := shapely.union_all([shapely.Polygon(t.points) for t in things]))
    corners = CAR.points @ (1, 1j)

    def is_free(state: Any) -> bool:
        yaw, place = state.getYaw(), complex(state.getX(), state.getY())
        ring = (corners * complex(math.cos(yaw), math.sin(yaw)) + place).view(float).reshape(-1, 2)
        return not shapely.intersects(everything, shapely.polygons(ring))

    space, bounds = base.ReedsSheppStateSpace(RADIUS), base.RealVectorBounds(2)
    for axis in (0, 1):
        bounds.setLow(axis, 0.0)
        bounds.setHigh(axis, size[axis])
    space.setBounds(bounds)
    space.setLongestValidSegmentFraction(OMPL_SPACING / space.getMaximumExtent())
    setup, states = geometric.SimpleSetup(space), [space.allocState() for _ in poses]
    for state, (x, y, yaw) in zip(states, poses, strict=True):
        state.setXY(x, y)
        state.setYaw((yaw + math.pi) % math.tau - math.pi)
    setup.setStateValidityChecker(is_free)
    setup.setStartAndGoalStates(*states)
    setup.setPlanner(kind(setup.getSpaceInformation()))
    setup.solve(seconds)
    took = time.perf_counter() - began
    return took, setup.getSolutionPath().length() if setup.haveExactSolutionPath() else math.inf


def with_simrig(seed: int) -> tuple[float, float]:
    """Return the same, with the indexing, the shortening and the final check in the time."""
    things, start, goal, _ = car_park(seed)
    began = time.perf_counter()
    plan = Planner(Footprint([Body("car", CAR)]), things, turning_radius=RADIUS).plan(start, goal)
    assert plan, plan
    return time.perf_counter() - began, plan.length


def car_parks() -> list[bool]:
    """Take turns on each car park."""
    util.setLogLevel(util.LOG_ERROR)
    util.RNG.setSeed(1)
    with_simrig(PARKS)  # Loads the kernels.
    rows = []
    for seed in range(PARKS):
        connect, _ = with_ompl(seed, geometric.RRTConnect, OMPL_PATIENCE)
        _, star = with_ompl(seed, geometric.RRTstar, STAR_SECONDS)
        rows.append((*with_simrig(seed), connect, star))
        print("{:.3f} s and {:.2f} m; RRTConnect {:.3f} s; RRT* {:.2f} m".format(*rows[-1]))
    ours, _, theirs, _ = np.transpose(rows)
    solved = [(length, star) for _, length, _, star in rows if star < math.inf]
    shorter = sum(length <= star for length, star in solved)
    print(f"RRT* solved {len(solved)} of {PARKS}, and simrig's path is no longer in {shorter}")
    return [
        compare("time, to RRTConnect's", 1000 * ours, 1000 * theirs, "ms", at_most=1 / 3),
        compare("length, to that of RRT* where it has one", *np.transpose(solved), "m", at_most=1),
    ]


def short_edges() -> list[bool]:
    """Time edges of half a metre from free poses of a tug and its cart, among 1,000 circles."""
    rng, drawbar = np.random.default_rng(1), 1.2
    tug, cart = Polygon.rectangle(0.7, 0.5), Polygon.rectangle(1.0, 0.8)
    centres, radii = rng.uniform(0, 100, (1000, 2)), rng.uniform(0.05, 0.5, 1000)
    footprint = Footprint([Body("tug", tug), Body("cart", cart, Hitch(drawbar))])
    checker = Checker(footprint, [Circle(*row) for row in np.column_stack([centres, radii])])
    starts = rng.uniform((0, 0, -np.pi), (100, 100, np.pi), (3000, 3))
    angles, turns = rng.uniform(-0.5, 0.5, (len(starts), 1)), rng.uniform(-0.3, 0.3, len(starts))
    headings = starts[:, 2] + turns / 2
    ends = starts + np.column_stack([0.5 * np.cos(headings), 0.5 * np.sin(headings), turns])
    starts, ends, angles = (r[~checker.collisions(starts, angles)] for r in (starts, ends, angles))
    edges = list(zip(starts.tolist(), ends.tolist(), angles.tolist(), strict=True))
    points = shapely.points(centres)
    tree = shapely.STRtree(shapely.box(*(centres.T - radii), *(centres.T + radii)))
    parts = np.linspace(0, 1, 51)[:, None]
    corners = np.stack([tug.points, placed(cart.points, -drawbar, 0, 0)]) @ (1, 1j)

    def with_shapely(start: Floats, end: Floats, angle: list[float]) -> bool:
        x, y, yaw = (np.add(start, parts * np.subtract(end, start))).T
        bearing = math.atan2(end[1] - start[1], end[0] - start[0])
        # Behind a pivot that moves straight, a cart is on a tractrix.
        off = math.tan((start[2] + angle[0] - bearing) / 2) * np.exp(parts[:, 0] * -0.5 / drawbar)
        facing = np.exp(1j * np.stack([yaw, bearing + 2 * np.arctan(off)], axis=1))
        rings = (x + 1j * y)[:, None, None] + facing[..., None] * corners
        bodies = shapely.polygons(rings.view(float).reshape(-1, 4, 2))
        body, circle = tree.query(bodies)
        return bool(shapely.dwithin(bodies[body], points[circle], radii[circle]).any())

    def one_by_one() -> list[bool]:
        return [
            checker.check_edge(start, end, hitch_angles=angle, clearance=False).collision
            for start, end, angle in edges
        ]

    def sampling() -> list[bool]:
        return [with_shapely(*edge) for edge in edges]

    answers, expected = one_by_one(), sampling()
    ours, theirs, batch = timed(
        one_by_one, sampling, lambda: checker.check_edges(starts, ends, hitch_angles=angles)
    )
    # Samples can miss a contact, and the checker may call a hair's breadth one.
    assert all(answer >= sampled for answer, sampled in zip(answers, expected, strict=True))
    assert sum(answers) - sum(expected) <= len(edges) // 500
    print(f"{sum(answers)} of {len(edges)} edges collide")
    rate = len(edges) / theirs
    compare("check_edges, to shapely", len(edges) / batch, rate, "edges/s")
    return [compare("check_edge, to shapely", len(edges) / ours, rate, "edges/s", at_least=20)]


if __name__ == "__main__":
    sys.exit(0 if all([*short_edges(), *car_parks()]) else 1)
