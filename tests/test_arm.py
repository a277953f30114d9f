"""The shipped arm: it grasps by friction alone."""

import contextlib
import runpy
import sys

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import simrig
from simrig_bringup.installed import checkout

EXAMPLE = checkout() / "examples/pick_and_place.py"
DOWN = (1, 0, 0, 0)
GRIP = 2 * 20.0
"""Newtons of friction: two fingers, with a coefficient of 1."""


@pytest.fixture(scope="module")
def shared(start_shared_sim):
    return start_shared_sim("arm", rosbridge=False, camera=False)


@pytest.fixture
def sim(shared):
    shared.reset()
    return shared


def move(sim, position, gripper, rotation=DOWN):
    arm = sim.robot()
    assert arm.reach("hand", position, rotation)
    arm.command({"gripper": gripper})
    sim.run_until(lambda: not arm.is_moving, timeout=5, every=0.01)


def in_hand(sim, model):
    hand = sim.robot().link_pose("hand")
    return Rotation.from_quat(hand.rotation).inv().apply(sim.pose(model).position - hand.position)


def grasp(sim, mass):
    sim.spawn("load", box=(0.04, 0.04, 0.04), mass=mass, pose=(0.3, 0.1, 0.77))
    for height, gripper in ((0.85, 0.04), (0.77, 0.04), (0.77, 0.0), (0.82, 0.0)):
        move(sim, (0.3, 0.1, height), gripper)


def test_the_example_is_short_and_is_in_the_manual():
    code = EXAMPLE.read_text()
    assert len(code.splitlines()) < 25
    assert code.partition("\n\n")[2] in (checkout() / "docs/motors.md").read_text()


@pytest.mark.parametrize("seed", range(20))
def test_the_example_sets_a_cube_down_within_a_millimetre(sim, monkeypatch, seed):
    # It is given the run that is there already, which spares twenty starts.
    monkeypatch.setattr(simrig, "start", lambda *_, **__: contextlib.nullcontext(sim))
    monkeypatch.setattr(sys, "argv", [EXAMPLE.name, str(seed)])
    names = runpy.run_path(str(EXAMPLE))
    cube = sim.pose("red_cube")
    assert np.linalg.norm(cube.position - (names["x"], names["y"] + 0.2, 0.77)) < 1e-3
    assert cube.rpy == pytest.approx((0, 0, 0), abs=0.01)


@pytest.mark.parametrize("mass", [0.03, 1.0])
def test_a_cube_that_friction_can_bear_stays_in_the_hand_through_a_tour(sim, mass):
    grasp(sim, mass)
    start = in_hand(sim, "load")
    for x, y, z, tilt in ((0.2, -0.3, 1.1, 0), (0.4, 0.2, 1.0, -0.8), (0.3, -0.2, 0.9, 0.3)):
        move(sim, (x, y, z), 0.0, Rotation.from_euler("xy", (np.pi, tilt)).as_quat())
    assert np.linalg.norm(in_hand(sim, "load") - start) < 2e-3
    sim.step(seconds=0.5)
    before = in_hand(sim, "load")
    sim.step(seconds=2)
    assert np.linalg.norm(in_hand(sim, "load") - before) < 2e-5
    assert sim.robot().joints["gripper"].effort == pytest.approx(-20, rel=0.01)


def test_a_cube_too_heavy_for_the_grip_slips(sim):
    grasp(sim, 1.2 * GRIP / 9.8)
    sim.step(seconds=0.3)
    assert sim.robot().link_pose("hand").position[2] == pytest.approx(0.82, abs=1e-3)
    assert sim.pose("load").position[2] == pytest.approx(0.77, abs=1e-3)
