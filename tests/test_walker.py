"""The walker scenario as a user meets it: topics, keys, resets, and their own mesh and world."""

import math
import os
import pty
import select
import subprocess
import termios

import numpy as np
import pytest
import trimesh
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState

from simrig_bringup.up import parse
from simrig_core.waiting import wait_until
from simrig_ros.client import Client
from simrig_ros.conversions import from_pose, to_seconds
from simrig_tests.run import SIMRIG
from simrig_tests.tf import TfTree

USERS_WORLD = """<sdf version="1.9"><world name="my yard">
  <model name="floor"><static>true</static><pose>0 0 1.5 0 0 0</pose><link name="link">
    <collision name="floor"><geometry><box><size>20 20 1</size></box></geometry></collision>
    <collision name="wall">
      <pose>0 3 1 0 0 0</pose><geometry><box><size>20 1 3</size></box></geometry>
    </collision>
  </link></model>
</world></sdf>"""


def time_of(odometry):
    return to_seconds(odometry.header.stamp)


def pose_of(odometry):
    return from_pose(odometry.pose.pose)


def tilt_of(pose):
    x, y, z, w = pose.rotation
    return math.degrees(2 * math.atan2(math.hypot(x, y), math.hypot(z, w)))


class Walker:
    """A simulation's walker, as a node has it that keeps in step. Times are simulated."""

    def __init__(self, sim, ros):
        self.sim, self.ros, self.robot = sim, ros, sim.robot()
        self.odometry = ros.listen("/walker/odom", Odometry)
        self.env = os.environ | {
            "ROS_DOMAIN_ID": str(sim.domain_id),
            "GZ_PARTITION": f"simrig-{sim.domain_id}",
        }

    def command(self, speed, turn_rate=0):
        twist = Twist(linear=Vector3(x=float(speed)), angular=Vector3(z=float(turn_rate)))
        self.ros.publish("/walker/cmd_vel", twist)

    def now(self):
        """Return the odometry that is stamped with the simulation's time."""
        now = self.sim.time
        return self.odometry.latest(lambda message: abs(time_of(message) - now) < 1e-6)

    def drive(self, seconds, speed, turn_rate=0):
        """Repeat a command for so long, and return the odometry of that time."""
        seen = []
        for _ in range(round(seconds / 0.05)):
            self.command(speed, turn_rate)
            self.sim.step(seconds=0.05)
            seen.append(self.now())
        return seen

    def set_off(self):
        """Send one command of 1 m/s, and step until it has come."""
        self.command(1)
        self.sim.run_until(lambda: self.robot.velocity.linear[0] > 0.01, 60, every=0.01)

    def rest(self):
        """Let the last command lapse, and return where the walker stands."""
        self.sim.step(seconds=1.3)
        return self.robot.pose.position

    def warnings(self, kind):
        with self.ros.listen("/diagnostics", DiagnosticArray) as diagnostics:
            [status] = diagnostics.latest(lambda m: m.status[0].name == "/walker").status
        return next(int(entry.value) for entry in status.values if entry.key == kind)


@pytest.fixture(scope="class")
def shared_walker(start_shared_sim):
    with start_shared_sim("walker", rosbridge=False) as sim, Client(sim.domain_id) as ros:
        walker = Walker(sim, ros)
        # From here on the node is known to hear us, so that a single command counts.
        wait_until(lambda: walker.drive(0.1, 1)[-1].twist.twist.linear.x > 0.1, "a move")
        yield walker


@pytest.fixture
def walker(shared_walker):
    shared_walker.sim.reset()
    shared_walker.now()
    return shared_walker


class TestInThePark:
    def test_it_follows_cmd_vel_and_reports_its_twist_in_its_own_frame(self, walker):
        steady = walker.drive(2.5, 1, 1)[-20:]
        poses, gaps = list(map(pose_of, steady)), np.diff(list(map(time_of, steady)))
        moves = np.linalg.norm(np.diff([pose.position for pose in poses], axis=0), axis=1)
        turns = np.diff(np.unwrap([pose.rpy[2] for pose in poses]))
        assert np.median([moves / gaps, turns / gaps], axis=1) == pytest.approx(1, rel=0.05)
        twists = [message.twist.twist for message in steady]
        reported = np.median([(t.linear.x, t.linear.y, t.angular.z) for t in twists], axis=0)
        assert reported == pytest.approx([1, 0, 1], abs=0.05)
        assert (steady[0].header.frame_id, steady[0].child_frame_id) == ("world", "base_link")
        assert np.hstack(poses[-1]) == pytest.approx(np.hstack(walker.robot.pose), abs=1e-9)

    def test_one_command_lasts_half_a_second_and_tf_shows_the_foot_rolled(self, walker):
        walker.set_off()
        assert walker.rest() == pytest.approx((0.5, 0, 0), abs=0.01)
        pose = pose_of(walker.now())
        with walker.ros.listen("/joint_states", JointState) as states:
            assert states.next().position[0] * 0.2 == pytest.approx(0.5, abs=0.01)
        with TfTree(walker.ros) as tree:
            assert tree.world_pose("base_link").position == pytest.approx(pose.position, abs=0.002)
            assert tree.world_pose("foot").position == pytest.approx((0.5, 0, 0.2), abs=0.01)

    def test_nan_neither_stops_it_nor_keeps_it_going(self, walker):
        walker.set_off()
        walker.sim.step(seconds=0.2)
        walker.drive(0.5, math.nan)
        walker.drive(0.5, 1, math.inf)
        assert walker.rest() == pytest.approx((0.5, 0, 0), abs=0.01)
        assert walker.warnings("not_finite") > 0

    def test_an_absurd_speed_is_clamped(self, walker):
        speeds = [message.twist.twist.linear.x for message in walker.drive(1.5, -1e300)]
        assert min(speeds) == pytest.approx(-3, rel=0.05)
        assert walker.warnings("clamped") > 0

    def test_a_reset_in_full_walk_leaves_it_standing_at_the_start_ready_to_go(self, walker):
        walker.drive(1, 1, 1)
        walker.sim.reset()
        assert pose_of(walker.now()).position == pytest.approx((0, 0, 0), abs=0.001)
        for _ in range(30):
            walker.sim.step(seconds=0.02)
            assert walker.robot.pose.position == pytest.approx((0, 0, 0), abs=0.001)
        walker.set_off()
        assert walker.rest() == pytest.approx((0.5, 0, 0), abs=0.01)

    def test_it_recovers_from_a_push_through_gazebos_wrench_topic(self, walker):
        wrench = 'entity: {name: "walker", type: MODEL}, wrench: {torque: {x: 20000}}'
        topic = ("-t", "/world/walker/wrench", "-m", "gz.msgs.EntityWrench", "-p", wrench)

        def tilts_after_a_push():
            subprocess.run(["gz", "topic", *topic], env=walker.env, check=True)
            tilts = []
            for _ in range(100):
                walker.sim.step(seconds=0.01)
                tilts.append(tilt_of(walker.robot.pose))
            return tilts if max(tilts) > 0.3 else None  # gz topic may publish before it is heard.

        tilts = wait_until(tilts_after_a_push, "a push")
        assert max(tilts) < 10
        assert tilts[-1] < 0.1

    def test_the_arrow_keys_of_a_terminal_drive_it(self, walker):
        keyboard, terminal = pty.openpty()
        settings, screen = termios.tcgetattr(terminal), bytearray()

        def shows_help():
            if select.select([keyboard], [], [], 0)[0]:
                screen.extend(os.read(keyboard, 4096))
            return b"arrow keys" in screen

        command = [*SIMRIG, "keys", "--speed", "0.5"]
        keys = subprocess.Popen(command, stdin=terminal, stdout=terminal, env=walker.env)
        try:
            wait_until(shows_help, "the keys' help")
            walker.sim.run()
            for key, motion in {"A": (0.5, 0), "B": (-0.5, 0), "D": (0, 1), "C": (0, -1)}.items():

                def is_obeyed(key=key, motion=motion):
                    os.write(keyboard, f"\x1b[{key}".encode())
                    twist = walker.odometry.next().twist.twist
                    return (twist.linear.x, twist.angular.z) == pytest.approx(motion, abs=0.02)

                os.write(keyboard, b" ")
                wait_until(is_obeyed, f"the motion {motion}")
            walker.odometry.latest(lambda message: abs(message.twist.twist.angular.z) < 0.001)
            os.write(keyboard, b"q")
            assert keys.wait(60) == 0
            assert termios.tcgetattr(terminal) == settings
        finally:
            keys.kill()
            os.close(keyboard)
            os.close(terminal)


def test_a_users_mesh_walks_in_a_users_world_up_to_a_wall(start_sim, tmp_path):
    mesh, world = tmp_path / "my robot.stl", tmp_path / "my yard.sdf"
    trimesh.creation.box((500, 1200, 300)).export(mesh)
    world.write_text(USERS_WORLD)
    build = {"mesh": mesh, "scale": 0.001, "up_axis": "y", "mass": 20}
    sim = start_sim("walker", world=world, start=(1, 0), heading="90deg", rosbridge=False, **build)
    walker = sim.robot()
    assert walker.pose.position == pytest.approx((1, 0, 2))
    walker.drive(1)
    sim.run_until(lambda: walker.pose.position[1] > 2.3, 3)
    for _ in range(100):
        sim.step(seconds=0.01)
        assert tilt_of(walker.pose) < 2
    assert walker.pose.position == pytest.approx((1, 2.5 - 0.15, 2), abs=0.02)

    scenario, given = parse(["walker", *(f"{key}:={value}" for key, value in build.items())])
    (folder := tmp_path / "plan").mkdir()
    [monitor] = (node for node in scenario.plan(given, folder).nodes if node.label == "monitor")
    assert "1.2 m tall, 20 kg, foot radius 0.15 m" in monitor.parameters["ready_line"]
