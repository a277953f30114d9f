import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from simrig_core.transforms import Transform, from_rpy, to_rpy


def test_composition_and_inverse_agree_with_scipy():
    for a, b, rpy_a, rpy_b, point in np.random.default_rng(1).uniform(-4, 4, (200, 5, 3)):
        turn_a, turn_b = (Rotation.from_euler("xyz", rpy) for rpy in (rpy_a, rpy_b))
        both = Transform.from_xyz_rpy(a, rpy_a) @ Transform.from_xyz_rpy(b, rpy_b)
        expected = turn_a.apply(turn_b.apply(point) + b) + a
        assert np.allclose(both.apply(point), expected)
        assert np.allclose(both.inverse().apply(expected), point)


@pytest.mark.parametrize("pitch", [0.3, -1.2, math.pi / 2, -math.pi / 2, math.pi / 2 - 1e-7])
def test_roll_pitch_and_yaw_give_the_rotation_back_even_where_they_merge(pitch):
    for roll, yaw in np.random.default_rng(2).uniform(-3, 3, (50, 2)):
        again = Rotation.from_euler("xyz", to_rpy(from_rpy(roll, pitch, yaw)))
        assert (again.inv() * Rotation.from_euler("xyz", (roll, pitch, yaw))).magnitude() < 1e-8
