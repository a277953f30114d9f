import math

import numpy as np
import pytest

from simrig_marine.helm import Helm
from simrig_marine.thrusters import Allocator, Thruster

T200 = Thruster((0, 0, 0), (1, 0, 0), 51.5, -40.2, 0.0)
PAIR = [Thruster((-0.52, y, -0.117), (1, 0, 0), 40.22, -20.1, 0.2) for y in (0.301, -0.301)]
LINEAR, QUADRATIC = (0, -40, -30, -20, -20, -18), (-8.94, -90, -50, -40, -40, 0)
BOAT = Allocator(PAIR, LINEAR, QUADRATIC)


@pytest.mark.parametrize(
    ("command", "thrust"),
    [(0.5, 25.75), (-0.5, -20.1), (1.7, 51.5), (-math.inf, -40.2), (math.nan, 0)],
)
def test_a_command_is_scaled_onto_the_limit_on_its_side(command, thrust):
    assert T200.scale(command) == pytest.approx(thrust)


def test_a_thrust_below_the_deadband_is_none():
    assert [PAIR[0].scale(c) for c in (0.004, -0.009, 0.005)] == pytest.approx([0, 0, 0.2011])


def test_a_boat_is_steered_in_surge_and_yaw_only():
    assert BOAT.axes == ["surge", "yaw"]
    turn = 18 * 0.2 / 0.602
    assert BOAT.thrusts((2, 9, math.nan, 0, 0, 0.2)) == pytest.approx([17.88 - turn, 17.88 + turn])


def test_a_twist_out_of_reach_keeps_its_turning_radius():
    port, starboard = BOAT.thrusts((6, 0, 0, 0, 0, 1.2))
    speed, rate = math.sqrt((port + starboard) / 8.94), (starboard - port) * 0.301 / 18
    assert (starboard, speed / rate) == pytest.approx((40.22, 5), rel=1e-6)
    assert BOAT.thrusts((math.inf, 0, 0, 0, 0, 0)) == pytest.approx([40.22] * 2, rel=1e-6)


def test_one_thruster_gives_speed_and_none_gives_nothing():
    assert Allocator(PAIR[:1], LINEAR, QUADRATIC).thrusts((1, 0, 0, 0, 0, 1)) == pytest.approx(
        [8.94]
    )
    assert Allocator([], LINEAR, QUADRATIC).thrusts((1, 0, 0, 0, 0, 1)) == []


def test_any_eight_thrusters_balance_the_drag_on_every_axis():
    dice = np.random.default_rng(1)
    for _ in range(30):
        places, directions = dice.normal(size=(2, 8, 3))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        thrusters = [Thruster(*pair, 1e4, -1e4, 0) for pair in zip(places, directions, strict=True)]
        twist = dice.uniform(-1, 1, 6)
        forces = directions * np.c_[Allocator(thrusters, LINEAR, QUADRATIC).thrusts(twist)]
        wrench = np.r_[forces.sum(axis=0), np.cross(places, forces).sum(axis=0)]
        assert wrench == pytest.approx(-(LINEAR + QUADRATIC * np.abs(twist)) * twist, abs=1e-5)


def test_commands_lapse_one_by_one_and_only_with_a_timeout():
    helm = Helm(0)
    helm.command("port", 5)
    assert helm.advance(100) == []
    helm.timeout = 1
    helm.command("stbd", 5)
    assert helm.advance(100.5) == ["port"]
    helm.command("port", 0)
    assert helm.advance(0.1) == []  # A reset.
    assert helm.advance(1.2) == ["stbd"]


def test_a_force_out_of_reach_leaves_the_steering_whole():
    allocator = Allocator(PAIR, [0] * 6, [0] * 6)
    port, starboard = allocator.thrusts_for((500, 0, 0, 0, 0, 6.02))
    assert (port, starboard) == pytest.approx((20.22, 40.22))
    assert allocator.strongest("surge") == pytest.approx(80.44)
