import numpy as np
from scipy.interpolate import BPoly, CubicHermiteSpline

from simrig_puppet.track import Knot, Track

TIMES, POSITIONS = [10, 10.5, 10.7, 12], [0.1, 1.0, -1.0, 0.25]
VELOCITIES, ACCELERATIONS = [0.4, 2.0, -3.0, 0.0], [0.0, 5.0, 1.0, -2.0]
PRESENT = Knot(TIMES[0], POSITIONS[0], VELOCITIES[0], ACCELERATIONS[0])
INSIDE = np.linspace(10, 11.999, 401)


def track_of(*columns):
    return Track(PRESENT, [Knot(*row) for row in zip(TIMES, *columns, strict=True)][1:])


def assert_follows(track, spline):
    expected = np.transpose([spline(INSIDE, order) for order in range(3)])
    assert np.allclose([*map(track.at, INSIDE)], expected)


def test_without_velocities_it_is_straight_and_stands_still_outside():
    track, samples = track_of(POSITIONS), np.linspace(9, 13, 401)
    assert np.allclose([track.at(t)[0] for t in samples], np.interp(samples, TIMES, POSITIONS))
    assert np.allclose([track.at(t)[1] for t in (9, 10.6, 13)], [0, -10, 0])


def test_with_velocities_it_is_a_hermite_spline_from_the_present_velocity():
    spline = CubicHermiteSpline(TIMES, POSITIONS, VELOCITIES)
    assert_follows(track_of(POSITIONS, VELOCITIES), spline)


def test_with_accelerations_it_is_quintic():
    columns = (POSITIONS, VELOCITIES, ACCELERATIONS)
    assert_follows(track_of(*columns), BPoly.from_derivatives(TIMES, np.transpose(columns)))


def test_a_point_at_time_zero_is_a_jump():
    assert Track(PRESENT, [Knot(10, 1.0)]).at(10) == (1.0, 0.0, 0.0)
