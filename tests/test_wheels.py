"""Wheeled robots of every kind in one world: their motion, their odometry and their frames."""

import math

import numpy as np
import pytest
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from simrig_core.transforms import Transform, from_rpy
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.conversions import from_pose, to_seconds
from simrig_tests import carts
from simrig_tests.driving import assert_drives, twist
from simrig_tests.tf import TfTree

HOLONOMIC = ("planar", "mecanum", "glider", "rollers")
SCRUBBING = ("idlers", "skid")
"""Four wheels that do not steer turn by as much as their friction allows."""
TRUE_ODOMETRY = ("planar", "mixed", "glider")
ODOMETRY = dict.fromkeys(("limited", "porter"), "base/odom")
ODOMETRY |= dict.fromkeys(("steered", "trike", "rollers"), "base/odometry")


def true_pose(robot, link="base_link"):
    return Transform(*map(tuple, robot.link_pose(link)))


def assert_same(a, b, within, name=""):
    error = a.inverse() @ b
    assert (*error.position, *error.rpy) == pytest.approx([0] * 6, abs=within), name


def edge_pose(edge):
    p, q = edge.transform.translation, edge.transform.rotation
    return Transform((p.x, p.y, p.z), (q.x, q.y, q.z, q.w))


def speeds(sim, names):
    """Return each robot's forward, sideways and turning speed over half a second of an arc."""
    starts = {name: true_pose(sim.robot(name)) for name in names}
    sim.step(seconds=0.5)
    found = {}
    for name, start in starts.items():
        moved = start.inverse() @ true_pose(sim.robot(name))
        half = moved.rpy[2] / 2
        chord = complex(*moved.position[:2]) * np.exp(-1j * half) / np.sinc(half / math.pi)
        found[name] = (chord.real / 0.5, chord.imag / 0.5, 2 * half / 0.5)
    return found


def odometry_now(sim, ros, name):
    with ros.listen(f"/{name}/{ODOMETRY.get(name, 'odom')}", Odometry) as odometry:
        return odometry.latest(lambda m: abs(to_seconds(m.header.stamp) - sim.time) < 1e-6)


@pytest.fixture(scope="module")
def shared(start_shared_sim, tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("carts"), ["version: 2", "robots:"]
    for index, (name, urdf) in enumerate(carts.fleet(folder).items()):
        (folder / f"{name}.urdf").write_text(urdf)
        keys = f"model: {name}.urdf, hold: false, pose: [2, {3 * index + 1}, 0.1, 0, 0, 0.5]"
        keys = keys.replace("0.1,", "0,") if name == "classic" else keys
        lines.append(f"  - {{name: {name}, kind: robot, {keys}}}")
    (folder / "fleet.yaml").write_text("\n".join(lines))
    with start_shared_sim(folder / "fleet.yaml") as sim:
        yield sim


@pytest.fixture
def sim(shared):
    shared.reset()
    return shared


@pytest.fixture(scope="module")
def ros(shared):
    with Client(shared.domain_id) as client:
        yield client


def test_each_drives_as_commanded_and_its_odometry_agrees(sim, ros):
    names = [name for name in sim.robots if name not in SCRUBBING]
    starts = {name: true_pose(sim.robot(name)) for name in names}
    for name in names:
        sim.robot(name).drive(0.4, 0.3, sideways=0.2 * (name in HOLONOMIC))
    sim.step(seconds=0.7)
    for name, found in speeds(sim, names).items():
        wanted = (0.4, 0.2 * (name in HOLONOMIC), 0.3)
        assert found == pytest.approx(wanted, rel=0.02, abs=0.003), name
        if name != "mixed":  # Gazebo sends that one only as it steps.
            told = odometry_now(sim, ros, name)
            pose, v = from_pose(told.pose.pose), told.twist.twist
            assert (v.linear.x, v.linear.y, v.angular.z) == pytest.approx(found, abs=0.01), name
            true = true_pose(sim.robot(name))
            true = true if name in TRUE_ODOMETRY else starts[name].inverse() @ true
            assert pose.position[:2] == pytest.approx(true.position[:2], abs=0.03), name
            assert pose.rpy[2] == pytest.approx(true.rpy[2], abs=0.03), name


def test_idle_wheels_roll_a_skid_steer_turns_and_a_tricycle_spins(sim):
    start = true_pose(sim.robot("planar"))
    sim.robot("idlers").drive(0.3)
    sim.robot("skid").drive(0.3)
    sim.robot("planar").drive(0.3, sideways=0.2)
    sim.robot("classic_tricycle").drive(turn=0.5)
    sim.step(seconds=1)
    slid = (start.inverse() @ true_pose(sim.robot("planar"))).position
    assert slid[:2] == pytest.approx((0.3, 0.2), rel=0.03)
    found = speeds(sim, [*SCRUBBING, "classic_tricycle"])
    for name in SCRUBBING:
        assert found[name] == pytest.approx((0.3, 0, 0), abs=0.003), name
    assert found["classic_tricycle"] == pytest.approx((0, 0, 0.5), abs=0.01)
    assert sim.robot("idlers").joints["idle_left"].velocity == pytest.approx(3, rel=0.01)
    sim.robot("skid").drive(turn=1)
    sim.step(seconds=0.2)
    # That rate wastes least on Coulomb's friction. Gazebo's is a pyramid, so it is not met exactly.
    least_scrub = carts.TRACK**2 / (carts.TRACK**2 + 0.25**2)
    assert speeds(sim, ["skid"])["skid"][2] == pytest.approx(least_scrub, rel=0.15)


def test_an_arm_on_motors_rides_on_a_base_that_drives(sim, ros):
    robot = sim.robot("porter")
    robot.drive(0.3)
    point = JointTrajectoryPoint(positions=[-0.5], time_from_start=Duration(nanosec=300_000_000))

    def is_rising():
        trajectory = JointTrajectory(joint_names=["shoulder"], points=[point])
        ros.publish("/porter/arm/joint_trajectory", trajectory)
        return robot.joints["shoulder"].position < -0.01

    sim.run_until(is_rising, 5, every=0.1)
    sim.step(seconds=0.5)
    assert speeds(sim, ["porter"])["porter"] == pytest.approx((0.3, 0, 0), abs=0.003)
    shoulder = robot.joints["shoulder"]
    assert shoulder.position == pytest.approx(-0.5, abs=1e-3)
    assert shoulder.effort == pytest.approx(-0.4 * 9.8 * 0.25 * math.cos(0.5), rel=0.02)


def test_lookups_from_world_and_map_are_true_whatever_the_odometry_says(sim, ros):
    def assert_true():
        for name in sim.robots:
            robot, frame = sim.robot(name), f"{name}/base_link"

            def is_true(robot=robot, frame=frame):
                error = tf.world_pose(frame).inverse() @ true_pose(robot)
                return max(map(abs, (*error.position, *error.rpy))) < 1e-9

            wait_until(is_true, f"the true pose of {frame}")

    with TfTree(ros) as tf:
        assert tf.world_pose("map") == Transform()
        for name in sim.robots:
            sim.robot(name).drive(0.4, 0.6)
        sim.step(403)
        assert_true()
        for name, frames in {
            "classic": ("odom", "base_footprint"),
            "footed": ("odom", "base_footprint"),
            "planar": ("odom", "base_footprint"),  # Its file has no such link.
            "limited": ("start", "base_link"),
        }.items():
            told = odometry_now(sim, ros, name)
            odom, base = (f"{name}/{frame}" for frame in frames)
            assert (told.header.frame_id, told.child_frame_id) == (odom, base)
            in_tf = tf.world_pose(odom).inverse() @ tf.world_pose(base)
            assert_same(in_tf, from_pose(told.pose.pose), 1e-9, name)
        before = odometry_now(sim, ros, "footed").pose.pose
        sim.set_pose("footed", (-5, -5, 0.5), from_rpy(0.2, 0.1, 2))
        assert_true()
        assert odometry_now(sim, ros, "footed").pose.pose == before
        sim.reset()
        assert_true()
        assert from_pose(odometry_now(sim, ros, "footed").pose.pose) == Transform()


def test_tf_has_each_odometry_message_at_its_own_stamp(sim, ros):
    with (
        ros.listen("/footed/odom", Odometry, keep=100) as odometry,
        ros.listen("/tf", TFMessage, qos.COMMANDS, keep=10_000) as tf,
    ):

        def pairs():
            edges = (edge for message in tf.messages for edge in message.transforms)
            poses = {
                to_seconds(edge.header.stamp): edge_pose(edge)
                for edge in edges
                if edge.child_frame_id == "footed/base_link"
            }
            told = {to_seconds(m.header.stamp): m.pose.pose for m in odometry.messages}
            return [(poses[stamp], from_pose(told[stamp])) for stamp in told.keys() & poses]

        sim.robot("footed").drive(0.4, 0.6)
        sim.run_until(lambda: len(pairs()) > 10, 10, every=0.1)
        for root, base in pairs():
            assert_same(root @ Transform((0, 0, -carts.RADIUS)), base, 1e-9)


def test_an_odometry_publisher_has_its_topic_to_itself(sim, ros):
    with ros.listen("/mixed/odom", Odometry, keep=100) as odometry:
        sim.run_until(lambda: odometry.count > 10, 10, every=0.1)
    place = sim.pose("mixed").position[:2]
    for message in odometry.messages:
        assert from_pose(message.pose.pose).position[:2] == pytest.approx(place, abs=0.01)


def test_a_controller_keeps_to_its_limits_and_its_timeout(sim, ros):
    robot = sim.robot("limited")

    def speed():
        return robot.joints["left"].velocity * carts.RADIUS

    assert odometry_now(sim, ros, "limited").pose.covariance[::7] == pytest.approx(range(1, 7))
    topic, message = "/limited/base/cmd_vel", TwistStamped(twist=twist(5.0))
    assert_drives(sim, ros, "limited", topic, message)  # From now on, none is lost.
    sim.run_until(lambda: abs(speed()) < 1e-6, 2, every=0.1)
    ros.publish(topic, message)
    sim.run_until(lambda: speed() > 1e-3, 5)
    sim.step(249)
    assert speed() == pytest.approx(0.25 * 2, abs=1e-3)
    sim.step(100)
    assert speed() == pytest.approx(0.15 * 2, abs=1e-3)
    robot.drive(5)  # A script's command lasts.
    sim.step(500)
    assert speed() == pytest.approx(0.6)


def test_both_types_drive_on_one_topic(sim, ros):
    with Client(sim.domain_id) as other:  # A participant has one type for a topic.
        assert_drives(sim, ros, "classic", "/classic/cmd_vel", twist(0.5))
        assert_drives(sim, other, "rollers", "/rollers/base/reference", twist(0.5))
        sim.reset()
        assert_drives(sim, other, "classic", "/classic/cmd_vel", TwistStamped(twist=twist(0.5)))
    wait_until(lambda: ros.node.count_subscribers("/classic/cmd_vel") == 1, "one type again")


@pytest.mark.parametrize(
    ("name", "message"), [("idlers", twist(0.5)), ("drums", TwistStamped(twist=twist(0.5)))]
)
def test_a_plugin_takes_the_single_command_of_a_new_publisher(sim, name, message):
    with Client(sim.domain_id) as pilot:
        pilot.publish(f"/{name}/cmd_vel", message, confirmed=True)
        sim.run_until(lambda: sim.robot(name).joints["left"].velocity > 4.9, 5, every=0.02)
