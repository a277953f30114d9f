"""Seeded rooms, each built round a route that is known to be drivable. shapely is the judge."""

import math
import os
import statistics
from typing import NamedTuple

import numpy as np
import pytest
import shapely

from simrig_footprint import Body, Circle, Footprint, Hitch, Polygon
from simrig_planner import Planner

ROOMS = int(os.environ.get("SIMRIG_RANDOM_ROOMS", "60"))
STEP = 0.01
"""Metres, or radians, between two samples of a sweep."""


class Room(NamedTuple):
    footprint: Footprint
    radius: float
    obstacles: list
    route: np.ndarray
    """Rows of x, y and each link's yaw."""
    asks_for_hitches: bool


def swing(hitches, yaws, vx, vy, turn):
    """Return each link's turn rate, from the robot's velocity."""
    rates, velocity, ahead = [turn], complex(vx, vy), 0.0
    for hitch, front, yaw in zip(hitches, yaws, yaws[1:], strict=False):
        velocity += 1j * rates[-1] * (hitch.x - ahead) * complex(math.cos(front), math.sin(front))
        rates.append(
            (velocity.imag * math.cos(yaw) - velocity.real * math.sin(yaw)) / hitch.drawbar
        )
        ahead = hitch.drawbar
    return rates


def moved(hitches, state, dx, dy, turn):
    """Return the state after a short straight move, by Kutta's 3/8 rule."""

    def rates(*terms):
        yaws = [yaw + sum(w * k[n] for w, k in terms) for n, yaw in enumerate(state[2:])]
        return swing(hitches, yaws, dx, dy, turn)

    a = rates()
    b = rates((1 / 3, a))
    c = rates((-1 / 3, a), (1, b))
    d = rates((1, a), (-1, b), (1, c))
    yaws = [yaw + (a[n] + 3 * b[n] + 3 * c[n] + d[n]) / 8 for n, yaw in enumerate(state[2:])]
    return [state[0] + dx, state[1] + dy, *yaws]


def bodies(footprint, states):
    """Return every body's polygon at every state."""
    place, polygons = states[:, 0] + 1j * states[:, 1], []
    for link, body in enumerate(footprint.bodies):
        facing = np.exp(1j * states[:, 2 + link])
        if body.hitch:
            pivot = place + body.hitch.x * np.exp(1j * states[:, 1 + link])
            place = pivot - body.hitch.drawbar * facing
        corners = place[:, None] + facing[:, None] * (body.shape.points @ (1, 1j))
        polygons.append(shapely.polygons(np.stack([corners.real, corners.imag], axis=-1)))
    return np.concatenate(polygons)


def drive_about(rng, hitches, radius):
    """Return a route of arcs and straights. Cars reverse in it, and one trailer may at its end."""
    states, legs = [[0.0, 0.0, *[rng.uniform(-3, 3)] * (1 + len(hitches))]], rng.integers(4, 9)
    for leg in range(legs):
        may_reverse = not hitches or (len(hitches) == 1 and leg == legs - 1)
        gear = -1 if may_reverse and rng.random() < (0.6 if hitches else 0.25) else 1
        bend = rng.choice([0, 1, -1]) * rng.uniform(0.4, 1)
        if not radius:
            for _ in range(int(abs(bend) * 40)):
                states.append(moved(hitches, states[-1], 0, 0, math.copysign(0.05, bend)))
        for _ in range(int(rng.uniform(1, 4) / 0.05)):
            state, curvature = states[-1], bend / radius if radius else 0.0
            if hitches and gear < 0:  # Hold the hitch at an angle.
                curvature = np.clip(
                    -2.5 * (state[3] - state[2] - 0.3 * bend), -1 / radius, 1 / radius
                )
            step, turn = gear * 0.05, gear * 0.05 * curvature
            heading = state[2] + turn / 2
            states.append(
                moved(hitches, state, step * math.cos(heading), step * math.sin(heading), turn)
            )
    return np.array(states)


def make_room(seed):
    rng, trailers = np.random.default_rng(seed), seed % 3
    length, width = rng.uniform(0.7, 1.3), rng.uniform(0.4, 0.7)
    members = [Body("tug", Polygon.rectangle(length, width, x=rng.uniform(0, 0.3) * length))]
    for number in range(trailers):
        hitch = Hitch(
            rng.uniform(0.9, 1.3), -rng.uniform(0, 0.5), math.radians(rng.uniform(60, 85))
        )
        members.append(Body(f"cart {number}", Polygon.rectangle(0.9, rng.uniform(0.5, 0.8)), hitch))
    footprint = Footprint(members)
    radius = 0.0 if seed % 6 == 0 else rng.uniform(1, 2) + 0.4 * trailers
    limits = [0.9 * hitch.max_angle for hitch in footprint.hitches]
    while (
        np.abs(np.diff((route := drive_about(rng, footprint.hitches, radius))[:, 2:])) > limits
    ).any():
        pass
    swept = shapely.STRtree(bodies(footprint, route))
    (left, low), (right, high) = route[:, :2].min(axis=0) - 4.5, route[:, :2].max(axis=0) + 4.5
    frame = [(left, low), (right, low), (right, high), (left, high)]
    walls = [
        Polygon(shapely.LineString(ends).buffer(0.05, cap_style="square").exterior.coords)
        for ends in zip(frame, frame[1:] + frame[:1], strict=True)
    ]
    things, room_to_spare = [], rng.uniform(0.03, 0.25)
    for _ in range(int(rng.uniform(0.3, 3) * (right - left) * (high - low))):
        x, y = rng.uniform((left, low), (right, high))
        thing = Circle(x, y, rng.uniform(0, 0.4))
        if rng.random() < 0.6:
            thing = Polygon.rectangle(*rng.uniform((0.2, 0.02), (2, 0.6)), x, y, rng.uniform(0, 3))
        if not len(swept.query(core(thing), "dwithin", room_to_spare + thing.radius)):
            things.append(thing)
    return Room(footprint, radius, walls + things, route, bool(trailers) and seed % 2 == 0)


def core(shape):
    return (
        shapely.Point(shape.x, shape.y)
        if isinstance(shape, Circle)
        else shapely.Polygon(shape.points)
    )


def sweep(hitches, poses):
    """Return dense states along poses, with the trailers in line at first."""
    states = [[*poses[0], *[poses[0, 2]] * len(hitches)]]
    for dx, dy, turn in np.diff(poses, axis=0).tolist():
        turn = math.remainder(turn, math.tau)
        count = int(max(math.hypot(dx, dy), abs(turn)) / STEP) + 1
        for _ in range(count):
            states.append(moved(hitches, states[-1], dx / count, dy / count, turn / count))
    return np.array(states)


def judge(room, poses):
    footprint, goal = room.footprint, room.route[-1]
    states = sweep(footprint.hitches, poses)
    tree = shapely.STRtree(bodies(footprint, states))
    radii = [thing.radius for thing in room.obstacles]
    assert not tree.query([core(thing) for thing in room.obstacles], "dwithin", radii).size
    assert poses[0] == pytest.approx(room.route[0, :3])
    assert math.dist(poses[-1, :2], goal[:2]) < 0.01
    assert abs(math.remainder(poses[-1, 2] - goal[2], math.tau)) < math.radians(1)
    assert (np.abs(np.diff(states[:, 2:])) <= [h.max_angle + 1e-3 for h in footprint.hitches]).all()
    if room.asks_for_hitches:
        assert np.diff(states[-1, 2:]) == pytest.approx(np.diff(goal[2:]), abs=math.radians(1))
    moves, turns = np.diff(poses[:, 0] + 1j * poses[:, 1]), np.diff(np.unwrap(poses[:, 2]))
    assert (moves * np.exp(-1j * (poses[:-1, 2] + turns / 2))).imag == pytest.approx(0, abs=1e-9)
    assert (2 * room.radius * np.abs(np.sin(turns / 2)) <= np.abs(moves) + 1e-9).all()


def solve(room):
    planner = Planner(room.footprint, room.obstacles, turning_radius=room.radius)
    hitches = np.diff(room.route[-1, 2:]) if room.asks_for_hitches else None
    return planner.plan(room.route[0, :3], room.route[-1, :3], goal_hitch_angles=hitches)


@pytest.mark.timeout(300 + 2 * ROOMS)
def test_nearly_every_room_is_solved_and_no_path_touches_anything():
    unsolved, seconds, detours = [], [], []
    for seed in range(ROOMS):
        if plan := solve(room := make_room(seed)):
            judge(room, plan.poses)
            seconds.append(plan.seconds)
            detours.append(plan.length / np.hypot(*np.diff(room.route[:, :2], axis=0).T).sum())
        else:
            unsolved.append((seed, plan.outcome))
    print(f"solved {len(seconds)} of {ROOMS}, and not {unsolved}")
    print(f"seconds: median {statistics.median(seconds):.3f}, most {max(seconds):.2f}")
    print(f"length over the known route's: median {statistics.median(detours):.2f}")
    assert len(unsolved) <= ROOMS // 100
    assert statistics.median(detours) < 1


def test_the_judge_notices_a_path_through_an_obstacle():
    room = make_room(1)
    poses = solve(room).poses
    post = Circle(*poses[len(poses) // 2, :2], 0.0)
    with pytest.raises(AssertionError):
        judge(room._replace(obstacles=[post]), poses)
