"""Subscribes to the selected topics as they appear, and hands their messages over in batches."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from simrig_core.errors import InputError
from simrig_record.writing.bag_file import Source
from simrig_record.writing.selection import Selection
from simrig_ros.interfaces import find_type, full_definition
from simrig_ros.readers import Backlog

_DEPTH = 2000
"""Messages of one topic that may wait while the disk is busy."""


class _Line(NamedTuple):
    source: Source
    backlog: Backlog


class Tap:
    """It listens only to topics that have a publisher.

    `ros2 topic pub` sends as soon as it has found any subscriber, which must then be the robot.
    """

    def __init__(self, node: Node, selection: Selection, warn: Callable[[str], object]) -> None:
        self._node, self._selection, self._warn = node, selection, warn
        self._lines: dict[str, _Line] = {}
        self._publishers: dict[str, int] = {}
        self._refused: set[str] = set()
        self._left_over: list[tuple[int, Source, bytes]] = []
        self._seen: set[str] = set()

    def look(self) -> None:
        """Follow the changes of the ROS graph."""
        types = {topic: kinds[0] for topic, kinds in self._node.get_topic_names_and_types()}
        self._seen |= types.keys()
        for topic in self._selection.of(types) - self._refused:
            count = self._node.count_publishers(topic)
            if count > self._publishers.get(topic, 0):
                try:
                    self._follow(topic)
                except (InputError, OSError, RuntimeError) as error:
                    self._refused.add(topic)
                    self._warn(f"{topic} is not recorded: {error}")
            self._publishers[topic] = count

    @property
    def unmatched(self) -> list[str]:
        """The patterns that no topic has fitted."""
        return self._selection.unmatched(self._seen)

    def take(self) -> list[tuple[int, Source, bytes]]:
        """Return what has come since the last call, with the wall clock's times, in their order."""
        batch, self._left_over = self._left_over, []
        for line in self._lines.values():
            batch += _messages(line)
        return sorted(batch, key=itemgetter(0))

    def close(self) -> None:
        """Unsubscribe, so that nothing is rendered or published for a recording's sake."""
        while self._lines:
            self._node.destroy_subscription(self._lines.popitem()[1].backlog.subscription)

    def _follow(self, topic: str) -> None:
        if not (publishers := self._node.get_publishers_info_by_topic(topic)):
            return
        earlier = self._lines.get(topic)
        kind = earlier.source.kind if earlier else find_type(publishers[0].topic_type, "msg")
        full_definition(kind)  # Without it, no reader could decode the messages.
        offers = [each.qos_profile for each in publishers]
        source, profile = Source(topic, kind, offers, _hash(publishers[0])), _fitting(offers)
        if earlier and _fits(earlier.backlog.subscription.qos_profile, profile):
            self._lines[topic] = earlier._replace(source=source)
            return
        self._lines[topic] = _Line(source, Backlog(self._node, kind, topic, profile))
        if earlier:
            self._left_over += _messages(earlier)
            self._node.destroy_subscription(earlier.backlog.subscription)


def _messages(line: _Line) -> list[tuple[int, Source, bytes]]:
    return [(facts["received_timestamp"], line.source, data) for data, facts in line.backlog.take()]


def _hash(publisher: Any) -> str:
    found = publisher.topic_type_hash
    return f"RIHS{found.version:02}_{bytes(found.value).hex()}" if found.version > 0 else ""


def _fitting(offers: list[QoSProfile]) -> QoSProfile:
    """Return the most that a subscriber can ask of all these publishers."""
    profile = QoSProfile(depth=_DEPTH)
    if any(offer.reliability != ReliabilityPolicy.RELIABLE for offer in offers):
        profile.reliability = ReliabilityPolicy.BEST_EFFORT
    if all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers):
        profile.durability = DurabilityPolicy.TRANSIENT_LOCAL
    return profile


def _fits(asked: QoSProfile, most: QoSProfile) -> bool:
    return asked.reliability in (most.reliability, ReliabilityPolicy.BEST_EFFORT) and (
        asked.durability in (most.durability, DurabilityPolicy.VOLATILE)
    )
