import numpy as np
from scipy.interpolate import CubicHermiteSpline

from simrig_puppet.track import Track

TIMES, POSITIONS, VELOCITIES = [0.5, 0.7, 2.0], [1.0, -1.0, 0.25], [2.0, -3.0, 0.0]
SAMPLES = np.linspace(9, 13, 401)
KNOTS = [10, *(10 + time for time in TIMES)]


def test_without_velocities_it_is_straight_and_stands_still_outside():
    track = Track(10, 0.1, TIMES, POSITIONS)
    assert np.allclose(
        [*map(track.position, SAMPLES)], np.interp(SAMPLES, KNOTS, [0.1, *POSITIONS])
    )


def test_with_velocities_it_is_a_hermite_spline_from_rest():
    track = Track(10, 0.1, TIMES, POSITIONS, VELOCITIES)
    spline = CubicHermiteSpline(KNOTS, [0.1, *POSITIONS], [0, *VELOCITIES])
    assert np.allclose([*map(track.position, SAMPLES)], spline(np.clip(SAMPLES, 10, 12)))


def test_a_point_at_time_zero_is_a_jump():
    track = Track(10, 0.1, [0.0], [1.0])
    assert (track.position(9.999), track.position(10)) == (0.1, 1.0)
