"""Linear waves on deep water: the height of the surface, and how the water moves under it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simrig_core.transforms import Vector
from simrig_marine.sea import spectra
from simrig_marine.sea.weather import GRAVITY, Waves

FADE = 2.0
"""Seconds in which waves grow to a new height."""

_NO_ANGLE = 1e-9
"""Radians that stand in for 0, by which nothing can be divided."""


class Spell(NamedTuple):
    """The sea and the swell from a time on. Their heights get there within FADE."""

    start: float = 0.0
    earlier_heights: Sequence[float] = (0.0, 0.0)
    trains: Sequence[Waves] = (Waves(), Waves())

    def progress(self, time: float) -> float:
        """Return how much of the change is done, from 0 to 1."""
        return min(1.0, max(0.0, (time - self.start) / FADE))

    def trains_at(self, time: float) -> list[Waves]:
        """Return both, with the heights that they have at a time."""
        done, pairs = self.progress(time), zip(self.earlier_heights, self.trains, strict=True)
        return [to._replace(height=(1 - done) * height + done * to.height) for height, to in pairs]

    def plain(self) -> list[Any]:
        """Return it as values that a channel can carry."""
        return [self.start, list(self.earlier_heights), list(map(list, self.trains))]

    @classmethod
    def from_plain(cls, plain: Sequence[Any]) -> "Spell":
        """Undo `plain`."""
        return cls(plain[0], plain[1], [Waves(*train) for train in plain[2]])


class Flow(NamedTuple):
    """The water's motion, along the world's axes."""

    velocity: Vector
    acceleration: Vector = (0.0, 0.0, 0.0)
    spin: Vector = (0.0, 0.0, 0.0)
    """How fast a level sheet of it tilts, in rad/s."""


class Surface:
    """The sum of `amplitude cos(wave_number . (x, y) - frequency t + phase)`, in metres.

    Attributes:
        wave_numbers: Two rows, for x and y, in rad/m. Like the other arrays, one column a wave.
    """

    def __init__(self, spell: Spell, seed: int) -> None:
        self.spell, shapes = spell, (spectra.jonswap(seed), spectra.SWELL)
        rows = [
            (
                ripple.amplitude * earlier,
                ripple.amplitude * train.height,
                ripple.frequency * 2 * np.pi / train.period,
                ripple.heading + train.heading,
                ripple.phase,
            )
            for shape, earlier, train in zip(shapes, *spell[1:], strict=True)
            if earlier or train.height
            for ripple in shape
        ]
        columns = np.array(rows).reshape(-1, 5).T.copy()
        self.earlier_amplitudes, self.amplitudes, self.frequencies, headings, self.phases = columns
        w, east, north = self.frequencies, np.cos(headings), np.sin(headings)
        k = self._steepening = w**2 / GRAVITY
        self.wave_numbers = np.array([k * east, k * north])
        self._angles = np.array([*self.wave_numbers, self.phases, -w, np.full(len(w), _NO_ANGLE)])
        # What a wave's cosine, and its sine, add to each of the values that `_flow` names.
        self._by_cosine = w * np.array([east, north, -w, k * east, k * north])
        self._by_sine = w * np.array(
            [w / w, w * east, w * north, -k * east**2, -k * east * north, -k * north**2]
        )

    @property
    def is_flat(self) -> bool:
        """Whether it has no wave at any time."""
        return not len(self.phases)

    def height(self, x: ArrayLike, y: ArrayLike, time: float) -> NDArray[Any]:
        """Return the surface's z at places in the world."""
        places = np.stack(np.broadcast_arrays(x, y), axis=-1)
        angles = places @ self.wave_numbers + (self.phases - self.frequencies * time)
        return np.asarray(np.cos(angles) @ self._amplitudes_at(time))

    def head(self, point: Vector, time: float) -> float:
        """Return the water's pressure at a point, as metres of still water. It is 0 in the air."""
        x, y, z = point
        heights = np.cos((x, y, 1.0, time, 0.0) @ self._angles) * self._amplitudes_at(time)
        depth = max(0.0, heights.sum() - z)
        return max(0.0, float(heights @ np.exp(-self._steepening * depth)) - z) if depth else 0.0

    def around(
        self, time: float, centres: Sequence[Vector], half_edges: Sequence[Vector], current: Vector
    ) -> tuple[list[float], list[list[float]], Flow]:
        """Fit a plane to the surface over each of some like boxes, by least squares.

        For a wall-sided hull, such a plane gives the very volume and moments of the curved surface.
        The boxes' centres, and the three vectors from there to their faces, are in the world.

        Returns:
            Each plane's z over its box's centre; how far it rises along each of the three vectors;
            and the mean motion of the water in all the boxes.
        """
        count = len(centres)
        rows = [(x, y, 1.0, time, 0.0) for x, y, _ in centres]
        rows += [(x, y, 0.0, 0.0, 1.0) for x, y, _ in half_edges]
        angles = np.array(rows) @ self._angles
        sines, cosines, spans = np.sin(angles), np.cos(angles), angles[count:]
        means = sines[count:] / spans  # Of a wave along each edge, as a share of its middle value.
        amplitudes = self._amplitudes_at(time) * means[0] * means[1] * means[2]
        slopes = (cosines[count:] / means - 1) / spans
        sines, cosines = sines[:count] * amplitudes, cosines[:count] * amplitudes
        heights = cosines.sum(axis=1).tolist()
        z = (sum(centre[2] for centre in centres) - sum(heights)) / count
        flow = self._flow(sines.sum(axis=0) / count, cosines.sum(axis=0) / count, z, current)
        return heights, (3 * (sines @ slopes.T)).tolist(), flow

    def _amplitudes_at(self, time: float) -> Any:
        if (done := self.spell.progress(time)) == 1:
            return self.amplitudes
        return (1 - done) * self.earlier_amplitudes + done * self.amplitudes

    def _flow(self, sines: Any, cosines: Any, z: float, current: Vector) -> Flow:
        """Return the motion at `z` from the local surface, which stretches the waves up to it."""
        rising = float(sines @ self.frequencies)
        if z < 0:
            fading = np.exp(self._steepening * z)
            sines, cosines = sines * fading, cosines * fading
        u, v, dw_dt, dw_dx, dw_dy = (self._by_cosine @ cosines).tolist()
        w, du_dt, dv_dt, du_dx, du_dy, dv_dy = (self._by_sine @ sines).tolist()
        u, v, lift = u + current[0], v + current[1], w - rising
        # That of a drop of water, and not of a fixed point: a neutral body would sink with that.
        acceleration = (
            du_dt + u * du_dx + v * du_dy + lift * dw_dx,
            dv_dt + u * du_dy + v * dv_dy + lift * dw_dy,
            dw_dt + u * dw_dx + v * dw_dy - lift * (du_dx + dv_dy),
        )
        return Flow((u, v, w + current[2]), acceleration, (dw_dy, -dw_dx, 0.0))
