"""A bag as it is shown: its messages in turn, and the state of the world at any moment."""

import struct
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from rclpy.serialization import deserialize_message
from std_msgs.msg import String

from simrig_description import Joint
from simrig_gazebo.joint_frames import JointFrames
from simrig_record import names
from simrig_record.names import SECOND
from simrig_record.reading.bag import Bag
from simrig_record.reading.blocks import Entry, Topic
from simrig_record.reading.frames import edges_of
from simrig_record.reading.meshes import with_moved_meshes
from simrig_ros.cdr import Reader
from simrig_web.names import SCENE_TOPICS

_MEASURED = (
    *(names.TF, names.IMAGE, names.COMPRESSED_IMAGE, "rosgraph_msgs/msg/Clock"),
    *(f"sensor_msgs/msg/{name}" for name in ("CameraInfo", "LaserScan", "PointCloud2")),
    *("nav_msgs/msg/Odometry", "simrig_msgs/msg/Contacts"),
)
"""The types that may be repeated after a jump. A command that is repeated would act again."""

_OPENING = 5 * SECOND
"""What first comes within this time is shown from the start."""

_LEAST_LOOK_BACK, _MOST_LOOK_BACK = SECOND, 15 * SECOND
"""For a frame's last place. A body at rest is in TF only now and then."""


@dataclass
class Posing:
    """Makes the TF that a bag lacks from its joint states."""

    joints: Sequence[Joint]
    frame_prefix: str
    _frames: dict[tuple[str, ...], JointFrames] = field(default_factory=dict)

    def frames_for(self, joint_state: bytes) -> bytes | None:
        """Return a serialized TFMessage, unless the state moves none of the joints."""
        try:
            state = Reader(joint_state)
            sec, nanosec, _ = state.number("i"), state.number("I"), state.string()
            moved = tuple(state.string() for _ in range(state.number("I")))
            positions = state.block("d", state.number("I")).cast("d")
        except (struct.error, IndexError):
            return None
        if moved not in self._frames:
            self._frames[moved] = JointFrames(self.joints, moved, self.frame_prefix)
        frames = self._frames[moved]
        is_usable = frames and len(positions) == len(moved)
        return frames.serialize(sec, nanosec, list(positions)) if is_usable else None


class Show:
    """`stage` makes it. Times are nanoseconds on the bag's clock.

    Attributes:
        topics: All that it has, of the bag's and its own.
        offer: What the viewer is told.
    """

    def __init__(self, bag: Bag, topics: dict[str, Topic], moved_meshes: dict[str, str]) -> None:
        self.bag, self.topics = bag, topics
        self.offer: dict[str, Any] = {}
        self._moved_meshes = moved_meshes
        self._fixed: dict[str, bytes] = {}
        self._posings: dict[str, Posing] = {}
        self._frames: dict[str, set[str]] = {}

    def fix(self, topic: str, type: str, data: bytes) -> None:
        """Give a topic one latched message, in the place of the bag's."""
        self.topics[topic], self._fixed[topic] = Topic(type, True), data

    def fixed_text(self, topic: str) -> str:
        """Return the String that a topic has been fixed to, or nothing."""
        data = self._fixed.get(topic)
        return str(deserialize_message(data, String).data) if data else ""

    def pose(self, joint_states_topic: str, posing: Posing) -> None:
        """Follow each message of this topic with one on `/tf`."""
        self._posings[joint_states_topic] = posing
        self.topics.setdefault("/tf", Topic(names.TF, False))

    def after(self, time: int, topics: Collection[str] | None = None) -> Iterator[Entry]:
        """Yield the messages that are later than a time: of all topics, or of these."""
        for entry in self.bag.forwards(self._recorded(topics), time):
            yield from self._shown(entry)

    def at(self, time: int, topics: Collection[str] | None = None) -> list[Entry]:
        """Return the messages that bring a listener up to date with a moment, in their order."""
        wanted = self.topics if topics is None else topics
        entries = [Entry(-1, name, data) for name, data in self._fixed.items() if name in wanted]
        for name in filter(self._is_state, self._recorded(topics)):
            has_parts = self.topics[name].type == names.TF or name in self._posings
            found = self._newest_parts(name, time) if has_parts else self._newest(name, time)
            entries += (shown for entry in found for shown in self._shown(entry))
        return sorted(entries, key=attrgetter("time"))

    def condensed(self, entries: Iterable[Entry]) -> list[Entry]:
        """Return those of these messages that no later one of them makes needless."""
        newest: dict[tuple[str, ...], Entry] = {}
        for entry in entries:
            frames = edges_of(entry.data) if self.topics[entry.topic].type == names.TF else ()
            newest.pop(key := (entry.topic, *frames), None)
            newest[key] = entry
        return list(newest.values())

    def _recorded(self, topics: Collection[str] | None) -> set[str]:
        wanted = set(self.topics if topics is None else topics)
        wanted |= self._posings.keys() if "/tf" in wanted else set()
        taken = self._fixed.keys() | {names.SCENARIO_TOPIC}
        return (wanted & self.topics.keys() & self.bag.topics.keys()) - taken

    def _shown(self, entry: Entry) -> Iterator[Entry]:
        if self._moved_meshes and entry.topic in SCENE_TOPICS:
            entry = entry._replace(data=with_moved_meshes(entry.data, self._moved_meshes))
        yield entry
        if entry.topic in self._posings and (
            frames := self._posings[entry.topic].frames_for(entry.data)
        ):
            yield Entry(entry.time, "/tf", frames)

    def _is_measured(self, name: str) -> bool:
        return self.topics[name].type in _MEASURED or name.endswith("/joint_states")

    def _is_state(self, name: str) -> bool:
        return self._is_measured(name) or (self.topics[name].is_latched and name != "/rosout")

    def _newest(self, name: str, time: int) -> list[Entry]:
        if newest := next(self.bag.backwards(name, time), None):
            return [newest]
        is_setting = name in (*SCENE_TOPICS, "/sea/state") or name.endswith("/robot_description")
        first = (
            next(self.bag.forwards([name]), None) if is_setting or self._is_measured(name) else None
        )
        return [first] if first and (is_setting or first.time < self.bag.start + _OPENING) else []

    def _newest_parts(self, name: str, time: int) -> list[Entry]:
        """Return the newest message for each frame, on a topic that several publishers share."""
        if name not in self._frames:
            self._frames[name] = {f for e in self._opening(name) for f in self._parts_of(e)}
        known, placed, entries = self._frames[name], set[str](), []

        def consider(entry: Entry) -> None:
            if not (parts := self._parts_of(entry)) <= placed:
                placed.update(parts)
                entries.append(entry)

        for entry in self.bag.backwards(name, time):
            look_back = _LEAST_LOOK_BACK if known <= placed else _MOST_LOOK_BACK
            if entries and entry.time < entries[0].time - look_back:
                break
            consider(entry)
        entries.reverse()
        if time < self.bag.start + _OPENING and not known <= placed:
            earlier, entries = entries, []
            for entry in self._opening(name):
                consider(entry)
            # Later than all that has happened, these would undo it for the frames that they share.
            entries = [*(each._replace(time=-1) for each in reversed(entries)), *earlier]
        known |= placed
        return entries

    def _opening(self, name: str) -> Iterator[Entry]:
        for entry in self.bag.forwards([name]):
            if entry.time >= self.bag.start + _OPENING:
                return
            yield entry

    def _parts_of(self, entry: Entry) -> set[str]:
        posing = self._posings.get(entry.topic)
        return set(edges_of((posing.frames_for(entry.data) or b"") if posing else entry.data))
