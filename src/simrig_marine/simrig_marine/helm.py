"""Which thrusts are in force, and when they lapse."""


class Helm:
    """Remembers when each running thruster was last commanded, in simulated seconds."""

    def __init__(self, timeout: float) -> None:
        """A `timeout` of 0 lets commands hold for ever."""
        self.timeout = timeout
        self._now = 0.0
        self._commanded_at: dict[str, float] = {}

    def command(self, thruster: str, thrust: float) -> None:
        """Note a command."""
        if thrust:
            self._commanded_at[thruster] = self._now
        else:
            self._commanded_at.pop(thruster, None)

    def advance(self, now: float) -> list[str]:
        """Move on to a time, and return the thrusters whose pilot has been silent for too long."""
        if now < self._now:
            # The world was reset. A command may have come in just after, and must lapse as well.
            self._commanded_at = dict.fromkeys(self._commanded_at, now)
        self._now = now
        return [name for name, at in self._commanded_at.items() if 0 < self.timeout < now - at]
