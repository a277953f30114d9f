"""The installed node, in a process of its own."""

import os
import signal
import subprocess
from array import array
from pathlib import Path

import numpy as np
import pytest
from ament_index_python.packages import get_package_prefix
from nav_msgs.msg import OccupancyGrid
from simrig_msgs.msg import FootprintVerdict
from simrig_msgs.srv import CheckPath
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from simrig_footprint.nodes.messages import to_path
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.domains import private_domain

PROGRAM = Path(get_package_prefix("simrig_footprint"), "lib/simrig_footprint/footprint_checker")


@pytest.fixture
def ros(tmp_path):
    footprint = tmp_path / "nav2.yaml"
    footprint.write_text("global_costmap: {ros__parameters: {robot_radius: 0.29}}")
    command = [PROGRAM, "--ros-args", "-p", f"footprint:={footprint}"]
    with private_domain() as domain, Client(domain) as client:
        node = subprocess.Popen(command, env={**os.environ, "ROS_DOMAIN_ID": str(domain)})
        yield client
        node.send_signal(signal.SIGINT)
        assert node.wait(30) == 0


def room(wall_column=None):
    cells = np.zeros((40, 100), dtype=np.int8)
    if wall_column:
        cells[:, wall_column] = 100
    grid = OccupancyGrid(header=Header(frame_id="map"), data=array("b", cells.tobytes()))
    grid.info.height, grid.info.width, grid.info.resolution = 40, 100, 0.05
    return grid


def path(frame="map", points=((1, 1, 0), (4, 1, 0))):
    return to_path(np.array(points, dtype=float), Header(frame_id=frame))


def ask(ros, message):
    return ros.call("/footprint/check_path", CheckPath, path=message).verdict


def test_the_verdict_follows_the_plan_and_the_map(ros):
    verdicts = ros.listen("/footprint/verdict", FootprintVerdict, qos.LATCHED)
    markers = ros.listen("/footprint/markers", MarkerArray, qos.LATCHED)
    ros.publish("/plan", path(), qos.LATCHED)
    ros.publish("/map", room(), qos.LATCHED)
    assert verdicts.latest(lambda v: v.outcome == "free").clearance == pytest.approx(0.7)

    ros.publish("/map", room(wall_column=60), qos.LATCHED)
    verdict = verdicts.latest(lambda v: v.outcome == "collision")
    assert (verdict.distance, verdict.point.x) == pytest.approx((1.7, 3), abs=0.001)
    shown = markers.latest(lambda array: array.markers[-1].ns == "contact").markers
    assert shown[-1].pose.position.x == pytest.approx(3)
    assert {marker.header.frame_id for marker in shown} == {"map"}


def test_a_path_too_long_to_draw_wipes_the_markers(ros):
    markers = ros.listen("/footprint/markers", MarkerArray, qos.LATCHED)
    ros.publish("/map", room(), qos.LATCHED)
    ros.publish("/plan", path(), qos.LATCHED)
    markers.latest(lambda array: len(array.markers) > 1)
    assert ask(ros, path(points=[(0, 0, 0), (1e8, 0, 0)])).outcome == "collision"
    markers.latest(lambda array: len(array.markers) == 1)


def test_what_cannot_be_checked_is_an_error_and_never_free(ros):
    def assert_error(message, problem):
        verdict = ask(ros, message)
        assert verdict.outcome == "error"
        assert problem in verdict.message

    verdicts = ros.listen("/footprint/verdict", FootprintVerdict, qos.LATCHED)
    assert_error(path(), "no map has arrived")
    ros.publish("/map", room(), qos.LATCHED)
    verdicts.latest(lambda verdict: verdict.outcome == "free")
    assert_error(path("odom"), "in the frame 'odom', not in 'map'")
    assert_error(path(points=()), "empty")
    assert_error(path(points=[(1, np.nan, 0)]), "finite")
    assert ask(ros, path(points=[(1, 1, 0)])).outcome == "free"

    broken = room()
    broken.info.width = 7
    ros.publish("/map", broken, qos.LATCHED)
    verdicts.latest(lambda verdict: "4000 cells, not 7 x 40" in verdict.message)
    assert_error(path(), "the map cannot be used")
