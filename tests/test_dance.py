"""PaBi's default dance, as Gazebo's clock drives it and the joints follow."""

import math
from functools import partial

import numpy as np
import pytest
from roboy_communication_middleware.msg import JointCommand
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from simrig_bringup.installed import shipped
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.conversions import to_stamp
from simrig_tests.nodes import node_program, private_graph
from simrig_tests.run import Run

COMMANDS = "/roboy/middleware/JointCommand"
JOINTS = ["Groin_left", "Groin_right", "Knee_left", "Knee_right"]


@pytest.fixture(scope="module")
def run():
    with Run("pabi") as started:
        yield started


def degrees_at(elapsed):
    ticks = math.floor(elapsed * 100 + 1e-6) % 180
    return -min(ticks, 180 - ticks)


def degrees_of(command):
    return round(math.degrees(command.angle[0]), 3)


def wait_wall_clock(run):
    """Let 50 readings of the clock go by, which they do in a pause too."""
    with run.ros.listen("/clock", Clock) as clock:
        wait_until(lambda: clock.count > 50, "the clock's readings")


def switch(run, service, running):
    assert run.ros.call(service, Trigger).success
    with run.ros.listen("/dance/running", Bool, qos.LATCHED) as state:
        assert state.latest().data is running


def test_all_four_joints_go_down_to_minus_90_degrees_and_back(run):
    with (
        run.ros.listen(COMMANDS, JointCommand, keep=1000) as commands,
        run.ros.listen("/joint_states", JointState, keep=1000) as states,
    ):
        # DDS may find the clock's process a second before theirs, and a round takes 1.8 s.
        commands.next()
        states.next()
        run.wait_sim(2)
    assert all(c.link_name == JOINTS and len(set(c.angle)) == 1 for c in commands.messages)
    sent = np.array(list(map(degrees_of, commands.messages)))
    assert set(sent) <= set(range(-90, 1))
    assert np.median(abs(np.diff(sent))) == 1
    reached = np.degrees([state.position for state in states.messages])
    assert reached.min(axis=0) == pytest.approx([-90] * 4, abs=5)
    assert reached.max(axis=0) == pytest.approx([0] * 4, abs=5)


def test_the_pose_depends_on_simulated_time_alone(run):
    run.pause()
    started_at = math.floor(run.sim_time() * 100 + 1e-6) / 100
    with run.ros.listen(COMMANDS, JointCommand) as commands:
        wait_wall_clock(run)
        switch(run, "/dance/start", running=True)
        commands.latest(lambda command: degrees_of(command) == 0)
        for steps in (10, 10, 430, 2550):
            run.step(steps)
            expected = degrees_at(run.sim_time() - started_at)
            commands.latest(lambda command, at=expected: degrees_of(command) == at, timeout=10)
        assert expected == -60
        sent = commands.count
        wait_wall_clock(run)
        assert commands.count == sent
    run.pause(False)


def test_the_dance_starts_again_with_the_world(run):
    run.reset()
    run.wait_sim(0.3)
    with run.ros.listen(COMMANDS, JointCommand) as commands:
        commands.next()
        run.step(1)
        expected = degrees_at(run.sim_time())
        commands.latest(lambda command: degrees_of(command) == expected, timeout=10)
    run.pause(False)


def test_a_stopped_dance_leaves_the_joints_to_others(run):
    switch(run, "/dance/stop", running=False)
    run.wait_sim(0.1)
    run.ros.publish(COMMANDS, JointCommand(link_name=JOINTS, angle=[-0.5] * 4))
    with run.ros.listen("/joint_states", JointState) as states:
        states.latest(lambda state: list(state.position) == pytest.approx([-0.5] * 4))
        run.wait_sim(0.3)
        assert list(states.next().position) == pytest.approx([-0.5] * 4)
        switch(run, "/dance/start", running=True)
        states.latest(lambda state: state.position[0] < -1)


def test_a_node_that_is_started_alone_plays_by_the_clock():
    file = shipped("config/dances/default.yaml")
    with private_graph() as (ros, env), node_program("simrig_dance", "dance", env, file=file):
        commands = ros.listen(COMMANDS, JointCommand)

        def shows(seconds, degrees):
            ros.publish("/clock", Clock(clock=to_stamp(seconds)))
            return commands.count and degrees_of(commands.latest()) == degrees

        for elapsed in (0, 0.3, 1.2):
            wait_until(partial(shows, 5 + elapsed, degrees_at(elapsed)), "the pose of that time")
        assert ros.call("/dance/stop", Trigger).success
        ros.listen("/dance/running", Bool, qos.LATCHED).latest(lambda message: not message.data)
