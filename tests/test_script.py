"""`import simrig`: steps, commands and readings, beside ROS."""

import math
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from simrig_msgs.srv import Step
from simulation_interfaces.srv import GetEntities
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger
from visualization_msgs.msg import MarkerArray

from simrig import InputError, SimrigError
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.conversions import to_seconds
from simrig_tests.tf import TfTree
from simrig_tests.yard import write_yard

G, STEP = 9.8, 0.001


def fallen(steps):
    """Return the metres that semi-implicit Euler steps drop a body from rest."""
    return G * STEP**2 * steps * (steps + 1) / 2


@pytest.fixture(scope="module")
def yard(start_shared_sim, tmp_path_factory):
    return start_shared_sim(write_yard(tmp_path_factory.mktemp("my yard")))


@pytest.fixture
def sim(yard):
    yard.reset()
    return yard


@pytest.fixture
def ros(yard):
    with Client(yard.domain_id) as client:
        yield client


@pytest.fixture
def arm(sim):
    sim.robot("arm").dance(False)
    return sim.robot("arm")


def test_what_is_read_is_of_the_last_step(sim):
    assert (sim.time, sim.robots) == (0, ["cart", "arm", "visitor"])
    taken = 0
    for steps in (1, 0, 1, 7, 300):
        sim.step(steps)
        taken += steps
        assert sim.time == pytest.approx(taken * STEP, abs=1e-12)
        assert sim.pose("ball").position == pytest.approx((-5, 0, 50 - fallen(taken)), abs=1e-9)
        assert sim.velocity("ball").linear == pytest.approx((0, 0, -G * STEP * taken), abs=1e-9)
    sim.step(seconds=0.1904)
    sim.step()
    assert sim.time == pytest.approx(0.5, abs=1e-12)


def test_a_command_acts_in_the_first_step_and_not_before(sim, arm):
    before = 0
    for angle in np.linspace(-1.5, 1.5, 200):
        arm.command({"shoulder": angle})
        assert arm.joints["shoulder"].position == pytest.approx(before, abs=1e-9)
        sim.step()
        assert arm.joints["shoulder"].position == pytest.approx(before := angle, abs=1e-9)
        tip = arm.link_pose("tip")
        expected = (0.5 * math.cos(angle), 5 + 0.5 * math.sin(angle), 10)
        assert tip.position == pytest.approx(expected, abs=1e-9)
        assert tip.rpy == pytest.approx((0, 0, angle), abs=1e-9)


@pytest.mark.parametrize("passive", [None, "spare"], ids=["held", "welded"])
def test_a_link_moves_to_where_the_last_episode_left_it(start_sim, tmp_path, passive):
    joints = "".join(
        f'<link name="{name}_link"/><joint name="{name}" type="continuous"><parent link="base"/>'
        f'<child link="{name}_link"/><axis xyz="0 0 1"/></joint>'
        for name in ("turn", "spare")
    )
    (file := tmp_path / "post.urdf").write_text(
        '<robot name="post"><link name="world"/><link name="base"/><joint name="weld" type="fixed">'
        f'<parent link="world"/><child link="base"/></joint>{joints}</robot>'
    )
    sim = start_sim(file, passive_joints=passive, rosbridge=False)
    for _ in range(3):
        sim.robot().command({"turn": 1.5})
        sim.step(10)
        assert sim.robot().link_pose("turn_link").rpy == pytest.approx((0, 0, 1.5), abs=1e-9)
        sim.reset()


def test_a_dance_is_at_the_pose_of_each_step(sim):
    arm = sim.robot("arm")
    for steps in (10, 9, 1, 430, 800):
        sim.step(steps)
        tick = math.floor(sim.time * 100 + 1e-6) / 100
        assert arm.joints["shoulder"].position == pytest.approx(1 - abs(1 - tick), abs=1e-9)
    arm.dance(False)
    sim.step(100)
    assert arm.joints["shoulder"].position == pytest.approx(0.75, abs=1e-9)
    arm.dance()
    sim.step(200)
    assert arm.joints["shoulder"].position == pytest.approx(0.2, abs=1e-9)


def test_a_robot_that_is_let_go_falls_and_takes_a_pushs_impulse(sim, arm):
    with pytest.raises(InputError, match="a held robot cannot be pushed"):
        arm.push("base", (1, 0, 0), 0.1)
    arm.hold(False)
    arm.push("base", (6, 0, 0), seconds=0.1005)
    sim.step(200)
    assert arm.velocity.linear == pytest.approx((6 * 0.1005 / 2, 0, -G * 0.2), abs=2e-3)
    arm.hold()
    height = arm.pose.position[2]
    sim.step(100)
    assert arm.pose.position[2] == pytest.approx(height, abs=1e-6)


def test_a_drive_lasts_until_the_next_command_or_a_reset(sim):
    cart, visitor = sim.robot("cart"), sim.robot("visitor")
    cart.drive(0.5, 0.25)
    visitor.drive(1.0)
    sim.step(seconds=2)
    assert cart.joints["left"].velocity == pytest.approx((0.5 - 0.25 * 0.2) / 0.1, rel=1e-3)
    assert cart.pose.rpy[2] == pytest.approx(0.5, rel=0.1)
    assert visitor.velocity.linear == pytest.approx((1, 0, 0), abs=0.02)
    sim.reset()
    sim.step(seconds=0.5)
    for robot, start in ((cart, (0, 0)), (visitor, (0, -5))):
        assert robot.pose.position[:2] == pytest.approx(start, abs=1e-3)


def test_a_push_turns_a_walker(sim):
    visitor = sim.robot("visitor")
    visitor.push("base_link", (0, 500, 0), 0.05, point=(1, 0, 0))
    sim.step(20)
    assert visitor.velocity.angular[2] > 0.01


def test_objects_are_spawned_placed_and_deleted_until_a_reset(sim, tmp_path):
    (crate := tmp_path / "a crate.urdf").write_text(
        '<robot name="c"><link name="l"><collision><geometry><box size="1 1 1"/></geometry>'
        "</collision></link></robot>"
    )
    own = sim.models
    sim.step(100)
    sim.spawn("cube", box=(0.1, 0.1, 0.1), mass=0.2, colour="red", pose=np.array([3, 0, 2]))
    sim.spawn("crate", crate, pose=(8, 8), static=True)
    sim.delete("ball")
    assert set(sim.models) ^ set(own) == {"cube", "crate", "ball"}
    assert sim.pose("crate").position == pytest.approx((8, 8, 0.5))
    sim.step(100)
    assert sim.pose("cube").position == pytest.approx((3, 0, 2 - fallen(100)), abs=1e-9)
    sim.set_pose("cube", (0, 3, 4), (0, 0, 1, 0), linear=(2, 0, 0))
    sim.step(100)
    assert sim.pose("cube").position == pytest.approx((0.2, 3, 4 - fallen(100)), abs=1e-9)
    assert abs(sim.pose("cube").rpy[2]) == pytest.approx(math.pi)
    assert sim.time == pytest.approx(0.3)
    sim.reset()
    assert sim.models == own
    sim.step(10)
    assert sim.pose("ball").position[2] == pytest.approx(50 - fallen(10), abs=1e-9)


def test_a_robot_can_be_thrown_as_soon_as_it_is_let_go(sim, arm):
    arm.hold(False)
    sim.set_pose("arm", (0, 0, 20), linear=(1, 0, 0))
    sim.step(100)
    assert arm.pose.position == pytest.approx((0.1, 0, 20 - fallen(100)), abs=1e-6)


def test_run_until_stops_at_the_first_step_that_fits(sim):
    assert sim.run_until(lambda: sim.pose("ball").position[2] < 49.9 and "low", 5) == "low"
    assert fallen(round(sim.time / STEP) - 1) < 0.1 < fallen(round(sim.time / STEP))
    before = sim.time
    with pytest.raises(SimrigError, match=r"did not hold within 0\.25 simulated s"):
        sim.run_until(lambda: False, 0.25, every=0.1)
    assert sim.time - before == pytest.approx(0.25)


def test_it_runs_free_until_the_next_step(sim, arm):
    sim.run()
    arm.command({"shoulder": 1})
    wait_until(lambda: sim.time > 0.1 and arm.joints["shoulder"].position > 0.99, "the command")
    sim.step(0)
    now = sim.time
    sim.step(5)
    assert sim.time - now == pytest.approx(0.005)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda sim: sim.robot(), "say which robot; this run has: cart, arm, visitor"),
        (lambda sim: sim.robot("kart"), "did you mean 'cart'"),
        (lambda sim: sim.step(0.5), "or give seconds="),
        (lambda sim: sim.step(-1), "0 or more"),
        (lambda sim: sim.step(seconds=-1), "a step of 0.001 or more"),
        (lambda sim: sim.step(seconds=math.inf), "finite"),
        (lambda sim: sim.pose("bal"), "did you mean 'ball'"),
        (lambda sim: sim.set_pose("ball", (1, 2)), "3 numbers"),
        (lambda sim: sim.set_pose("ball", (0, 0, 1), (0, 0, 0, 2)), "length 1"),
        (lambda sim: sim.spawn("ball", sphere=1), "'ball'"),
        (lambda sim: sim.spawn("x", box=(1, 1), color="red"), "(?s)colour.*3 numbers"),
        (lambda sim: sim.delete("nothing"), "unknown model 'nothing'"),
        (lambda sim: sim.robot("arm").command({"shoulder": 1, "knee": 1}), "unknown joint 'knee'"),
        (lambda sim: sim.robot("arm").command({"shoulder": math.nan}), "finite"),
        (lambda sim: sim.robot("arm").command([1]), "a dict"),
        (lambda sim: sim.robot("arm").link_pose("top"), "did you mean 'tip'"),
        (lambda sim: sim.robot("arm").drive(1), "arm has no drive"),
        (lambda sim: sim.robot("cart").command({"left": 1}), "passive"),
        (lambda sim: sim.robot("cart").drive(sideways=1), "no sideways; it has: forward, turn"),
        (lambda sim: sim.robot("cart").dance(), "no dance"),
        (lambda sim: sim.robot("visitor").hold(), "cannot be held"),
        (lambda sim: sim.robot("visitor").push("base_link", (1e9, 0, 0), 1), "break the physics"),
    ],
)
def test_bad_input_names_its_cause_and_costs_no_step(yard, call, words):
    yard.step()
    before = yard.time
    with pytest.raises(InputError, match=words):
        call(yard)
    yard.step()
    assert yard.time - before == pytest.approx(STEP)


def test_a_position_past_a_limit_is_clamped_with_a_warning_at_the_call(sim, arm):
    with pytest.warns(UserWarning, match="shoulder cannot reach 3") as caught:
        arm.command({"shoulder": 3})
    assert caught[0].filename == __file__
    sim.step()
    assert arm.joints["shoulder"].position == pytest.approx(2)


def test_late_listeners_see_the_last_step_of_a_world_that_stands_still(sim, ros):
    sim.step(333)
    with (
        ros.listen("/clock", Clock) as clock,
        ros.listen("/arm/joint_states", JointState) as states,
    ):
        assert to_seconds(clock.next().clock) == pytest.approx(0.333)
        assert to_seconds(states.next().header.stamp) == pytest.approx(0.333)
        assert list(states.next().position) == pytest.approx([0.33])
    ros.listen("/sim/paused", Bool, qos.LATCHED).latest(lambda message: message.data)
    markers = ros.listen("/scene", MarkerArray, qos.LATCHED).latest().markers
    (frame,) = {each.header.frame_id for each in markers if "ball" in each.header.frame_id}
    with TfTree(ros) as tf:
        assert tf.world_pose(frame).position == pytest.approx(sim.pose("ball").position)
    assert sim.time == pytest.approx(0.333)


def test_the_clock_never_goes_back_between_steps(sim, ros):
    sim.step()
    with ros.listen("/clock", Clock, keep=10_000) as clock:
        for steps in (1, 200, 3, 50) * 5:
            sim.step(steps)
            clock.latest(lambda message: abs(to_seconds(message.clock) - sim.time) < 1e-9)
    assert min(np.diff([to_seconds(message.clock) for message in clock.messages])) >= 0


def test_ros_commands_and_services_work_between_steps(sim, arm, ros):
    sim.step(5)
    ros.publish("/arm/joint_commands", JointState(name=["shoulder"], position=[0.7]))
    sim.run_until(lambda: abs(arm.joints["shoulder"].position - 0.7) < 1e-9, 60)
    before = sim.time
    assert "ball" in ros.call("/sim/get_entities", GetEntities).entities
    sim.step(2)
    assert ros.call("/sim/step", Step, steps=10).success
    sim.step(3)
    assert sim.time - before == pytest.approx(0.015)
    assert ros.call("/sim/reset", Trigger).success
    sim.step(4)
    assert sim.time == pytest.approx(0.004)


def test_a_pause_from_ros_ends_a_long_step(sim, ros):
    with ThreadPoolExecutor() as pool, ros.listen("/sim/paused", Bool, qos.LATCHED) as paused:
        paused.latest(lambda message: message.data)
        stepping = pool.submit(sim.step, 10**9)
        paused.latest(lambda message: not message.data)
        assert ros.call("/sim/pause", SetBool, data=True).success
        with pytest.raises(SimrigError, match="ended by a pause, after") as error:
            stepping.result(30)
    assert sim.time == pytest.approx(int(str(error.value).split()[-3]) * STEP)


def test_ctrl_c_ends_a_long_step_and_not_the_run(sim):
    sim.step()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with ThreadPoolExecutor() as pool, Client(sim.domain_id) as ros:
            clock = ros.listen("/clock", Clock)
            moving = pool.submit(clock.latest, lambda message: to_seconds(message.clock) > 0.1)
            main = threading.get_ident()
            moving.add_done_callback(lambda _: signal.pthread_kill(main, signal.SIGINT))
            with pytest.raises(KeyboardInterrupt):
                sim.step(10**9)
    finally:
        signal.signal(signal.SIGINT, handler)
    before = sim.time
    sim.step(3)
    assert sim.time - before == pytest.approx(0.003)


def test_gazebo_reported_no_error(yard):
    assert not [line for line in yard.log.splitlines() if "[Err]" in line or "Traceback" in line]
