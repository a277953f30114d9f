"""The seeded shapes of a sea and of gusts, which the weather then scales."""

import math
import random
from functools import cache
from typing import NamedTuple

import numpy as np

COUNT = 64
"""Of a sea's regular waves."""
GUST_COUNT = 16

_BAND = (0.65, 3.0)
"""Times the peak frequency. It holds 99% of the energy."""
_PEAKEDNESS, _WIDTHS = 3.3, (0.07, 0.09)
_SPREADING = 10
"""The s of cos(angle / 2) ** (2 s)."""
_GOLDEN = (math.sqrt(5) - 1) / 2
_GUST_PERIODS, _GUST_SCALE = (2.0, 120.0), 5.0
"""Seconds: the band, and how long the air takes to pass one large eddy."""


class Ripple(NamedTuple):
    """One regular wave of a sea or swell that is 1 m high, runs along +x, and peaks at 1 rad/s."""

    amplitude: float
    frequency: float
    heading: float
    phase: float


SWELL = (Ripple(0.5, 1.0, 0.0, 0.0),)
"""It starts with a crest at the origin."""


@cache
def jonswap(seed: int) -> tuple[Ripple, ...]:
    """Return a sea. Each frequency is drawn from a band of its own, so that it never repeats."""
    dice = random.Random(seed)
    frequencies = _one_in_each_band(*_BAND, COUNT, dice)
    width = np.where(frequencies < 1, *_WIDTHS)
    peak = _PEAKEDNESS ** np.exp(-((frequencies - 1) ** 2) / (2 * width**2))
    # Each band is as wide as its frequency is high.
    energies = frequencies**-4 * np.exp(-1.25 * frequencies**-4) * peak
    amplitudes = np.sqrt(2 * energies / energies.sum()) / 4
    # Steps of the golden ratio spread any few neighbours over all the directions.
    quantiles = (dice.random() + _GOLDEN * np.arange(COUNT)) % 1
    angles = np.linspace(-math.pi, math.pi, 721)
    shares = np.cumsum(np.cos(angles / 2) ** (2 * _SPREADING))
    headings = np.interp(quantiles, shares / shares[-1], angles)
    columns = zip(amplitudes.tolist(), frequencies.tolist(), headings.tolist(), strict=True)
    return tuple(Ripple(*each, dice.uniform(0, math.tau)) for each in columns)


@cache
def kaimal(seed: int, axis: int) -> tuple[tuple[float, float, float], ...]:
    """Return the amplitudes, rad/s and phases of gusts whose standard deviation is 1."""
    dice = random.Random(f"{seed} {axis}")
    hertz = 1 / _one_in_each_band(*_GUST_PERIODS, GUST_COUNT, dice)
    energies = hertz / (1 + 6 * hertz * _GUST_SCALE) ** (5 / 3)
    amplitudes = np.sqrt(2 * energies / energies.sum())
    columns = zip(amplitudes.tolist(), (math.tau * hertz).tolist(), strict=True)
    return tuple((*each, dice.uniform(0, math.tau)) for each in columns)


def _one_in_each_band(low: float, high: float, count: int, dice: random.Random) -> np.ndarray:
    places = [(index + dice.uniform(0.25, 0.75)) / count for index in range(count)]
    return np.asarray(low * (high / low) ** np.array(places))
