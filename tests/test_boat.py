"""The default boat, started as `simrig up boat`."""

import math

import pytest
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState, LaserScan
from std_msgs.msg import Float64

from simrig_tests.run import Run
from simrig_tests.sailing import (
    Pilot,
    archimedes,
    draft_of,
    pose_of,
    seabed_depth,
    speed_of,
    time_of,
)
from simrig_tests.tf import TfTree


@pytest.fixture(scope="module")
def run():
    with Run("boat", real_time_factor=0) as run:
        run.pilot = Pilot(run.ros, "blueboat")
        yield run


@pytest.fixture
def boat(run):
    """The boat at rest at the origin. Every test thus also shows that a reset leaves it whole."""
    before = time_of(run.pilot.at(1.5))
    run.reset()
    run.pilot.odometry.latest(lambda message: time_of(message) < before)
    return run.pilot


def set_timeout(run, seconds):
    change = Parameter("command_timeout", value=seconds).to_parameter_msg()
    service = "/blueboat/driver/set_parameters"
    return run.ros.call(service, SetParameters, parameters=[change]).results[0]


def test_it_floats_level_at_archimedes_draft_after_a_reset(boat):
    odometry = boat.after(3)
    assert draft_of(odometry) == pytest.approx(archimedes(14.5), abs=0.001)
    assert pose_of(odometry).rpy == pytest.approx((0, 0, 0), abs=0.002)
    assert speed_of(odometry) < 1e-4
    assert (odometry.header.frame_id, odometry.child_frame_id) == ("world", "blueboat/base_link")


def test_full_ahead_is_three_metres_a_second_and_straight(boat):
    boat.throttle(motor_port=1, motor_stbd=1.7)
    start, end = pose_of(boat.once_moving(3)), pose_of(odometry := boat.after(3))
    assert speed_of(odometry) == pytest.approx(3.0, rel=0.05)
    # The two commands may arrive some steps apart, so the course is taken once both are in.
    assert end.rpy[2] == pytest.approx(start.rpy[2], abs=0.002)
    ahead, aside, _ = start.inverse().apply(end.position)
    assert abs(aside) < 0.002 * ahead


def test_opposite_commands_turn_it_at_a_radian_a_second(boat):
    boat.throttle(motor_port=1, motor_stbd=-1)
    assert boat.once_moving(3).twist.twist.angular.z == pytest.approx(-1.0, rel=0.1)


def test_both_astern_give_equal_thrust_and_opposite_spin(run, boat):
    boat.throttle(motor_port=-1, motor_stbd=-1)
    twist = boat.once_moving(4).twist.twist
    assert twist.linear.x == pytest.approx(-math.sqrt(2 * 20.1 / 8.94), rel=0.02)
    assert abs(twist.angular.z) < 0.005
    with run.ros.listen("/blueboat/joint_states", JointState) as joints:
        state = joints.next()
    assert state.name == ["motor_port_joint", "motor_stbd_joint"]
    assert state.velocity[0] < -10
    assert state.velocity[1] == pytest.approx(-state.velocity[0], rel=1e-3)


def test_cmd_vel_is_followed(boat):
    boat.steer(x=1.5)
    assert speed_of(boat.once_moving(4)) == pytest.approx(1.5, rel=0.02)
    boat.steer(x=1.5, yaw=0.3)
    boat.odometry.latest(lambda message: message.twist.twist.angular.z > 0.1)
    twist = boat.after(3).twist.twist
    assert (twist.linear.x, twist.angular.z) == pytest.approx((1.5, 0.3), rel=0.05)


def test_newtons_go_straight_to_gazebo(run, boat):
    for side in ("port", "stbd"):
        run.ros.publish(f"/blueboat/motor_{side}/thrust", Float64(data=2 * 8.94))
    assert speed_of(boat.once_moving(4)) == pytest.approx(2.0, rel=0.02)


def test_nan_stops_a_propeller_and_so_does_a_silent_pilot(run, boat):
    with run.ros.listen("/blueboat/motor_port/thrust", Float64) as thrust:
        boat.after(0.5)
        boat.throttle(motor_port=0.5)
        thrust.latest(lambda message: message.data == 20.11)
        boat.after(2)
        assert thrust.latest().data == 20.11
        boat.throttle(motor_port=math.nan)
        thrust.latest(lambda message: message.data == 0)

        assert "not -1" in set_timeout(run, -1).reason
        assert set_timeout(run, 1).successful
        sent_at = time_of(boat.odometry.next())
        boat.throttle(motor_port=0.5)
        thrust.latest(lambda message: message.data > 0)
        thrust.latest(lambda message: message.data == 0)
        assert time_of(boat.odometry.next()) - sent_at > 0.9
        assert set_timeout(run, 0.0).successful
    assert abs(boat.after(2).twist.twist.angular.z) < 0.01


def test_the_ping_reads_the_depth_where_the_boat_is(run, boat):
    depths = []
    with TfTree(run.ros) as tf:
        for speed in (0.0, 3.0):
            boat.steer(x=speed)
            boat.once_moving(3) if speed else boat.after(0.5)
            boat.steer(x=0.0)
            boat.after(2)
            with run.ros.listen("/blueboat/ping/range", LaserScan) as ping:
                scan = ping.next()
                assert scan.header.frame_id == "blueboat/ping_beam"
                (distance,) = scan.ranges
                x, _, z = tf.world_pose(scan.header.frame_id).apply((distance, 0, 0))
            assert -z == pytest.approx(seabed_depth(x), abs=0.02)
            depths.append(-z)
    assert depths[1] > depths[0] + 0.4


def test_a_listener_that_joins_during_a_pause_finds_the_boat(run):
    run.pause()
    with TfTree(run.ros) as tf:
        offset = tf.world_pose("blueboat/motor_port").position
        assert math.dist(offset, tf.world_pose("blueboat/base_link").position) == pytest.approx(
            math.hypot(0.52, 0.301, 0.117)
        )
    run.pause(False)


def test_gazebo_reported_no_error(run):
    noise = [line for line in run.program.lines if "[Err]" in line or "Traceback" in line]
    assert not noise
