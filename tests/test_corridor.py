"""The checker's predictions, against what the tug and its cart do in Gazebo."""

import math

import pytest
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry, Path
from simrig_msgs.msg import FootprintVerdict
from visualization_msgs.msg import MarkerArray

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.conversions import to_seconds
from simrig_tests.run import Run
from simrig_tests.tf import TfTree


def latched(run, topic, kind=FootprintVerdict):
    return run.ros.listen(topic, kind, qos.LATCHED)


def apart(a, b):
    return math.hypot(a.x - b.x, a.y - b.y)


def test_the_cart_hits_the_pillar_where_predicted_and_again_after_a_reset():
    with Run("corridor", route="tight") as run:
        predicted = latched(run, "/footprint/verdict").latest()
        assert (predicted.body, predicted.obstacle) == ("cart", "pillar_4")
        markers = latched(run, "/footprint/markers", MarkerArray).latest().markers
        assert {"obstacles", "swept/tug", "swept/cart", "contact"} <= {m.ns for m in markers}

        outcomes = latched(run, "/tug/outcome")
        for drive in (1, 2):
            if drive == 2:
                run.reset()  # Which silences the tug's own contact sensors.
            seen = outcomes.latest(lambda _, drive=drive: outcomes.count == drive, timeout=200)
            assert (seen.outcome, seen.body, seen.obstacle) == ("collision", "cart", "pillar_4")
            assert apart(seen.point, predicted.point) < 0.1
            assert apart(seen.pose.position, predicted.pose.position) < 0.1
            assert seen.distance == pytest.approx(predicted.distance, abs=0.1)


def test_the_wide_route_is_clear_in_both_and_then_a_person_can_drive():
    with Run("corridor", route="wide") as run, TfTree(run.ros) as tf:
        assert latched(run, "/footprint/verdict").latest().outcome == "free"
        goal = latched(run, "/plan", Path).latest().poses[-1].pose.position
        seen = latched(run, "/tug/outcome").latest(timeout=200)
        assert seen.outcome == "free"
        assert apart(seen.pose.position, goal) < 0.05
        assert tf.world_pose("cart").position[:2] == pytest.approx((goal.x, goal.y - 1.2), abs=0.1)

        odometry = run.ros.listen("/odom", Odometry)

        def has_moved_on():
            run.ros.publish("/cmd_vel", Twist(linear=Vector3(x=0.3)))
            return odometry.next().pose.pose.position.y > goal.y + 0.2

        wait_until(has_moved_on, "the tug to obey /cmd_vel")
        lapsed = to_seconds(odometry.next().header.stamp) + 1.5
        last = odometry.latest(lambda message: to_seconds(message.header.stamp) > lapsed)
        assert abs(last.twist.twist.linear.x) < 0.01
