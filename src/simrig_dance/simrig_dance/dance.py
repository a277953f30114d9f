"""A dance: where each joint is at each moment."""

import json
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property

from simrig_core.errors import Place

KIND = "dance"
"""Of its Gazebo system."""

ROOT_AXES = ("x", "y", "z")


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
    root: dict[str, Track] = field(default_factory=dict)
    """By one of `ROOT_AXES`: metres from where the robot stands, along its model's own axes."""

    def text(self) -> str:
        """Return it as JSON with no space, since Gazebo would merge those of a joint's name."""
        tracks, root = (
            {name: (track.times, track.positions) for name, track in each.items()}
            for each in (self.tracks, self.root)
        )
        fields = (tracks, root, self.smooth, self.loop, self.speed, self.in_degrees)
        return json.dumps(fields, separators=(",", ":")).replace(" ", r"\u0020")

    @classmethod
    def from_text(cls, text: str) -> "Dance":
        """Undo `text`."""
        *keyframes, smooth, loop, speed, in_degrees = json.loads(text)
        tracks, root = (
            {name: Track(times, positions, Place(name)) for name, (times, positions) in k.items()}
            for k in keyframes
        )
        return cls(tracks, smooth, loop, speed, in_degrees, root)

    @cached_property
    def duration(self) -> float:
        """Seconds that one round takes at the dance's speed."""
        tracks = (*self.tracks.values(), *self.root.values())
        return max(track.times[-1] for track in tracks) / self.speed

    def at(self, elapsed: float) -> list[float]:
        """Return the position of each joint's track, `elapsed` seconds after the start."""
        time = self._time(elapsed)
        return [track.at(time, smooth=self.smooth) for track in self.tracks.values()]

    def root_at(self, elapsed: float) -> list[float]:
        """Return how far the root is from where it stood, along each of `ROOT_AXES`."""
        time, tracks = self._time(elapsed), map(self.root.get, ROOT_AXES)
        return [track.at(time, smooth=self.smooth) if track else 0.0 for track in tracks]

    def _time(self, elapsed: float) -> float:
        if self.loop and self.duration:
            elapsed %= self.duration
        return elapsed * self.speed
