"""A dance: where each joint is at each moment."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from simrig_core.errors import Place

KIND = "dance"
"""Of its Gazebo system."""


@dataclass(frozen=True)
class Track:
    """One joint's keyframes: rising times in seconds, and radians (metres for a sliding joint)."""

    times: tuple[float, ...]
    positions: tuple[float, ...]
    place: Place

    def at(self, time: float, *, smooth: bool) -> float:
        """Return the position. Before the first keyframe and after the last, the joint rests."""
        after = bisect_right(self.times, time)
        if after in (0, len(self.times)):
            return self.positions[max(after - 1, 0)]
        start, end = self.times[after - 1 : after + 1]
        share = (time - start) / (end - start)
        if smooth:
            share *= share * (3 - 2 * share)
        return (1 - share) * self.positions[after - 1] + share * self.positions[after]


@dataclass(frozen=True)
class Dance:
    """Tracks by joint name, and how to play them."""

    tracks: dict[str, Track]
    smooth: bool
    loop: bool
    speed: float
    in_degrees: bool
    """Whether the file gave degrees, which a sliding joint cannot take."""

    def text(self) -> str:
        """Return it as JSON with no space, since Gazebo would merge those of a joint's name."""
        tracks = {name: (track.times, track.positions) for name, track in self.tracks.items()}
        fields = (tracks, self.smooth, self.loop, self.speed, self.in_degrees)
        return json.dumps(fields, separators=(",", ":")).replace(" ", r"\u0020")

    @classmethod
    def from_text(cls, text: str) -> "Dance":
        """Undo `text`."""
        tracks, *fields = json.loads(text)
        return cls({name: Track(t, p, Place(name)) for name, (t, p) in tracks.items()}, *fields)

    @cached_property
    def duration(self) -> float:
        """Seconds that one round takes at the dance's speed."""
        return max(track.times[-1] for track in self.tracks.values()) / self.speed

    def at(self, elapsed: float) -> list[float]:
        """Return the position of each track, `elapsed` seconds after the start."""
        if self.loop and self.duration:
            elapsed %= self.duration
        time = elapsed * self.speed
        return [track.at(time, smooth=self.smooth) for track in self.tracks.values()]
