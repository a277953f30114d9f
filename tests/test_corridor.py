"""The checker's predictions, against what the tug and its cart do in Gazebo."""

import contextlib
import math
import os
import signal
import subprocess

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

TRAIN = """bodies:
  - {name: tug, rectangle: {length: 0.9, width: 0.6}}
  - {name: cart, rectangle: {length: 0.9, width: 0.7}, hitch: {x: -0.5, drawbar: 0.9, max_angle: 1}}
  - name: last cart
    polygon: [[0.3, 0.2], [-0.3, 0.6], [-0.15, 0], [-0.3, -0.6], [0.3, -0.2]]
    hitch: {x: -0.5, drawbar: 0.9}
"""
YARD = """<sdf version="1.11"><world name="yard">
  <physics name="2ms" type="dart"><max_step_size>0.002</max_step_size></physics>
  <include><uri>model://ground_plane</uri></include>
  <model name="crate"><pose>-1 0.6 0.1 0 0 0</pose><link name="link">
    <collision name="box"><geometry><box><size>0.2 0.2 0.2</size></box></geometry></collision>
  </link></model>
</world></sdf>"""


def latched(run, topic, kind=FootprintVerdict):
    return run.ros.listen(topic, kind, qos.LATCHED)


@contextlib.contextmanager
def listening(command, env):
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, process_group=0) as program:
        try:
            yield
            assert program.poll() is None
        finally:
            os.killpg(program.pid, signal.SIGKILL)  # `gz` leaves the work to a child.


def apart(a, b):
    return math.hypot(a.x - b.x, a.y - b.y)


def test_the_cart_hits_the_pillar_where_predicted_and_again_after_a_reset():
    # Gazebo's own window subscribes to this, and a reset after a contact must not crash it.
    window = ("gz", "topic", "--echo", "--topic", "/world/corridor/state")
    with Run("corridor", route="tight") as run, listening(window, run.env):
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
        run.reset()
        run.wait_sim(1)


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


def test_a_users_train_is_driven_and_feels_a_loose_crate_after_each_reset(tmp_path):
    (footprint := tmp_path / "train.yaml").write_text(TRAIN)
    (world := tmp_path / "yard.sdf").write_text(YARD)
    (route := tmp_path / "route.csv").write_text("x,y\n0,0\n4,0\n")
    with Run("corridor", footprint=footprint, world=world, route=route) as run:
        predicted = latched(run, "/footprint/verdict").latest()
        assert (predicted.body, predicted.obstacle) == ("last cart", "crate")
        # The wing's edge, y = 0.2 + 2 (0.3 - x) / 3, meets the crate's corner at (-1.1, 0.5).
        assert predicted.distance == pytest.approx(2.8 + 0.15 - 1.1, abs=0.002)
        outcomes = latched(run, "/tug/outcome")
        for drive in (1, 2, 3):
            if drive == 2:
                run.reset()
            elif drive == 3:
                run.pause()
                run.reset()
                run.pause(False)
            seen = outcomes.latest(lambda _, drive=drive: outcomes.count == drive, timeout=200)
            assert (seen.outcome, seen.body, seen.obstacle) == ("collision", "last cart", "crate")
            # After a reset, the crate is pushed on while Gazebo is asked where the touch is.
            pushed = 0.0 if drive == 1 else 0.4
            assert apart(seen.point, predicted.point) < 0.02 + pushed
            assert -0.02 < seen.distance - predicted.distance < 0.06 + pushed


def test_a_corner_that_is_too_sharp_jackknifes_in_both(tmp_path):
    (footprint := tmp_path / "train.yaml").write_text(TRAIN)
    (route := tmp_path / "route.csv").write_text("x,y\n0,-5\n0.2,-5\n0.2,-7\n")
    with Run("corridor", footprint=footprint, route=route) as run:
        for topic in ("/footprint/verdict", "/tug/outcome"):
            verdict = latched(run, topic).latest(timeout=200)
            assert (verdict.outcome, verdict.body) == ("jackknife", "cart")
            assert verdict.distance == pytest.approx(0.2, abs=0.02)
