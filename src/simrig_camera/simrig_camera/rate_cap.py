"""Thins a stream of frames by their stamps."""

import math

_ROUNDING = 1e-6


class RateCap:
    """Lets through `rate` frames a second on average, or all of them for a rate of 0."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._last_slot: int | None = None

    def admits(self, stamp_ns: int) -> bool:
        """Whether this frame is the first of its period. Time may go back."""
        slot = math.floor(stamp_ns * self._rate / 1e9 + _ROUNDING)
        is_first, self._last_slot = slot != self._last_slot, slot
        return is_first or not self._rate
