"""The sea against closed forms, and against brute force."""

import math
import re

import numpy as np
import pytest
from scipy import integrate, optimize, signal

from simrig_core.arguments import COMMAND_LINE
from simrig_core.errors import InputError
from simrig_core.yaml_reader import Value
from simrig_marine.sea.sea import Sea
from simrig_marine.sea.weather import Waves, Weather, read_changes

HALF_AN_HOUR = np.arange(0, 1800, 0.2)
POINT = [(0, 0, 0)] * 3
STILL = (0, 0, 0)


def changes(**texts):
    return read_changes({name: Value(t, COMMAND_LINE, name) for name, t in texts.items()}, {})


def sea_of(seed=0, **texts):
    return Sea(Weather().changed(changes(**texts)), seed)


def record(sea, x=3.0, y=-7.0):
    return np.array([sea.surface.height(x, y, time) for time in HALF_AN_HOUR])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("given", "height"),
    [({"waves": "0.3,3"}, 0.3), ({"waves": "2,11,1"}, 2), ({"sea_state": "6"}, 5)],
)
def test_the_significant_height_is_the_one_asked_for(given, height, seed):
    assert 4 * record(sea_of(seed, **given)).std() == pytest.approx(height, rel=0.05)


def test_the_spectrum_peaks_at_the_period_and_has_jonswaps_mean_period():
    heights = record(sea_of(waves="1,5"))
    hertz, power = signal.welch(heights, fs=5, nperseg=512)
    assert 1 / hertz[power.argmax()] == pytest.approx(5, rel=0.05)
    # With a peakedness of 3.3, the mean period is 0.834 of the peak's.
    assert power.sum() / (hertz * power).sum() == pytest.approx(0.834 * 5, rel=0.03)


def test_the_waves_spread_round_their_heading():
    surface = sea_of(waves="1,5,120deg").surface
    ways = np.exp(1j * np.arctan2(*surface.wave_numbers[::-1]))
    mean = np.average(ways, weights=surface.amplitudes**2)
    assert math.degrees(np.angle(mean)) == pytest.approx(120, abs=5)
    assert abs(mean) == pytest.approx(10 / 11, abs=0.04)  # s / (s + 1)


def test_a_seed_picks_the_sea():
    first, again, other = (sea_of(n, waves="1,5").surface.height(1, 2, 3) for n in (4, 4, 5))
    assert first == again != other


def test_a_swell_of_5_s_is_39_m_long_and_runs_along_its_heading():
    surface = sea_of(swell="1,5,90deg").surface

    def crest(time, near):
        return optimize.minimize_scalar(lambda y: -surface.height(0, y, time), near).x

    assert crest(0, (35, 42)) - crest(0, (-3, 4)) == pytest.approx(39.03, rel=0.001)
    assert crest(1, (5, 9)) == pytest.approx(39.03 / 5, rel=0.001)
    assert np.ptp(surface.height(7, np.linspace(0, 40, 999), 0)) == pytest.approx(1, rel=0.001)


def test_a_boxs_plane_is_the_least_squares_fit():
    surface, centre = sea_of(waves="0.3,2,1", swell="0.1,1.3").surface, np.array((3, 4, 0.1))
    edges = np.array([(0.6, 0.5, 0.1), (-0.2, 0.24, 0), (0.02, 0.03, 0.1)])
    nodes, weights = np.polynomial.legendre.leggauss(24)
    shares = np.stack(np.meshgrid(nodes, nodes, nodes), -1).reshape(-1, 3)
    roots = np.sqrt(np.einsum("i,j,k", weights, weights, weights)).reshape(-1, 1)
    heights = surface.height(*(centre + shares @ edges).T[:2], 7.0)
    fit = np.linalg.lstsq(np.insert(shares, 0, 1, 1) * roots, heights * roots[:, 0])[0]
    (height,), (rises,), _ = surface.around(7.0, [centre], edges, STILL)
    assert [height, *rises] == pytest.approx(fit, abs=1e-7)


@pytest.mark.parametrize("depth", [0.5, 3, 10])
def test_motion_and_pressure_die_away_with_depth(depth):
    surface, k = sea_of(swell="0.02,4").surface, (math.tau / 4) ** 2 / 9.81
    share = math.exp(-k * depth)
    for time in (0, 0.7, 1.9):
        u, _, w = surface.around(time, [(0, 0, -depth)], POINT, STILL)[2].velocity
        assert math.hypot(u, w) == pytest.approx(0.01 * math.tau / 4 * share, rel=0.005)
    assert surface.head((0, 0, -depth), 0) - depth == pytest.approx(0.01 * share, rel=0.005)
    assert surface.head((0, 0, 0.011), 0) == 0


def test_the_acceleration_is_that_of_a_drop_of_water():
    surface = sea_of(waves="1,5").surface

    def flow(time, point):
        return surface.around(time, [point], POINT, (0.3, 0.1, 0))[2]

    path = integrate.solve_ivp(
        lambda *state: flow(*state).velocity, (0, 60), (0, 0, -2), rtol=1e-8, dense_output=True
    ).sol
    for time in range(5, 60, 5):
        before, after = (flow(t, path(t)).velocity for t in (time - 0.001, time + 0.001))
        gained = np.subtract(after, before) / 0.002
        assert flow(time, path(time)).acceleration == pytest.approx(gained, abs=0.02)


@pytest.mark.parametrize(
    "steps",
    [
        [{"waves": "1,5"}],
        [{"waves": "0"}],
        [{"sea_state": "4", "swell": "1,9"}],
        [{"waves": f"0.5,5,{n}deg"} for n in range(1, 100)],
        [{"swell": "1,6"}, {"wind": "3"}, {"swell": "0"}, {"waves": "0.5,4"}],
    ],
)
def test_a_change_never_makes_the_surface_jump_and_gets_there(steps):
    sea, heights = sea_of(waves="0.5,5"), []
    for tick in range(800):
        if tick % 3 == 0 and tick // 3 < len(steps):
            sea.change(sea.weather.changed(changes(**steps[tick // 3])), tick / 100)
        sea.advance(tick / 100)
        heights.append(sea.surface.height(0, 0, tick / 100))
    assert np.abs(np.diff(heights)).max() < 0.025
    fresh = Sea(sea.weather).surface
    assert sea.surface.height(4, 5, 8) == pytest.approx(fresh.height(4, 5, 8), abs=1e-12)
    assert len(sea.surface.phases) == len(fresh.phases)


def test_gusts_have_their_deviation_round_the_mean_wind():
    sea = sea_of(wind="0,8", gusts="1.5")
    winds = np.array([sea.wind(time) for time in HALF_AN_HOUR])
    assert winds.mean(axis=0) == pytest.approx((0, 8, 0), abs=0.05)
    assert winds.std(axis=0) == pytest.approx((0.75 * 1.5, 1.5, 0), rel=0.05)


def test_no_waves_is_a_height_of_zero_or_sea_state_0():
    for given in ({"waves": "0"}, {"waves": "0,4"}, {"sea_state": "0"}):
        assert sea_of(**given).weather.waves == Waves()
        assert sea_of(**given).surface.is_flat


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"waves": "1"}, "HEIGHT,PERIOD"),
        ({"waves": "1,2,3,4"}, "HEIGHT,PERIOD"),
        ({"waves": "-1,5"}, "must be 0 to 5.58 m"),
        ({"swell": "3,2"}, "0 to 0.892 m at a period of 2 s, not 3; steeper waves break"),
        ({"swell": "1,99"}, "period of swell must be 0.5 to 30 s"),
        ({"waves": "1,5,north"}, "heading of waves"),
        ({"waves": "nan,5"}, "finite"),
        ({"sea_state": "7"}, "from 0 to 6"),
        ({"sea_state": "2.5"}, "whole number"),
        ({"sea_state": "2", "waves": "1,5"}, "not both"),
        ({"gusts": "-1"}, "gusts"),
        ({"wave": "1,5"}, "did you mean 'waves'"),
    ],
)
def test_bad_weather_is_explained(given, words):
    with pytest.raises(InputError, match=re.escape(words)):
        changes(**given)
