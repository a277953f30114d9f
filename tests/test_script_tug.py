"""Tugs in lockstep: the same drive on any machine, and who commands them."""

import contextlib
import math
import sys

import numpy as np
import pytest
from geometry_msgs.msg import Twist, Vector3
from sensor_msgs.msg import JointState

from simrig_core.waiting import wait_until
from simrig_ros.client import Client
from simrig_ros.conversions import to_seconds
from simrig_tests.run import Program
from simrig_tests.tf import TfTree

YARD = """version: 2
robots:
  - {name: train, kind: tug, route: bend.csv, speed: 1}
  - {name: spare, kind: tug, footprint: tug, pose: [0, -5]}
objects:
  - {name: crate, box: [0.2, 0.2, 0.2], mass: 1, pose: [1.6, 1.0, 0.1]}
"""
ARC = [(2 * math.sin(n / 8), 2 - 2 * math.cos(n / 8)) for n in range(14)]
BEND = "x,y\n-0.5,0\n" + "".join(f"{x},{y}\n" for x, y in ARC)
TAKEN_OVER = "a command has taken over from the route"


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    (folder / "bend.csv").write_text(BEND)
    (folder / "yard.yaml").write_text(YARD)
    return folder / "yard.yaml"


@pytest.fixture(scope="module")
def first_drive(yard, start_shared_sim):
    """A drive of a run that has never been reset. The run is closed, to leave the cores alone."""
    with start_shared_sim(yard, rosbridge=False) as sim:
        return drive(sim)


@pytest.fixture(scope="module")
def shared(yard, first_drive, start_shared_sim):
    """Another launch, and its first drive, on a busy machine."""
    sim = start_shared_sim(yard, rosbridge=False)
    with busy_machine():
        return sim, drive(sim)


@pytest.fixture
def sim(shared):
    shared[0].reset()
    return shared[0]


@contextlib.contextmanager
def busy_machine():
    hog = (sys.executable, "-c", "import signal; signal.signal(2, signal.SIG_DFL)\nwhile 1: pass")
    with Program(*hog), Program(*hog):
        yield


def drive(sim):
    """Return the train's and the crate's state at every tenth step, until after the stop."""
    train, rows = sim.robot("train"), []
    while sim.time < 3:
        sim.step(10)
        pose, hitch = train.pose, train.joints["hitch"].position
        rows.append([*sim.pose("crate").position, *pose.position, *pose.rotation, hitch])
    return np.array(rows)


def speed(robot):
    return np.linalg.norm(robot.velocity.linear)


def test_the_train_stops_at_a_loose_crate_that_it_could_push_on(first_drive):
    crate, train = first_drive[:, :2], first_drive[:, 3:5]
    assert 0.001 < math.dist(crate[0], crate[-1]) < 0.3
    assert math.dist(train[0], train[-1]) > 1
    assert math.dist(train[-10], train[-1]) < 1e-4


def test_a_launch_on_a_busy_machine_drives_the_same(first_drive, shared):
    # A stop that came one step later would leave the train a millimetre further on.
    assert shared[1] == pytest.approx(first_drive, abs=1e-9)


def test_an_episode_after_a_reset_drives_the_same(first_drive, sim):
    assert drive(sim) == pytest.approx(first_drive, abs=1e-9)


def test_models_that_go_in_a_pause_leave_gazebo_alive_and_the_train_feeling(first_drive, sim):
    for is_deleted in (True, False):  # The reset removes the one that is left.
        sim.spawn("ball", sphere=0.1, mass=1, pose=[0, 5, 0.1])
        sim.step(20)
        if is_deleted:
            sim.delete("ball")
    sim.reset()
    sim.step(seconds=0.5)
    sim.spawn("ball", sphere=0.1, mass=1, pose=[0, 5, 0.1])
    sim.step(20)
    sim.delete("ball")
    assert drive(sim)[-1] == pytest.approx(first_drive[-1], abs=1e-6)


def test_a_scripts_command_takes_over_and_lasts_until_a_reset(sim):
    train, spare = sim.robot("train"), sim.robot("spare")
    told = sim.log.count(TAKEN_OVER)
    spare.drive(0.5, -0.25)
    sim.step(seconds=0.6)
    assert speed(train) == pytest.approx(1, rel=0.02)
    train.drive(0, 0)
    sim.step(seconds=1)
    assert speed(train) < 1e-4
    assert (speed(spare), spare.velocity.angular[2]) == pytest.approx((0.5, -0.25), rel=0.02)
    wait_until(lambda: sim.log.count(TAKEN_OVER) == told + 1, "the driver to tell of it")

    train.drive(-1, 0)  # It has not acted yet, and must not.
    sim.reset()
    sim.step(seconds=0.6)
    assert train.velocity.linear[0] > 0.9
    assert speed(spare) < 1e-4


def test_a_command_on_the_topic_must_move_to_take_over_and_then_lapses(sim):
    train = sim.robot("train")
    with Client(sim.domain_id) as ros:

        def send(forward):
            ros.publish("/train/cmd_vel", Twist(linear=Vector3(x=forward)))

        def has_passed_on_a_stop():
            send(0.0)
            send(math.nan)
            return "a command is not finite" in sim.log

        def obeys():
            send(-0.3)
            sim.step(2)
            return train.velocity.linear[0] < -0.01

        wait_until(has_passed_on_a_stop, "the driver to get a stop, and the command after it")
        sim.step(seconds=0.6)
        assert speed(train) == pytest.approx(1, rel=0.02)
        wait_until(obeys, "the train to obey")
    sim.step(seconds=0.45)
    assert speed(train) == pytest.approx(0.3, rel=0.02)
    sim.step(seconds=0.4)
    assert speed(train) < 1e-4


def test_a_late_listener_gets_the_last_step_of_a_world_that_is_held(sim):
    train = sim.robot("train")
    sim.step(seconds=1.507)
    with Client(sim.domain_id) as ros, TfTree(ros) as tf:
        states = ros.listen("/train/joint_states", JointState)
        state = states.latest(lambda m: to_seconds(m.header.stamp) == pytest.approx(sim.time))
        assert dict(zip(state.name, state.position, strict=True)) == {
            name: joint.position for name, joint in train.joints.items()
        }
        cart = train.link_pose("cart").position
        assert abs(train.joints["hitch"].position) > 0.05
        wait_until(lambda: math.dist(tf.world_pose("train/cart").position, cart) < 1e-5, "TF")
