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

from simrig_core.waiting import wait_until
from simrig_ros.conversions import from_pose, to_seconds
from simrig_tests.run import SIMRIG, Run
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


def tilt_of(odometry):
    x, y, z, w = pose_of(odometry).rotation
    return math.degrees(2 * math.atan2(math.hypot(x, y), math.hypot(z, w)))


class Walker:
    """A run's walker, seen through its topics. Times are simulated."""

    def __init__(self, run):
        self.run = run
        self.odometry = run.ros.listen("/walker/odom", Odometry, keep=1000)

    def command(self, speed, turn_rate=0):
        twist = Twist(linear=Vector3(x=float(speed)), angular=Vector3(z=float(turn_rate)))
        self.run.ros.publish("/walker/cmd_vel", twist)

    def watch(self, seconds, action=lambda: None):
        """Repeat an action for so long, and return the odometry of that time."""
        start = time_of(self.odometry.next())
        while time_of(self.odometry.next()) < start + seconds:
            action()
        first = self.odometry.messages
        return first[max(i for i, m in enumerate(first) if time_of(m) <= start) :]

    def drive(self, seconds, speed, turn_rate=0):
        return self.watch(seconds, lambda: self.command(speed, turn_rate))

    def rest(self):
        """Let the last command lapse, and return where the walker stands."""
        return pose_of(self.watch(1.3)[-1])

    def warnings(self, kind):
        with self.run.ros.listen("/diagnostics", DiagnosticArray) as diagnostics:
            [status] = diagnostics.latest(lambda m: m.status[0].name == "/walker").status
        return next(int(entry.value) for entry in status.values if entry.key == kind)


@pytest.fixture(scope="class")
def shared_walker():
    with Run("walker") as run:
        walker = Walker(run)
        # From here on the node is known to hear us, so that a single command counts.
        wait_until(lambda: walker.drive(0.1, 1)[-1].twist.twist.linear.x > 0.1, "a move")
        walker.rest()
        yield walker


@pytest.fixture
def walker(shared_walker):
    shared_walker.run.reset()
    shared_walker.odometry.latest(lambda m: math.hypot(*pose_of(m).position) < 0.001)
    shared_walker.run.wait_sim(0.1)
    return shared_walker


class TestInThePark:
    def test_it_follows_cmd_vel_and_reports_its_twist_in_its_own_frame(self, walker):
        steady = walker.drive(2.5, 1, 1)[-50:]
        poses, gaps = list(map(pose_of, steady)), np.diff(list(map(time_of, steady)))
        moves = np.linalg.norm(np.diff([pose.position for pose in poses], axis=0), axis=1)
        turns = np.diff(np.unwrap([pose.rpy[2] for pose in poses]))
        assert np.median([moves / gaps, turns / gaps], axis=1) == pytest.approx(1, rel=0.05)
        twists = [message.twist.twist for message in steady]
        reported = np.median([(t.linear.x, t.linear.y, t.angular.z) for t in twists], axis=0)
        assert reported == pytest.approx([1, 0, 1], abs=0.05)
        assert (steady[0].header.frame_id, steady[0].child_frame_id) == ("world", "base_link")

    def test_one_command_lasts_half_a_second_and_tf_shows_the_foot_rolled(self, walker):
        walker.command(1)
        pose = walker.rest()
        assert pose.position == pytest.approx((0.5, 0, 0), abs=0.01)
        with walker.run.ros.listen("/joint_states", JointState) as states:
            assert states.next().position[0] * 0.2 == pytest.approx(0.5, abs=0.01)
        with TfTree(walker.run.ros) as tree:
            assert tree.world_pose("base_link").position == pytest.approx(pose.position, abs=0.002)
            assert tree.world_pose("foot").position == pytest.approx((0.5, 0, 0.2), abs=0.01)

    def test_nan_neither_stops_it_nor_keeps_it_going(self, walker):
        walker.command(1)
        walker.watch(0.2)
        walker.drive(0.5, math.nan)
        walker.drive(0.5, 1, math.inf)
        assert walker.rest().position == pytest.approx((0.5, 0, 0), abs=0.01)
        assert walker.warnings("not_finite") > 0

    def test_an_absurd_speed_is_clamped(self, walker):
        speeds = [message.twist.twist.linear.x for message in walker.drive(1.5, -1e300)]
        assert min(speeds) == pytest.approx(-3, rel=0.05)
        assert walker.warnings("clamped") > 0

    def test_a_reset_in_full_walk_leaves_it_standing_at_the_start_ready_to_go(self, walker):
        walker.drive(1, 1, 1)
        walker.run.pause()
        walker.run.reset()
        walker.odometry.latest(lambda message: time_of(message) == 0)
        walker.run.pause(False)
        for message in walker.watch(0.6):
            assert pose_of(message).position == pytest.approx((0, 0, 0), abs=0.001)
        walker.command(1)
        assert walker.rest().position == pytest.approx((0.5, 0, 0), abs=0.01)

    def test_it_recovers_from_a_push_through_gazebos_wrench_topic(self, walker):
        wrench = 'entity: {name: "walker", type: MODEL}, wrench: {torque: {x: 20000}}'
        topic = ("-t", "/world/walker/wrench", "-m", "gz.msgs.EntityWrench", "-p", wrench)
        seen = walker.odometry.count

        def tilts_after_a_push():
            subprocess.run(["gz", "topic", *topic], env=walker.run.env, check=True)
            walker.watch(1)
            tilts = list(map(tilt_of, walker.odometry.messages[seen - walker.odometry.count :]))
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
        keys = subprocess.Popen(command, stdin=terminal, stdout=terminal, env=walker.run.env)
        try:
            wait_until(shows_help, "the keys' help")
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


def test_a_users_mesh_walks_in_a_users_world_up_to_a_wall(tmp_path):
    mesh, world = tmp_path / "my robot.stl", tmp_path / "my yard.sdf"
    trimesh.creation.box((500, 1200, 300)).export(mesh)
    world.write_text(USERS_WORLD)
    build = {"mesh": mesh, "scale": 0.001, "up_axis": "y", "mass": 20}
    with Run("walker", world=world, start="1 0", heading="90deg", paused=True, **build) as run:
        assert "1.2 m tall, 20 kg, foot radius 0.15 m" in run.ready_line
        walker = Walker(run)
        assert pose_of(walker.odometry.next()).position == pytest.approx((1, 0, 2))
        run.pause(False)
        wait_until(lambda: pose_of(walker.drive(0.2, 1)[-1]).position[1] > 2.3, "the wall")
        pressing = walker.drive(1, 1)
        assert pose_of(pressing[-1]).position == pytest.approx((1, 2.5 - 0.15, 2), abs=0.02)
        assert max(map(tilt_of, pressing)) < 2
