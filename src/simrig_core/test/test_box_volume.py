import itertools
import math
import random

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from simrig_core.box_volume import Box, volume_below
from simrig_core.transforms import conjugate, from_rpy, rotate

PONTOON = Box((0.027, 0.361, 0.059), (1.05, 0.18, 0.18))


def clipped_hull(box, up, level):
    """Volume and centroid by another road: Qhull's tetrahedra of the clipped corners."""
    signs = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
    corners = box.centre + signs * box.size
    heights = corners @ up - level
    points = list(corners[heights <= 0])
    for i, j in itertools.combinations(range(8), 2):
        if heights[i] * heights[j] < 0:
            share = heights[i] / (heights[i] - heights[j])
            points.append(corners[i] + share * (corners[j] - corners[i]))
    inside = np.mean(points, axis=0)
    faces = np.array(points)[ConvexHull(points).simplices] - inside
    volumes = np.abs(np.linalg.det(faces)) / 6
    return volumes.sum(), inside + volumes @ faces.sum(axis=1) / 4 / volumes.sum()


@pytest.mark.parametrize("tilt", [math.pi, 0.3, 1e-4, 1e-9, 1e-300, 0])
def test_agrees_with_a_convex_hull_at_any_tilt(tilt):
    dice = random.Random(3)
    for _ in range(200):
        box = Box(*(tuple(dice.uniform(low, 2) for _ in range(3)) for low in (-2, 0.05)))
        up = rotate(conjugate(from_rpy(*(dice.uniform(-tilt, tilt) for _ in range(3)))), (0, 0, 1))
        level = np.dot(up, box.centre) + dice.uniform(-0.49, 0.49) * np.dot(np.abs(up), box.size)
        volume, centroid = volume_below([box], up, level)
        expected_volume, expected_centroid = clipped_hull(box, up, level)
        assert volume == pytest.approx(expected_volume, rel=1e-9)
        assert centroid == pytest.approx(expected_centroid, abs=1e-9)


def test_a_dry_box_has_no_volume_and_a_sunken_one_all_of_it():
    assert volume_below([PONTOON], (0, 0, 1), -0.031001) == (0, (0, 0, 0))
    volume, centroid = volume_below([PONTOON], (0, 0.6, 0.8), 5)
    assert volume == pytest.approx(1.05 * 0.18 * 0.18)
    assert centroid == pytest.approx(PONTOON.centre)


def test_a_plane_through_corners_cuts_off_a_tetrahedron():
    volume, centroid = volume_below([Box((0.5, 0.5, 0.5), (1, 1, 1))], (1, 1, 1), 1)
    assert volume == pytest.approx(1 / 6)
    assert centroid == pytest.approx((0.25, 0.25, 0.25))


def test_two_halves_displace_what_the_whole_does():
    halves = [Box((0.027 + x, 0.361, 0.059), (0.525, 0.18, 0.18)) for x in (-0.2625, 0.2625)]
    up = rotate(from_rpy(0.2, 0.3, 0), (0, 0, 1))
    (volume, centroid), whole = volume_below(halves, up, 0), volume_below([PONTOON], up, 0)
    assert (volume, *centroid) == pytest.approx((whole[0], *whole[1]))
