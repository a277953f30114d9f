"""Turns readings of the simulated clock into the poses of a dance."""

from simrig_dance.dance import Dance

TICK_NS = 10_000_000
"""A dance has a new pose every 10 ms."""


class Player:
    """One performance. Its pose depends on the clock alone, so late readings cause no drift."""

    def __init__(self, dance: Dance, start_ns: int) -> None:
        self._dance = dance
        self._first_tick = start_ns // TICK_NS
        self._last_tick: int | None = None
        self._last_ns = start_ns
        self.elapsed = 0.0
        """The seconds into the dance of the last pose."""
        self.is_over = False
        """Whether a dance that does not loop has given its last pose."""

    def advance(self, now_ns: int) -> list[float] | None:
        """Return the pose for this time, or None if that pose has been given already."""
        if now_ns < self._last_ns:
            # The world was reset, so the dance starts again with it.
            self._first_tick, self._last_tick = 0, None
        self._last_ns = now_ns
        tick = now_ns // TICK_NS
        if tick == self._last_tick:
            return None
        self._last_tick = tick
        self.elapsed = (tick - self._first_tick) * TICK_NS / 1e9
        self.is_over = not self._dance.loop and self.elapsed >= self._dance.duration
        return self._dance.at(self.elapsed)
