"""A chassis' sums, against the motion of a rigid body."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from simrig_wheels.chassis import Chassis, Limit, Pivot, Wheel, advance

AXLE = [Wheel("left", 0.1, 0.2), Wheel("right", 0.12, -0.2)]
PIVOTS = [Pivot("left", 0.5, 0.15, limit=0.6), Pivot("right", 0.5, -0.15, limit=0.6)]
FRONT = [Wheel("left", 0.1, 0.15, pivot=0), Wheel("right", 0.1, -0.15, pivot=1)]
STEERED = {
    "car": Chassis(AXLE, PIVOTS),
    "all_wheels": Chassis(AXLE + FRONT, PIVOTS),
    "forklift": Chassis(AXLE, [pivot._replace(x=-0.5) for pivot in PIVOTS]),
    "tricycle": Chassis([Wheel("front", 0.1, 0, pivot=0)], [Pivot("front", 0.5, 0)]),
}


def velocity_at(x, y, twist):
    return (np.array([*twist[:2], 0]) + np.cross([0, 0, twist[2]], [x, y, 0]))[:2]


@pytest.mark.parametrize("twist", [(0.5, 0, 0.3), (-0.4, 0, 0.2), (1, 0, -0.6), (1, 0, 0)])
@pytest.mark.parametrize("name", STEERED)
def test_no_wheel_of_a_steered_base_slips(name, twist):
    chassis = STEERED[name]
    angles = chassis.steering(twist)
    rates = chassis.wheel_rates(twist, angles)
    for wheel, rate in zip(chassis.wheels, rates, strict=True):
        is_fixed = wheel.pivot is None
        x, angle = (0, 0) if is_fixed else (chassis.pivots[wheel.pivot].x, angles[wheel.pivot])
        rolls = rate * wheel.radius * np.array([math.cos(angle), math.sin(angle)])
        assert rolls == pytest.approx(velocity_at(x, wheel.y, twist))
    assert chassis.twist(rates, angles) == pytest.approx(twist)


def test_a_turn_that_is_too_sharp_puts_the_inner_wheel_at_its_limit():
    assert STEERED["car"].steering((0.1, 0, 5))[0] == pytest.approx(0.6)
    assert STEERED["car"].steering((0.1, 0, -5))[1] == pytest.approx(-0.6)
    assert STEERED["car"].steering((0, 0, 1)) is None


def test_a_mecanum_wheel_slips_only_across_its_rollers():
    corners = [(x, y, -int(np.sign(x * y))) for x in (0.25, -0.25) for y in (0.2, -0.2)]
    chassis = Chassis([Wheel("w", 0.1, math.copysign(0.45, y), r) for _, y, r in corners])
    rates = chassis.wheel_rates(twist := (0.3, -0.2, 0.7), [])
    for (x, y, roller), rate in zip(corners, rates, strict=True):
        slip = velocity_at(x, y, twist) - (0.1 * rate, 0)
        assert slip @ (1, roller) == pytest.approx(0)
    assert chassis.twist(rates, []) == pytest.approx(twist)


@pytest.mark.parametrize("turn", [0, 1e-9, -2.5])
def test_an_arc_is_the_integral_of_its_twist(turn):
    def rate(_, pose):
        world = complex(0.7, -0.2) * np.exp(1j * pose[2])
        return world.real, world.imag, turn

    end = solve_ivp(rate, (0, 1), (1, 2, 0.4), rtol=1e-11, atol=1e-11).y[:, -1]
    assert advance((1, 2, 0.4), (0.7, -0.2, turn)) == pytest.approx(end, abs=1e-8)


@pytest.mark.parametrize(
    ("speed", "wanted", "then"),
    [(0, 9, 0.1), (0.95, 9, 1), (1, 0, 0.8), (0, -9, -0.3), (-0.5, 0, -0.1), (-0.4, -9, -0.5)],
)
def test_each_direction_has_its_own_limits(speed, wanted, then):
    assert Limit(-0.5, 1, (-2, 1), (-3, 4)).approach(speed, wanted, 0.1) == pytest.approx(then)
