"""Puts messages into a file in the order of their simulated times, however they arrive."""

import heapq
import itertools
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from builtin_interfaces.msg import Time
from rclpy.serialization import deserialize_message, serialize_message

from simrig_record import names
from simrig_record.names import SECOND
from simrig_record.writing.bag_file import BagFile, Source
from simrig_record.writing.stamps import first_stamp, shifted
from simrig_record.writing.timeline import Episode, Timeline
from simrig_ros import qos
from simrig_ros.conversions import to_stamp
from simrig_ros.interfaces import type_name
from simrig_web.names import SCENE_TOPICS
from simrig_web.scene_files import scene_files

_CLOCK_LAG = SECOND // 4
"""Wall-clock time for which a message waits for `/clock` to catch up with it."""

_LATEST = 7 * SECOND // 10
"""Wall-clock time for which the file waits for what is slow to come, such as a camera's frame."""

_RESETS = Source(names.RESET_TOPIC, Time, [qos.LATCHED])


class _Arrival(NamedTuple):
    wall: int
    source: Source
    data: bytes
    stamp: int | None


class Recording:
    """One file. Its methods raise OSError. `wall` is the wall clock's time, in nanoseconds."""

    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self.file = BagFile(path)
        self._warn = warn
        self._timeline = Timeline()
        self._arrivals: deque[_Arrival] = deque()
        self._placed: list[tuple[int, int, Source, bytes]] = []
        self._serials = itertools.count()
        self._floor = 0
        self._newest: dict[tuple[str, int], bytes] = {}
        self._stamped: set[str] = set()
        self._episode: Episode | None = None
        self._sea: tuple[_Arrival, int] | None = None

    def add(self, wall: int, source: Source, data: bytes) -> bool:
        """Take a message. Return whether it shows a new state of the simulated world."""
        stamp = first_stamp(data, source.kind)
        if source.topic == names.CLOCK_TOPIC:
            return stamp is not None and self._tick(_Arrival(wall, source, data, stamp))
        if stamp is not None and stamp == self._timeline.clock:
            # A world that stands still repeats itself for late listeners.
            if self._newest.get(key := (source.topic, len(data))) == data:
                return False
            self._newest[key] = data
        if stamp or type_name(source.kind) == names.SEA_STATE:
            self._stamped.add(source.topic)
        stamp = stamp if source.topic in self._stamped else None
        self._arrivals.append(_Arrival(wall, source, data, stamp))
        return stamp is not None and source.topic != "/diagnostics"

    def write(self, wall: int) -> None:
        """Write what can no longer be overtaken."""
        if self._timeline.clock is not None:
            self._place(wall - _CLOCK_LAG)
            self._write(self._timeline.time_at(wall - _LATEST))
            self._timeline.forget(wall - _LATEST)
            self.file.flush()

    def finish(self) -> None:
        """Write the rest, and close the file."""
        if self._timeline.clock is not None:
            self._place(None)
            self._write(None)
        self.file.finish()

    def _tick(self, tick: _Arrival) -> bool:
        assert tick.stamp is not None
        if not (episode := self._timeline.tick(tick.wall, tick.stamp)):
            return False
        self._newest.clear()
        if self._episode is None:
            self._floor = tick.stamp
        elif episode is not self._episode:
            self._push(episode.shift, _RESETS, serialize_message(to_stamp(episode.shift / SECOND)))
            # The sea may not say again that it is the same, but its waves begin anew.
            if self._sea and self._sea[1] < episode.shift:
                self._push_arrival(self._sea[0], episode.shift, episode)
        self._episode = episode
        self._push_arrival(tick, episode.shift + tick.stamp, episode)
        return True

    def _place(self, until: int | None) -> None:
        while self._arrivals and (until is None or self._arrivals[0].wall <= until):
            arrival = self._arrivals.popleft()
            self._push_arrival(arrival, *self._timeline.place(arrival.wall, arrival.stamp))

    def _push_arrival(self, arrival: _Arrival, time: int, episode: Episode) -> None:
        _, source, data, stamp = arrival
        if episode.shift:
            data = shifted(data, source.kind, episode.shift, zero_is_a_time=stamp is not None)
        if type_name(source.kind) == names.SEA_STATE:
            self._sea = arrival, episode.shift
        self._push(time, source, data)

    def _push(self, time: int, source: Source, data: bytes) -> None:
        heapq.heappush(self._placed, (max(time, self._floor), next(self._serials), source, data))

    def _write(self, until: int | None) -> None:
        while self._placed and (until is None or self._placed[0][0] <= until):
            self._floor, _, source, data = heapq.heappop(self._placed)
            if source.topic in SCENE_TOPICS and type_name(source.kind) == names.MARKERS:
                markers = deserialize_message(data, source.kind).markers
                for file in self.file.attach(scene_files(each.mesh_resource for each in markers)):
                    self._warn(f"the recording lacks {file}, which cannot be read")
            self.file.add(source, self._floor, data)
