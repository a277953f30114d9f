"""Watching joint states until the joints are at their targets, or get no nearer."""

import math
from collections.abc import Mapping

EXACT, NEAR = 5e-5, 1e-3
"""Radians or metres from its target, at which a joint has arrived: at once, and once it stops."""

_STALL = 2.0
"""Simulated seconds without progress, and wall-clock ones too, after which the joints stall."""


class Arrival:
    """One command's progress.

    Attributes:
        positions: The last that were seen.
    """

    def __init__(self, targets: Mapping[str, float]) -> None:
        self._targets = targets
        self._least = dict.fromkeys(targets, math.inf)
        self._progressed = self._seen = (math.inf, math.inf)
        self.positions: Mapping[str, float] = {}

    def see(self, positions: Mapping[str, float], stamp: float, wall_time: float) -> None:
        """Take one state. After the one that ends it, none counts."""
        if self.has_ended:
            return
        self.positions, self._seen = positions, (stamp, wall_time)
        for name, target in self._targets.items():
            distance = abs(positions[name] - target)
            # A reset takes the time back.
            if distance < self._least[name] - EXACT or stamp < self._progressed[0]:
                self._least[name], self._progressed = distance, self._seen

    @property
    def has_ended(self) -> bool:
        """Whether the joints have arrived, or stalled."""
        waited = [now - then for now, then in zip(self._seen, self._progressed, strict=True)]
        return bool(self.positions) and (not self.short(EXACT) or min(waited) > _STALL)

    def short(self, tolerance: float = NEAR) -> list[str]:
        """Return the joints that are not at their targets."""
        return [
            name
            for name, target in self._targets.items()
            if not abs(self.positions.get(name, math.inf) - target) <= tolerance
        ]
