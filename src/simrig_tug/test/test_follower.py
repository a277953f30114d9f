import math

import pytest
import shapely

from simrig_footprint.paths import as_waypoints, legs
from simrig_tug.follower import Follower

ARC = [(math.sin(n / 12), 1 - math.cos(n / 12)) for n in range(20)]


@pytest.mark.parametrize(
    "points", [[(0, 0), (2, 0), (2, 1), (0, 0.5)], [(-2, 0), *ARC], [(0, 0), (0.001, 0), (0, 1)]]
)
def test_a_unicycle_keeps_within_two_centimetres_and_arrives(points):
    poses, _ = legs(as_waypoints(points), "tangent")
    follower, route = Follower(poses, 0.7), shapely.LineString(points)
    x, y, yaw = poses[0]
    for _ in range(2000):
        if not (command := follower.command(x, y, yaw)):
            break
        speed, turn_rate = command
        x, y = x + 0.02 * speed * math.cos(yaw), y + 0.02 * speed * math.sin(yaw)
        yaw += 0.02 * turn_rate
        assert route.distance(shapely.Point(x, y)) < 0.02
    assert command is None
    assert (x, y, follower.distance) == pytest.approx((*points[-1], route.length), abs=0.02)
