"""A vessel's propellers at work."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simrig_marine.axes import Load, Plane, dot, times
from simrig_marine.thrusters import Thruster


class Propeller(NamedTuple):
    """A thruster whose position is in the body's frame."""

    thruster: Thruster
    diameter: float
    box: int
    """Which of the hull's boxes is nearest, and so gives the surface over it."""


class Propellers:
    """Their thrusts are newtons, in the order of `fitted`.

    Attributes:
        ordered: The autopilot's thrusts. While there are any, they are the ones that count.
        heard: Counts a pilot's commands.
        thrusts: What each would give under water.
    """

    def __init__(self, fitted: Sequence[Propeller], lag: float) -> None:
        """A thrust covers 63% of a change in `lag` seconds."""
        self.fitted, self.lag, self.heard = fitted, lag, 0
        self.stop()

    def stop(self) -> None:
        """Stand still at once."""
        self.forget_commands()
        self.ordered: Sequence[float] | None = None
        self.thrusts = [0.0] * len(self.fitted)

    def forget_commands(self) -> None:
        """Drop the pilot's."""
        self._commanded = [0.0] * len(self.fitted)

    def command(self, index: int, newtons: float) -> None:
        """Take a pilot's command, in any thread. NaN is 0."""
        thruster = self.fitted[index].thruster
        self._commanded[index] = 0.0 if math.isnan(newtons) else thruster.deliver(newtons)
        self.heard += 1

    def loads(self, planes: Sequence[Plane], seconds: float) -> list[Load]:
        """Go one step on, and return the thrusts in the body. Each works as far as it is wet."""
        kept = math.exp(-seconds / self.lag) if self.lag else 0.0
        wanted, loads = self.ordered or self._commanded, []
        for index, ((position, direction, *_), diameter, box) in enumerate(self.fitted):
            gap = kept * (self.thrusts[index] - wanted[index])
            self.thrusts[index] = thrust = wanted[index] + (gap if abs(gap) > 1e-6 else 0.0)
            if thrust:
                up, level = planes[box]
                wet = min(1.0, max(0.0, 0.5 + (level - dot(up, position)) / diameter))
                loads.append((position, times(wet * thrust, direction)))
        return loads
