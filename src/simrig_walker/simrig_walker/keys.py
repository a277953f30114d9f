"""Turns a terminal's key presses into a speed and a turn rate.

A terminal reports no key releases, and repeats only the last key that went down. So a key counts
as held while it repeats, and a turn that starts during a walk keeps the walk going.
"""

import math
import re

FIRST_REPEAT_DELAY = 0.7
"""Seconds that a fresh press lasts: longer than desktops wait before they repeat a key."""

REPEAT_GAP = 0.25
"""Seconds that a repeated press lasts."""

_ARROWS = {b"A": "up", b"B": "down", b"C": "right", b"D": "left"}
_PLAIN = {b"w": "up", b"s": "down", b"d": "right", b"a": "left", b" ": "stop", b"q": "quit"}
_KEY = re.compile(rb"\x1b[\[O][0-9;]*(?P<final>[@-~])|(?P<partial>\x1b(?:[\[O][0-9;]{0,8})?\Z)|.")


def split_keys(typed: bytes) -> tuple[list[str], bytes]:
    """Return the known keys in a terminal's input, and an unfinished escape sequence at its end."""
    keys: list[str] = []
    for match in _KEY.finditer(typed):
        if match["partial"]:
            return keys, match[0]
        if key := _ARROWS.get(match["final"]) or _PLAIN.get(match[0].lower()):
            keys.append(key)
    return keys, b""


class HeldKeys:
    """The motion that the keys ask for. Times are wall-clock seconds."""

    def __init__(self) -> None:
        """Start with no key down."""
        self._last_key = ""
        self._released_at = -math.inf
        self._forward = self._left = 0

    def press(self, key: str, now: float) -> None:
        """Take one press or repeat of `up`, `down`, `left`, `right` or `stop`."""
        is_held = now < self._released_at
        if key in ("left", "right"):
            self._forward, self._left = self._forward if is_held else 0, 1 if key == "left" else -1
        else:
            self._forward, self._left = {"up": 1, "down": -1}.get(key, 0), 0
        is_repeat = is_held and key == self._last_key
        self._released_at = now + (REPEAT_GAP if is_repeat else FIRST_REPEAT_DELAY)
        self._last_key = key

    def direction(self, now: float) -> tuple[int, int]:
        """Return -1, 0 or 1 for forward, and the same for left."""
        return (self._forward, self._left) if now < self._released_at else (0, 0)
