"""The guarantee, against shapely on fresh random rooms. SIMRIG_RANDOM_PATHS sets how many.

The reference shares no code with the checker. It integrates trailers with scipy, and samples the
motion every 3 cm, and down to every 0.03 mm wherever the gap could be least or could first close.
"""

import math
import os
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import shapely
from scipy.integrate import solve_ivp

from simrig_footprint import Body, Checker, Circle, Footprint, Hitch, OccupancyMap, Polygon

PATHS = int(os.environ.get("SIMRIG_RANDOM_PATHS", "200"))
TOLERANCE = 0.001


def star(rng, centre, size):
    """Return a polygon that is usually concave."""
    count = rng.integers(4, 8)
    angles = (np.arange(count) + rng.uniform(0, 0.9, count)) * math.tau / count
    radii = rng.uniform(0.25, 1, count) * size
    return Polygon(centre + np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None])


def random_footprint(rng):
    def shape():
        x, y = rng.uniform(-0.2, 0.2, 2)
        return [
            Polygon.rectangle(*rng.uniform(0.2, 1.0, 2), x, y, rng.uniform(-1, 1)),
            Circle(x, y, rng.uniform(0.1, 0.4)),
            star(rng, (x, y), 0.6),
        ][rng.integers(3)]

    bodies = [Body(f"rigid {n}", shape()) for n in range(rng.integers(1, 3))]
    for n in range(rng.choice([0, 1, 1, 2, 3])):
        hitch = Hitch(rng.uniform(0.6, 1.4), rng.choice([0, rng.uniform(-0.5, 0.2)]), math.pi)
        bodies.append(Body(f"trailer {n}", shape(), hitch))
    return Footprint(bodies, rng.choice([0, 0, 0.05]))


def random_path(rng):
    """Return poses, and a heading mode. Either mode has turns on the spot."""
    count, heading = rng.integers(2, 6), rng.choice(["given", "tangent"])
    directions = rng.uniform(-4, 4) + np.cumsum(rng.uniform(-0.9, 0.9, count))
    lengths = rng.uniform(0.1, 2.5, count)
    if heading == "given":
        lengths *= rng.choice([1, 1, 1, 0, -0.3], count)
    points = np.cumsum(lengths * [np.cos(directions), np.sin(directions)], axis=1).T
    yaws = (directions + rng.uniform(-0.5, 0.5, count)) % math.tau
    return np.column_stack([points - points.mean(axis=0), yaws]), str(heading)


def random_room(rng):
    """Return shapes, among them needles and walls half a millimetre thick, and perhaps a map."""
    shapes = []
    for x, y in rng.uniform(-7, 7, (rng.integers(1, 9), 2)):
        shapes.append(
            [
                Circle(x, y, rng.uniform(0.05, 0.6)),
                Circle(x, y, rng.choice([0, 0.0005])),
                Polygon.rectangle(rng.uniform(0.01, 3), 0.0005, x, y, rng.uniform(0, 3)),
                star(rng, (x, y), rng.uniform(0.1, 1.5)),
            ][rng.integers(4)]
        )
    if rng.random() < 0.6:
        return shapes, None
    resolution, yaw = rng.choice([0.02, 0.05, 0.25]), rng.choice([0, rng.uniform(-3, 3)])
    side = int(14 / resolution)
    cells = np.zeros((side, side), dtype=np.int8)
    for row, column in rng.integers(0, side, (4, 2)):
        cells[row : row + rng.integers(1, 3), column : column + 2] = rng.choice([100, 100, -1, 99])
    corner = -7 * (1 + 1j) * np.exp(1j * yaw)
    return shapes, OccupancyMap(cells, resolution, (corner.real, corner.imag, yaw))


def cores_of(shapes, grid):
    """Return each obstacle as shapely geometry and a radius round it."""
    cores = [
        (shapely.Point(s.x, s.y) if isinstance(s, Circle) else shapely.Polygon(s.points), s.radius)
        for s in shapes
    ]
    if grid:
        rows, columns = np.nonzero((grid.cells == 100) | (grid.cells < 0))
        side = len(grid.cells)
        outside = shapely.box(-1e4, -1e4, 1e4, 1e4) - shapely.box(0, 0, side, side)
        area = shapely.union_all([outside, *shapely.box(columns, rows, columns + 1, rows + 1)])
        cos, sin = grid.resolution * np.array([math.cos(grid.origin[2]), math.sin(grid.origin[2])])
        placing = [cos, -sin, sin, cos, *grid.origin[:2]]
        cores.append((shapely.affinity.affine_transform(area, placing), 0))
    return cores


class Reference:
    """A motion in complex numbers. Time runs from n to n + 1 over leg n."""

    def __init__(self, footprint, poses, heading, hitch_angles):
        self.footprint = footprint
        self.hitches = [body.hitch for body in footprint.bodies if body.hitch]
        self.places, yaws = poses[:, 0] + 1j * poses[:, 1], poses[:, 2]
        if heading == "tangent":
            yaws = np.repeat(np.angle(np.diff(self.places)), 2)
            self.places = np.repeat(self.places, 2)[1:-1]
        self.yaws = np.unwrap(yaws)
        self.towing = []
        state = self.yaws[0] + np.cumsum(hitch_angles)
        for leg in range(len(self.yaws) - 1) if self.hitches else ():
            accuracy = {"method": "DOP853", "rtol": 1e-10, "atol": 1e-10, "dense_output": True}
            solution = solve_ivp(self._rates, (0, 1), state, args=(leg,), **accuracy)
            self.towing.append(solution.sol)
            state = solution.y[:, -1]

    def _rates(self, time, trailer_yaws, leg):
        velocity, rate = self.places[leg + 1] - self.places[leg], np.diff(self.yaws)[leg]
        yaw, rates = self.yaws[leg] + time * rate, []
        for hitch, trailer_yaw in zip(self.hitches, trailer_yaws, strict=True):
            pivot = (velocity + 1j * rate * hitch.x * np.exp(1j * yaw)) * np.exp(-1j * trailer_yaw)
            yaw, rate = trailer_yaw, pivot.imag / hitch.drawbar
            velocity = pivot.real * np.exp(1j * yaw)
            rates.append(rate)
        return rates

    def states(self, times):
        """Return the robot's places, and links x times yaws."""
        knots = np.arange(len(self.yaws))
        yaws = np.tile(np.interp(times, knots, self.yaws), (len(self.hitches) + 1, 1))
        legs = np.minimum(times.astype(int), len(self.yaws) - 2)
        for leg in np.unique(legs) if self.hitches else ():
            yaws[1:, legs == leg] = self.towing[leg](times[legs == leg] - leg)
        return np.interp(times, knots, self.places), yaws

    def corners(self, places, yaws):
        """Yield each body's times x points corners."""
        origins, link = [places], 0
        for ahead, hitch in enumerate(self.hitches):
            pivot = origins[ahead] + hitch.x * np.exp(1j * yaws[ahead])
            origins.append(pivot - hitch.drawbar * np.exp(1j * yaws[ahead + 1]))
        for body in self.footprint.bodies:
            link += bool(body.hitch)
            own = link if body.hitch else 0
            yield origins[own][:, None] + np.exp(1j * yaws[own])[:, None] * (
                body.shape.points @ [1, 1j]
            )

    def gaps(self, places, yaws, cores):
        """Return the gap at each time; at most 0 for a collision."""
        gaps = []
        for body, corners in zip(self.footprint.bodies, self.corners(places, yaws), strict=True):
            xy = np.stack([corners.real, corners.imag], axis=-1)
            shapes = shapely.points(xy[:, 0]) if xy.shape[1] == 1 else shapely.polygons(xy)
            grown_by = body.shape.radius + self.footprint.padding
            gaps += [shapely.distance(shapes, core) - radius - grown_by for core, radius in cores]
        return np.min(gaps, axis=0)

    def sample(self, cores):
        """Return the least gap, and how far along the path the first overlap is, or infinity."""
        times = []
        for start, end in pairwise(range(len(self.yaws))):
            corners = np.hstack(list(self.corners(*self.states(np.linspace(start, end, 33)))))
            travel = 32 * np.abs(np.diff(corners, axis=0)).max()
            times.append(np.linspace(start, end, int(travel / 0.03) + 2))
        times, stride = np.unique(np.concatenate(times))[None], 0.032
        least, first = math.inf, math.inf
        while stride > 2e-5 and times.size:
            gaps = self.gaps(*self.states(times.ravel()), cores).reshape(times.shape)
            least, first = min(least, gaps.min()), times[gaps <= 0].min(initial=first)
            starts, ends = times[:, :-1].ravel(), times[:, 1:].ravel()
            bounds = ((gaps[:, :-1] + gaps[:, 1:] - stride) / 2).ravel()
            is_low = bounds <= min(least, np.sort(bounds)[:30][-1])
            chosen = (is_low | (bounds <= 0)) & (starts < first)
            times, stride = np.linspace(starts[chosen], ends[chosen], 5, axis=1), stride / 4
        distances = np.cumsum(np.abs(np.diff(self.places, prepend=self.places[0])))
        overlap = np.interp(first, np.arange(len(distances)), distances)
        return least, overlap if least <= 0 else math.inf


def compare_one_path(seed):
    """Assert that the checker is right, and return labels for the kind of case that it was."""
    rng = np.random.default_rng(seed)
    footprint, (poses, heading) = random_footprint(rng), random_path(rng)
    shapes, grid = random_room(rng)
    angles = rng.uniform(-0.3, 0.3, len(footprint.hitches))
    reference = Reference(footprint, poses, heading, angles)
    if rng.random() < 0.4:
        # A circle that the motion just cuts, or clears by just over the tolerance.
        x, y = poses[rng.integers(len(poses)), :2] + rng.uniform(-2, 2, 2)
        gap, _ = reference.sample([(shapely.Point(x, y), 0)])
        shapes.append(Circle(x, y, max(gap - rng.choice([-0.00002, 0.0011]), 0)))
    cores = cores_of(shapes, grid)
    least, first_overlap = reference.sample(cores)

    checker = Checker(footprint, shapes, grid)
    verdict = checker.check_path(poses, heading=heading, hitch_angles=angles)
    if contact := verdict.contact:
        assert contact.distance <= first_overlap + 1e-9, f"seed {seed}: missed an earlier contact"
    if verdict.outcome == "free":
        assert least > 0, f"seed {seed}: missed collision"
        assert verdict.clearance == pytest.approx(least, abs=TOLERANCE), f"seed {seed}"
    elif verdict.outcome == "collision":
        assert least <= TOLERANCE, f"seed {seed}: false alarm"
        yaws = np.cumsum([contact.pose[2], *contact.hitch_angles])[:, None]
        gap = reference.gaps(np.array([complex(*contact.pose[:2])]), yaws, cores)
        assert gap <= TOLERANCE, f"seed {seed}: nothing is near the contact's pose"
    else:
        assert verdict.outcome == "jackknife", f"seed {seed}"
        _, yaws = reference.states(np.linspace(0, len(reference.yaws) - 1, 2000))
        assert np.abs(np.diff(yaws, axis=0)).max() > math.pi - 0.01, f"seed {seed}"
    labels = {
        "near miss": 0 < least < 2 * TOLERANCE,
        "graze": -0.0001 < least < 0,
        "hit on the way": 0 < first_overlap < math.inf,
        "turn on the spot": (np.diff(reference.places) == 0).any(),
    }
    return [verdict.outcome, *(label for label, applies in labels.items() if applies)]


@pytest.mark.timeout(300 + PATHS)
def test_no_missed_collision_and_no_false_alarm_on_random_paths():
    counts = Counter(label for seed in range(PATHS) for label in compare_one_path(seed))
    print(f"{PATHS} paths: {dict(counts)}")
    assert min(counts["free"], counts["collision"], counts["turn on the spot"]) >= PATHS / 3
    assert min(counts["near miss"], counts["graze"], counts["hit on the way"]) >= PATHS / 50


def test_a_contact_is_placed_no_later_than_an_overlap_some_nanometres_on():
    assert "collision" in compare_one_path(1833)


@pytest.mark.parametrize("seed", range(20))
def test_poses_are_exact(seed):
    rng = np.random.default_rng(seed)
    footprint, (shapes, grid) = random_footprint(rng), random_room(rng)
    poses, angles = rng.uniform(-8, 8, (500, 3)), rng.uniform(-1, 1, len(footprint.hitches))
    yaws = poses[:, 2] + np.cumsum([0, *angles])[:, None]
    reference = Reference(footprint, poses[:1], "given", angles)
    gaps = reference.gaps(poses[:, 0] + 1j * poses[:, 1], yaws, cores_of(shapes, grid))
    checker = Checker(footprint, shapes, grid)
    assert checker.clearances(poses, angles) == pytest.approx(np.maximum(gaps, 0), abs=1e-8)
    assert checker.collisions(poses, angles).tolist() == (gaps <= 0).tolist()
    assert [checker.collides(*pose, angles) for pose in poses] == (gaps <= 0).tolist()
