import math
import random

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from simrig_walker.body import Body
from simrig_walker.control import Controller, hinge_torque_limit, upright_torque_limit
from simrig_walker.figure import FIGURE_SIZE

BODY = Body.fitting(FIGURE_SIZE)
STEP = 0.002
UPRIGHT = (0, 0, 0, 1)
STILL = (0, 0, 0)


def test_a_walker_at_rest_gets_no_torque():
    assert Controller(BODY, STEP).torques(0, 0, UPRIGHT, STILL, 5.0, 0) == (0, (0, 0, 0))


def test_the_outside_torque_cancels_the_hinges_reaction_at_any_heading():
    facing = Rotation.from_euler("z", 2.0)
    hinge, outside = Controller(BODY, STEP).torques(1, 0, facing.as_quat(), STILL, 0, 0)
    assert hinge > 0
    reaction = facing.apply([0, -hinge, 0])
    assert outside + reaction == pytest.approx(np.zeros(3), abs=1e-9)


def test_torques_stay_within_their_bounds_in_any_state():
    chance = random.Random(0)
    controller = Controller(BODY, STEP)
    for rotation in Rotation.random(500, 0):
        speed, turn, angle, rate, *spin = (chance.uniform(-100, 100) for _ in range(7))
        hinge, outside = controller.torques(speed, turn, rotation.as_quat(), spin, angle, rate)
        roll, pitch, yaw = rotation.inv().apply(outside)
        assert abs(hinge) <= hinge_torque_limit(BODY)
        assert math.hypot(roll, pitch - hinge) <= upright_torque_limit(BODY) + 1e-6
        assert abs(yaw) <= 3 * hinge_torque_limit(BODY) + 1e-6


def test_the_outside_torque_turns_a_tilted_torso_straight_towards_the_vertical():
    for rotation in Rotation.random(100, 1):
        _, outside = Controller(BODY, STEP).torques(0, 0, rotation.as_quat(), STILL, 0, 0)
        shortest = np.cross(rotation.apply([0, 0, 1]), [0, 0, 1])
        assert outside / np.linalg.norm(outside) == pytest.approx(
            shortest / np.linalg.norm(shortest)
        )


def test_a_torso_that_is_exactly_upside_down_is_still_turned():
    _, outside = Controller(BODY, STEP).torques(0, 0, (1, 0, 0, 0), STILL, 0, 0)
    assert math.hypot(*outside) == pytest.approx(upright_torque_limit(BODY))


def test_a_minute_against_a_wall_leaves_no_distance_to_catch_up():
    controller = Controller(BODY, STEP)
    for speed in [1] * 30_000 + [0] * 200:
        controller.torques(speed, 0, UPRIGHT, STILL, 0, 0)
    hinge, _ = controller.torques(0, 0, UPRIGHT, STILL, 0.02 / BODY.radius, 0)
    assert hinge < 0  # Two centimetres on, it is pulled back already.
