"""From a pilot's commands to newtons, for any set of thrusters."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simrig_core.transforms import Vector

AXES = ("surge", "sway", "heave", "roll", "pitch", "yaw")
"""The order of a twist's values, and of the damping terms."""

_PRIORITY = [AXES.index(axis) for axis in ("surge", "yaw", "sway", "heave", "roll", "pitch")]
_URGENCY = (("yaw",), ("heave",), ("surge", "sway"))
_LEAST_AUTHORITY = 0.02
"""N or N m for each newton of thrust. An axis with less would need absurd thrusts."""
_FASTEST = 100.0
"""m/s or rad/s. A wilder command is scaled to this first, so that its square is finite."""


class Thruster(NamedTuple):
    """A propeller's place in the vehicle's axes, and its drive table in newtons."""

    position: Vector
    """Metres from the point where drag acts."""
    direction: Vector
    max_thrust: float
    min_thrust: float
    deadband: float

    def scale(self, command: float) -> float:
        """Return the thrust for a command from -1 (full astern) to 1 (full ahead). NaN is 0."""
        share = 0.0 if math.isnan(command) else max(-1.0, min(1.0, command))
        return self.deliver(share * (self.max_thrust if share > 0 else -self.min_thrust))

    def deliver(self, thrust: float) -> float:
        """Return what the propeller gives when it is asked for `thrust`."""
        limited = max(self.min_thrust, min(self.max_thrust, thrust))
        return limited if abs(limited) >= self.deadband else 0.0


class Allocator:
    """Finds the least thrusts that balance the water's drag at a wanted velocity."""

    def __init__(
        self, thrusters: Sequence[Thruster], linear: Sequence[float], quadratic: Sequence[float]
    ) -> None:
        """Take the six linear and six quadratic damping terms, which are negative."""
        self._thrusters = thrusters
        self._linear, self._quadratic = np.array(linear), np.array(quadratic)
        self._limits = np.array([(t.min_thrust, t.max_thrust) for t in thrusters]).reshape(-1, 2).T
        columns = [(*t.direction, *np.cross(t.position, t.direction)) for t in thrusters]
        wrenches = np.array(columns).reshape(-1, len(AXES)).T
        self._rows = _independent_rows(wrenches)
        self._shares = np.linalg.pinv(wrenches[self._rows])

    @property
    def axes(self) -> list[str]:
        """Those that the thrusters can command, each apart from the others."""
        return [AXES[row] for row in sorted(self._rows)]

    def thrusts(self, twist: Sequence[float]) -> list[float]:
        """Return each thruster's newtons for a twist in m/s and rad/s. NaN is 0.

        A twist that is out of reach is slowed as a whole, which keeps the radius of a turn.
        """
        wanted = np.zeros(len(AXES))
        wanted[self._rows] = np.nan_to_num(np.array(twist, dtype=float))[self._rows]
        wanted /= max(1.0, np.abs(wanted).max() / _FASTEST)
        drag = -np.array([self._linear * wanted, self._quadratic * np.abs(wanted) * wanted])
        linear, quadratic = drag[:, self._rows] @ self._shares.T
        lowest, highest = self._limits
        low, high, pace = 0.0, 1.0, 1.0
        while high - low > 1e-9:
            thrusts = (linear + quadratic * pace) * pace
            fits = np.all((lowest - 1e-9 <= thrusts) & (thrusts <= highest + 1e-9))
            low, high = (pace, high) if fits else (low, pace)
            pace = (low + high) / 2
        thrusts = (linear + quadratic * low) * low
        return [t.deliver(float(f)) for t, f in zip(self._thrusters, thrusts, strict=True)]

    def thrusts_for(self, wrench: Sequence[float]) -> list[float]:
        """Return each thruster's newtons for a force and a moment, or for as much as is in reach.

        Steering comes first, and then depth: a boat that cannot steer makes no use of its speed.
        """
        lowest, highest = self._limits
        thrusts = np.zeros(len(lowest))
        for group in _URGENCY:
            more = self._shares @ [wrench[row] * (AXES[row] in group) for row in self._rows]
            room = np.where(more > 0, highest, lowest) - thrusts
            is_used = np.abs(more) > 1e-9
            thrusts += more * max(0.0, (room[is_used] / more[is_used]).min(initial=1.0))
        return [t.deliver(float(f)) for t, f in zip(self._thrusters, thrusts, strict=True)]

    def strongest(self, axis: str) -> float:
        """Return the greatest force or moment along one of `axes` alone."""
        shares = self._shares[:, self._rows.index(AXES.index(axis))]
        is_used = np.abs(shares) > 1e-9
        limits = np.where(shares > 0, self._limits[1], self._limits[0])
        return float((limits[is_used] / shares[is_used]).min())


def _independent_rows(wrenches: NDArray[np.float64]) -> list[int]:
    """Return the axes that can still be commanded once those of higher priority are.

    A boat's propellers also pitch it, and holding the pitch at zero would cost it its speed.
    """
    rows: list[int] = []
    for row in _PRIORITY:
        taken = wrenches[rows]
        free = wrenches[row] - wrenches[row] @ np.linalg.pinv(taken) @ taken
        if np.linalg.norm(free) > _LEAST_AUTHORITY:
            rows.append(row)
    return rows
