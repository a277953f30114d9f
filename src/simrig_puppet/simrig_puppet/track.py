"""One joint's part of a trajectory."""

from bisect import bisect_right
from collections.abc import Sequence


class Track:
    """Positions over simulated time: straight between points, or cubic if they have velocities."""

    def __init__(
        self,
        start_time: float,
        start_position: float,
        times: Sequence[float],
        positions: Sequence[float],
        velocities: Sequence[float] = (),
    ) -> None:
        """Start at rest at `start_position`. `times` are increasing seconds after `start_time`."""
        self._times = [start_time, *(start_time + time for time in times)]
        self._positions = [start_position, *positions]
        self._velocities = [0.0, *velocities] if velocities else None

    @property
    def end_time(self) -> float:
        """When the last point is reached."""
        return self._times[-1]

    def position(self, time: float) -> float:
        """Return the position at a time. Before the start and after the end it stands still."""
        after = bisect_right(self._times, time)
        if after in (0, len(self._times)):
            return self._positions[-1 if after else 0]
        span = self._times[after] - self._times[after - 1]
        s = (time - self._times[after - 1]) / span
        first, second = self._positions[after - 1 : after + 1]
        if self._velocities is None:
            return first + s * (second - first)
        leaving, arriving = self._velocities[after - 1 : after + 1]
        bend = span * s * (1 - s) * ((1 - s) * leaving - s * arriving)
        return first + s * s * (3 - 2 * s) * (second - first) + bend
