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
from simrig_ros.client import Client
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


@pytest.fixture
def corridor(start_sim):
    """Start the scenario in lockstep, and give it with a ROS client."""
    with contextlib.ExitStack() as stack:

        def start(**arguments):
            sim = start_sim("corridor", rosbridge=False, **arguments)
            return sim, stack.enter_context(Client(sim.domain_id))

        yield start


def latched(ros, topic, kind=FootprintVerdict):
    return ros.listen(topic, kind, qos.LATCHED)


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
    reset = ("gz", "service", "--service", "/world/corridor/control", "--req", "reset: {all: true}")
    reset += ("--reqtype", "gz.msgs.WorldControl", "--reptype", "gz.msgs.Boolean")
    reset += ("--timeout", "30000")
    with Run("corridor", route="tight") as run, listening(window, run.env):
        predicted = latched(run.ros, "/footprint/verdict").latest()
        assert (predicted.body, predicted.obstacle) == ("cart", "pillar_4")
        markers = latched(run.ros, "/footprint/markers", MarkerArray).latest().markers
        assert {"obstacles", "swept/tug", "swept/cart", "contact"} <= {m.ns for m in markers}

        outcomes = latched(run.ros, "/tug/outcome")
        for drive in (1, 2):
            if drive == 2:
                # As the button in Gazebo's window does, past simrig. It silences contact sensors.
                subprocess.run(reset, env=run.env, check=True)
            seen = outcomes.latest(lambda _, drive=drive: outcomes.count == drive, timeout=200)
            assert (seen.outcome, seen.body, seen.obstacle) == ("collision", "cart", "pillar_4")
            assert apart(seen.point, predicted.point) < 0.1
            assert apart(seen.pose.position, predicted.pose.position) < 0.1
            assert seen.distance == pytest.approx(predicted.distance, abs=0.1)
        run.reset()
        run.wait_sim(1)


def test_the_wide_route_is_clear_in_both_and_then_a_person_can_drive(corridor):
    sim, ros = corridor(route="wide")
    sim.step(seconds=20)
    assert latched(ros, "/footprint/verdict").latest().outcome == "free"
    goal = latched(ros, "/plan", Path).latest().poses[-1].pose.position
    seen = latched(ros, "/tug/outcome").latest()
    assert seen.outcome == "free"
    assert apart(seen.pose.position, goal) < 0.05
    with TfTree(ros) as tf:
        assert tf.world_pose("cart").position[:2] == pytest.approx((goal.x, goal.y - 1.2), abs=0.1)

    odometry = ros.listen("/odom", Odometry)
    sim.run()

    def has_moved_on():
        ros.publish("/cmd_vel", Twist(linear=Vector3(x=0.3)))
        return odometry.next().pose.pose.position.y > goal.y + 0.2

    wait_until(has_moved_on, "the tug to obey /cmd_vel")
    lapsed = to_seconds(odometry.next().header.stamp) + 1.5
    last = odometry.latest(lambda message: to_seconds(message.header.stamp) > lapsed)
    assert abs(last.twist.twist.linear.x) < 0.01


def test_a_users_train_is_driven_and_feels_a_loose_crate_after_each_reset(corridor, tmp_path):
    (footprint := tmp_path / "train.yaml").write_text(TRAIN)
    (world := tmp_path / "yard.sdf").write_text(YARD)
    (route := tmp_path / "route.csv").write_text("x,y\n0,0\n4,0\n")
    sim, ros = corridor(footprint=footprint, world=world, route=route)
    predicted = latched(ros, "/footprint/verdict").latest()
    assert (predicted.body, predicted.obstacle) == ("last cart", "crate")
    # The wing's edge, y = 0.2 + 2 (0.3 - x) / 3, meets the crate's corner at (-1.1, 0.5).
    assert predicted.distance == pytest.approx(2.8 + 0.15 - 1.1, abs=0.002)
    outcomes, stamps = latched(ros, "/tug/outcome"), set()
    for drive in (1, 2, 3):
        if drive == 3:
            # Each reset from now on spawns it anew, the second with numbers that sensors have had.
            sim.delete("crate")
            sim.reset()
        if drive > 1:
            sim.reset()
        sim.step(seconds=3)
        seen = outcomes.latest(lambda _, drive=drive: outcomes.count == drive)
        assert (seen.outcome, seen.body, seen.obstacle) == ("collision", "last cart", "crate")
        assert apart(seen.point, predicted.point) < 0.02
        assert -0.02 < seen.distance - predicted.distance < 0.06
        stamps.add(to_seconds(seen.header.stamp))
    assert len(stamps) == 1


def test_a_corner_that_is_too_sharp_jackknifes_in_both(corridor, tmp_path):
    (footprint := tmp_path / "train.yaml").write_text(TRAIN)
    (route := tmp_path / "route.csv").write_text("x,y\n0,-5\n0.2,-5\n0.2,-7\n")
    sim, ros = corridor(footprint=footprint, route=route)
    sim.step(seconds=3)
    for topic in ("/footprint/verdict", "/tug/outcome"):
        verdict = latched(ros, topic).latest()
        assert (verdict.outcome, verdict.body) == ("jackknife", "cart")
        assert verdict.distance == pytest.approx(0.2, abs=0.02)
