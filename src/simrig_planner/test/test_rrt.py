"""A disc among polygons, whose shortest path is known from its visibility graph."""

import math

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

from simrig_footprint import Body, Circle, Footprint, Polygon
from simrig_planner import Planner, rrt

RADIUS = 0.3
DISC = Footprint([Body("disc", Circle(0, 0, RADIUS))])
START, GOAL = (-1.5, -1.5, 0), (13.5, 13.5, 0)


def polygons(seed):
    rng = np.random.default_rng(seed)
    clouds = rng.uniform(0, 12, (22, 1, 2)) + rng.uniform(-1.3, 1.3, (22, 5, 2))
    return list(shapely.convex_hull(shapely.multipoints(clouds)))


def shortest_length(shapes):
    grown = shapely.union_all(shapely.buffer(shapes, RADIUS, quad_segs=6))
    points = np.vstack([START[:2], GOAL[:2], shapely.get_coordinates(grown)])
    a, b = np.triu_indices(len(points), 1)
    shapely.prepare(inside := grown.buffer(-1e-6))
    is_open = ~shapely.intersects(inside, shapely.linestrings(points[np.stack([a, b], axis=1)]))
    lengths = np.zeros((len(points), len(points)))
    lengths[a, b] = is_open * np.hypot(*(points[a] - points[b]).T)
    return dijkstra(lengths, directed=False, indices=0)[1]


def planner_among(shapes):
    return Planner(DISC, [Polygon(shape.exterior.coords) for shape in shapes])


@pytest.fixture
def unhurried(monkeypatch):
    """A time limit for half a second's work, which no busy machine reaches."""
    monkeypatch.setattr(rrt, "WORK_PER_SECOND", rrt.WORK_PER_SECOND / 200)
    return 100


@pytest.mark.parametrize("seed", range(8))
def test_rrt_star_comes_within_3_percent_of_the_shortest_path(seed, unhurried):
    shapes = polygons(seed)
    plan = planner_among(shapes).plan(START, GOAL, planner="rrt-star", time_limit=unhurried)
    assert 0.9999 < plan.length / shortest_length(shapes) < 1.03
    assert shapely.LineString(plan.poses[:, :2]).distance(shapely.union_all(shapes)) > RADIUS


def test_rrt_star_finds_the_shorter_way_round_where_rrt_does_not(unhurried):
    planner = planner_among(polygons(29))
    best = planner.plan(START, GOAL, planner="rrt-star", time_limit=unhurried)
    assert best.length < 0.97 * planner.plan(START, GOAL, planner="rrt").length


@pytest.mark.parametrize("planner", ["rrt", "rrt-star"])
def test_a_seed_gives_one_path_and_another_seed_another(planner, unhurried):
    plans = [
        planner_among(polygons(1)).plan(START, GOAL, planner=planner, seed=s, time_limit=unhurried)
        for s in (5, 5, 6)
    ]
    assert all(plan.is_repeatable for plan in plans)
    assert plans[0].poses.tolist() == plans[1].poses.tolist() != plans[2].poses.tolist()


def test_rrt_star_that_the_clock_ends_gives_its_best_and_says_so(monkeypatch):
    monkeypatch.setattr(rrt, "WORK_PER_SECOND", math.inf)
    asked = iter(range(20, -1, -1))
    plan = planner_among(polygons(1)).plan(
        START, GOAL, planner="rrt-star", is_cancelled=lambda: not next(asked, 0)
    )
    assert plan
    assert not plan.is_repeatable


@pytest.mark.parametrize("seed", range(8))
def test_with_room_to_curve_it_turns_on_the_spot_only_at_its_ends(seed):
    moves = np.diff(planner_among(polygons(seed)).plan(START, GOAL).poses[:, :2], axis=0).any(
        axis=1
    )
    assert np.trim_zeros(moves).all()


@pytest.mark.parametrize("goal", [(0, 2.5), (0, 2.5, 2.0)])
def test_on_an_open_floor_no_tight_bend_slows_it_on_the_way(goal):
    planner = Planner(DISC, [Circle(50, 50, 1)])
    for yaw in np.linspace(-3, 3, 25):
        dx, dy, turns = np.diff(np.unwrap(planner.plan((0, 0, yaw), goal).poses, axis=0), axis=0).T
        assert np.trim_zeros(np.hypot(dx, dy) >= RADIUS * np.abs(turns)).all(), yaw
