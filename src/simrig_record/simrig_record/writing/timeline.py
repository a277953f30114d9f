"""A recording's time: the simulated time, carried on across resets.

`wall` is when a message was received, and `stamp` is simulated. All times are in nanoseconds.
"""

from bisect import bisect_right
from dataclasses import dataclass, field

from simrig_record.names import SECOND

_ROUND = SECOND // 10
"""An episode begins at a multiple of this, so that its stamps stay easy to read."""

_UNSEEN = SECOND // 20
"""How far the world may have gone beyond the last `/clock`, which is not sent at every step."""

_FALSE_START = SECOND // 200
"""A reset takes one step first. So one that comes this early has undone nothing."""

_STRAGGLING = SECOND
"""For how long round a reset messages of both episodes may come."""


@dataclass
class Episode:
    """The time between two resets."""

    shift: int
    """What its simulated time lacks of the recording's."""
    walls: list[int] = field(default_factory=list)
    stamps: list[int] = field(default_factory=list)

    def clock_at(self, wall: int) -> int:
        """Return its simulated time at that moment, or at the nearest that it had."""
        return self.stamps[max(0, bisect_right(self.walls, wall) - 1)]


class Timeline:
    """Follows `/clock`."""

    def __init__(self) -> None:
        self._episodes: list[Episode] = []

    @property
    def clock(self) -> int | None:
        """The newest simulated time."""
        return self._episodes[-1].stamps[-1] if self._episodes else None

    def tick(self, wall: int, stamp: int) -> Episode | None:
        """Note a message of `/clock`. Return its episode, unless it says nothing new."""
        last = self.clock
        if last is None:
            self._episodes.append(Episode(0))
        elif stamp < last and last > _FALSE_START:
            end = self._episodes[-1].shift + last + _UNSEEN
            self._episodes.append(Episode(-(-end // _ROUND) * _ROUND))
        elif stamp <= last:
            return None
        episode = self._episodes[-1]
        episode.walls.append(wall)
        episode.stamps.append(stamp)
        return episode

    def time_at(self, wall: int) -> int:
        """Return the recording's time at a moment."""
        episode = self._episode_at(wall)
        return episode.shift + episode.clock_at(wall)

    def place(self, wall: int, stamp: int | None) -> tuple[int, Episode]:
        """Return a message's time in the recording, and its episode.

        Topics overtake each other, so ask only when the clock has had time to catch up.
        """
        episode = self._episode_at(wall)
        if stamp is not None:
            near = (
                each
                for each in self._episodes
                if each.walls[0] - _STRAGGLING < wall < each.walls[-1] + _STRAGGLING
            )
            episode = min((episode, *near), key=lambda each: abs(stamp - each.clock_at(wall)))
            # A later stamp is no time of measurement: it says when something is to be done.
            if stamp <= episode.stamps[-1] + _UNSEEN:
                return episode.shift + stamp, episode
        return episode.shift + episode.clock_at(wall), episode

    def forget(self, wall: int) -> None:
        """Drop what is not needed for messages from this moment on."""
        del self._episodes[: self._episodes.index(self._episode_at(wall - _STRAGGLING))]
        first = self._episodes[0]
        stale = max(0, bisect_right(first.walls, wall - _STRAGGLING) - 1)
        del first.walls[:stale], first.stamps[:stale]

    def _episode_at(self, wall: int) -> Episode:
        begun = (each for each in reversed(self._episodes) if each.walls[0] <= wall)
        return next(begun, self._episodes[0])
