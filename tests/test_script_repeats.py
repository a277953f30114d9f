"""The same calls give the same result: in two launches, after a reset, and under load."""

import contextlib
import sys

import numpy as np
import pytest
from rosgraph_msgs.msg import Clock

from simrig_core.waiting import wait_until
from simrig_ros.client import Client
from simrig_tests.run import Program

FLEET = """version: 2
world: water
robots:
  - {name: gull, kind: boat, wind: [6, 3], command_timeout: 0.7}
  - {name: diver, kind: boat, config: bluerov2, pose: [0, 9, -1.5]}
  - {name: dancer, kind: robot, model: pabi, dance: default, pose: [0, -9, 40]}
"""


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    (file := tmp_path_factory.mktemp("fleet") / "fleet.yaml").write_text(FLEET)
    return file


@pytest.fixture(scope="module")
def sim(start_shared_sim, fleet):
    return start_shared_sim(fleet, camera=False, rosbridge=False)


def episode(sim, between=lambda: None):
    """Return every number of a run with no contact, at each of its calls."""
    gull, diver, dancer = map(sim.robot, sim.robots)
    calls = (
        lambda: (gull.drive(2, 0.3), diver.drive(0.3, sideways=0.2, up=0.1)),
        lambda: sim.spawn("stone", sphere=0.1, pose=(5, 5, 30)),
        lambda: (dancer.hold(False), dancer.push("hip", (20, 5, 0), 0.1, point=(0, 0.1, 0))),
        lambda: gull.command({"motor_port": -1}),
        lambda: sim.set_pose("stone", (6, 6, 30), linear=(1, 2, 3), angular=(3, 2, 1)),
        lambda: diver.push("base_link", (0, 30, 0), 0.2),
    )
    numbers = []
    for call in calls:
        call()
        for steps in (1, 149):
            between()
            sim.step(steps)
            for model in sim.models:
                numbers += [*np.hstack(sim.pose(model)), *np.hstack(sim.velocity(model))]
            numbers += [joint.position for joint in dancer.joints.values()]
    return np.array(numbers)


@pytest.fixture(scope="module")
def first(sim):
    return episode(sim)


def test_an_episode_after_a_reset_is_the_first_again(sim, first):
    for _ in range(2):
        sim.reset()
        assert episode(sim) == pytest.approx(first, abs=1e-9, rel=0)


def test_another_launch_agrees_though_it_is_loaded_watched_and_kept_waiting(
    start_sim, fleet, first
):
    with contextlib.ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(Program(sys.executable, "-c", "while True: pass"))
        other = start_sim(fleet, camera=False)
        clock = stack.enter_context(Client(other.domain_id)).listen("/clock", Clock)

        def dawdle():
            goal = clock.count + 8
            wait_until(lambda: clock.count > goal, "the clock's repeats")

        assert episode(other, dawdle) == pytest.approx(first, abs=1e-9, rel=0)


def test_thrust_acts_in_the_first_step_and_lapses_on_time(sim, first):
    sim.reset()
    gull = sim.robot("gull")
    gull.command({"motor_port": 1, "motor_stbd": 1})
    sim.step()
    spin = gull.joints["motor_port_joint"].velocity
    assert abs(spin) > 100
    sim.step(seconds=0.7 - sim.step_size)
    assert gull.joints["motor_port_joint"].velocity == pytest.approx(spin)
    sim.step()
    assert gull.joints["motor_port_joint"].velocity == pytest.approx(0, abs=1e-6)
