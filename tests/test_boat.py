"""The default boat: its physics from a script, and then its topics in that same simulation."""

import math

import numpy as np
import pytest
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState, LaserScan
from std_msgs.msg import Float64
from std_srvs.srv import SetBool

from simrig_core.transforms import Transform
from simrig_core.waiting import wait_until
from simrig_ros.client import Client
from simrig_tests.sailing import (
    Pilot,
    archimedes,
    draft_at,
    pose_of,
    seabed_depth,
    speed_of,
    time_of,
)
from simrig_tests.tf import TfTree

BASE = "blueboat/base_link"


@pytest.fixture(scope="module")
def sim(start_shared_sim):
    return start_shared_sim("boat", rosbridge=False, real_time_factor=0)


@pytest.fixture(scope="module")
def ros(sim):
    with Client(sim.domain_id) as client:
        yield client


@pytest.fixture(scope="module")
def shared_pilot(sim, ros):
    return Pilot(ros, "blueboat").connect(sim)


@pytest.fixture
def boat(sim):
    """The boat at rest at the origin. Every test thus also shows that a reset leaves it whole."""
    sim.reset()
    return sim.robot()


@pytest.fixture
def pilot(shared_pilot, boat):
    shared_pilot.odometry.latest(lambda message: not time_of(message))
    return shared_pilot


def twist_of(boat):
    """Return its speed ahead, and its rate of turn."""
    ahead = Transform(rotation=boat.pose.rotation).apply((1, 0, 0))
    return np.dot(boat.velocity.linear, ahead), boat.velocity.angular[2]


def wait_until_moving(sim, boat):
    """Step until a command has come through ROS."""
    sim.run_until(lambda: abs(twist_of(boat)[0]) > 0.05, 60, every=0.02)


def set_timeout(ros, seconds):
    change = Parameter("command_timeout", value=seconds).to_parameter_msg()
    service = "/blueboat/driver/set_parameters"
    return ros.call(service, SetParameters, parameters=[change]).results[0]


def test_it_floats_level_at_archimedes_draft_after_a_reset(sim, boat):
    boat.drive(2, 0.5)
    sim.step(seconds=0.5)
    sim.reset()
    sim.step(seconds=3)
    assert draft_at(boat.pose) == pytest.approx(archimedes(14.5), abs=0.001)
    assert boat.pose.rpy == pytest.approx((0, 0, 0), abs=0.002)
    assert np.linalg.norm(boat.velocity.linear) < 1e-4


def test_full_ahead_is_three_metres_a_second_and_straight(sim, boat):
    with pytest.warns(UserWarning, match="motor_stbd takes -1 to 1"):
        boat.command({"motor_port": 1, "motor_stbd": 1.7})
    sim.step(seconds=6)
    assert np.linalg.norm(boat.velocity.linear) == pytest.approx(3.0, rel=0.05)
    ahead, aside, _ = boat.pose.position
    assert abs(boat.pose.rpy[2]) < 1e-4
    assert abs(aside) < 1e-4 * ahead


def test_both_astern_give_equal_thrust_and_opposite_spin(sim, boat):
    boat.command({"motor_port": -1, "motor_stbd": -1})
    sim.step(seconds=4)
    speed, turn = twist_of(boat)
    assert speed == pytest.approx(-math.sqrt(2 * 20.1 / 8.94), rel=0.02)
    assert abs(turn) < 1e-4
    port, starboard = (boat.joints[f"motor_{side}_joint"].velocity for side in ("port", "stbd"))
    assert port < -10
    assert starboard == pytest.approx(-port, rel=1e-3)


def test_it_holds_the_speed_and_the_turn_that_it_is_driven_at(sim, boat):
    boat.drive(1.5)
    sim.step(seconds=4)
    assert np.linalg.norm(boat.velocity.linear) == pytest.approx(1.5, rel=0.02)
    boat.drive(1.5, 0.3)
    sim.step(seconds=3)
    assert twist_of(boat) == pytest.approx((1.5, 0.3), rel=0.05)


def test_opposite_commands_are_clamped_and_turn_it_at_a_radian_a_second(sim, boat, ros, pilot):
    pilot.throttle(motor_port=1.7, motor_stbd=-1)
    sim.run_until(lambda: boat.joints["motor_stbd_joint"].velocity, 60, every=0.02)
    assert pilot.step(sim, 3).twist.twist.angular.z == pytest.approx(-1.0, rel=0.1)
    spins = [joint.velocity for joint in boat.joints.values()]
    with ros.listen("/blueboat/joint_states", JointState) as joints:
        sim.run()
        state = joints.next()
    assert state.name == ["motor_port_joint", "motor_stbd_joint"]
    assert list(state.velocity) == pytest.approx(spins, rel=1e-3)


def test_cmd_vel_is_followed_and_odometry_is_true(sim, boat, pilot):
    pilot.steer(x=1.5, yaw=0.3)
    wait_until_moving(sim, boat)
    odometry = pilot.step(sim, 4)
    twist = odometry.twist.twist
    assert (twist.linear.x, twist.angular.z) == pytest.approx((1.5, 0.3), rel=0.05)
    assert (odometry.header.frame_id, odometry.child_frame_id) == ("world", "blueboat/base_link")
    age, pose = sim.time - time_of(odometry), pose_of(odometry)
    assert pose.position == pytest.approx(
        boat.pose.position - age * boat.velocity.linear, abs=0.005
    )
    assert pose.position[2] == pytest.approx(boat.pose.position[2], abs=1e-4)
    assert pose.rpy == pytest.approx(boat.pose.rpy - age * boat.velocity.angular, abs=0.002)


def test_newtons_go_straight_to_gazebo(sim, boat, ros, pilot):
    for side in ("port", "stbd"):
        ros.publish(f"/blueboat/motor_{side}/thrust", Float64(data=2 * 8.94))
    wait_until_moving(sim, boat)
    assert speed_of(pilot.step(sim, 4)) == pytest.approx(2.0, rel=0.02)


def test_nan_stops_a_propeller_and_so_does_a_silent_pilot(sim, boat, ros, pilot):
    def is_heard():
        pilot.throttle(motor_port=0)
        return thrust.count

    def thrust_after(seconds):
        """The driver has its time from odometry, and shows in TF how far it has read."""
        sim.step(seconds=seconds)
        until = sim.time - 0.05
        wait_until(lambda: time_of(tf.edges[BASE]) > until, "the driver to catch up")
        return thrust.latest().data

    def command(throttle, newtons):
        pilot.throttle(motor_port=throttle)
        thrust.latest(lambda message: message.data == newtons)

    with ros.listen("/blueboat/motor_port/thrust", Float64) as thrust, TfTree(ros) as tf:
        wait_until(is_heard, "a thrust: each is sent once, and a new listener could miss it")
        tf.world_pose(BASE)
        command(0.5, 20.11)
        assert thrust_after(2) == 20.11
        command(math.nan, 0)

        assert "not -1" in set_timeout(ros, -1).reason
        assert set_timeout(ros, 1).successful
        command(0.5, 20.11)
        assert thrust_after(0.9) == 20.11
        sim.step(seconds=0.2)
        thrust.latest(lambda message: message.data == 0)
        assert set_timeout(ros, 0.0).successful
    sim.run_until(lambda: abs(boat.joints["motor_port_joint"].velocity) < 1e-6, 60, every=0.02)
    assert abs(pilot.step(sim, 2).twist.twist.angular.z) < 0.01


def test_the_ping_reads_the_depth_where_the_boat_is(sim, boat, ros):
    depths = []
    with TfTree(ros) as tf:
        for speed, seconds in ((0.0, 0.5), (3.0, 3.2)):
            boat.drive(speed)
            sim.step(seconds=seconds)
            boat.drive(0)
            sim.step(seconds=2)
            with ros.listen("/blueboat/ping/range", LaserScan) as ping:
                sim.run()
                scan = ping.next()
                assert scan.header.frame_id == "blueboat/ping_beam"
                (distance,) = scan.ranges
                x, _, z = tf.world_pose(scan.header.frame_id).apply((distance, 0, 0))
            assert -z == pytest.approx(seabed_depth(x), abs=0.02)
            depths.append(-z)
    assert depths[1] > depths[0] + 0.4


@pytest.mark.parametrize("is_stepped", [False, True], ids=["paused", "between steps"])
def test_a_listener_that_joins_during_a_pause_finds_the_boat(sim, ros, is_stepped):
    sim.run()
    assert ros.call("/sim/pause", SetBool, data=True).success
    if is_stepped:
        sim.step()
    with TfTree(ros) as tf:
        offset = tf.world_pose("blueboat/motor_port").position
        assert math.dist(offset, tf.world_pose("blueboat/base_link").position) == pytest.approx(
            math.hypot(0.52, 0.301, 0.117)
        )


def test_gazebo_reported_no_error(sim):
    noise = [line for line in sim.log.splitlines() if "[Err]" in line or "Traceback" in line]
    assert not noise
