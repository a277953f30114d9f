"""The DDS readers and writers behind clients' subscriptions and advertisements."""

from collections import deque
from collections.abc import Hashable
from typing import Any, NamedTuple

from rclpy.event_handler import PublisherEventCallbacks
from rclpy.qos import DurabilityPolicy, QoSProfile

from simrig_core.errors import InputError
from simrig_core.files import MEBIBYTE
from simrig_ros.interfaces import type_name
from simrig_web import limits
from simrig_web.encoding import Sample
from simrig_web.graph import LINGER_SECONDS, Graph, refusals_of_ros
from simrig_web.outbox import Feed
from simrig_web.policies import Policies, mismatch, reader_policies

LOOK_SECONDS = 0.1
"""Between two counts of a topic's publishers."""

THOROUGH_SECONDS = 1.0
"""Between two looks at their QoS while the count stays, in case one has replaced another."""

_DEPTH = 100
_DEPTH_OF_LARGE = 10
_LARGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/PointCloud2")
_INBOX_BYTES = 16 * MEBIBYTE
_SHARED_SAMPLES = 4

_USUAL_OFFER = QoSProfile(depth=1)
"""Stands for the publishers of a topic that has none, so that a first message is not missed."""


_Wish = Policies | None
"""A subscription's `qos`, if it gave one."""


class _Reader(NamedTuple):
    policies: Policies
    owner: Feed | None
    """The one feed that a transient-local reader serves. A volatile one is shared."""


class _Topic:
    """A topic that clients subscribe to.

    No single QoS matches every publisher and also gets all that it offers, so each wish has a
    reader for each kind of publisher that has been seen. Transient-local readers are not shared:
    DDS then replays to each new client just what the publishers hold at that moment.
    """

    def __init__(self, graph: Graph, name: str, kind: Any) -> None:
        self._graph, self._name, self.kind = graph, name, kind
        self.feeds: dict[Feed, dict[_Wish, set[_Reader]]] = {}
        self._readers: dict[_Reader, Any] = {}
        self._inbox: deque[tuple[_Reader, Hashable, bytes]] = deque()
        self._is_drain_due = False
        self._samples: dict[Hashable, Sample] = {}
        self._count = 0
        self._publisher_count, self._matched_at = 0, 0.0

    def look(self) -> None:
        """Match the publishers, if they may have changed."""
        is_stale = self._graph.loop.time() - self._matched_at > THOROUGH_SECONDS
        if is_stale or self._graph.node.count_publishers(self._name) != self._publisher_count:
            self.match_publishers()

    def match_publishers(self) -> None:
        """Add the readers that are missing. Raises InputError if the type proves wrong."""
        found = self._graph.node.get_publishers_info_by_topic(self._name)
        self._publisher_count, self._matched_at = len(found), self._graph.loop.time()
        offers = [end.qos_profile for end in found if end.topic_type == type_name(self.kind)]
        if found and not offers:
            wrong = type_name(self.kind)
            raise InputError(f"{self._name} has the type {found[0].topic_type}, not {wrong}")
        for feed, wishes in self.feeds.items():
            for wish, readers in wishes.items():
                for offer in offers or ([] if readers else [_USUAL_OFFER]):
                    reader = self._reader_for(feed, wish, offer)
                    if reader not in self._readers:
                        with refusals_of_ros(self._name):
                            self._readers[reader] = self._create(reader)
                    readers.add(reader)
                    if offers and (reason := mismatch(offer, reader.policies)):
                        feed.warn(f"a publisher of {self._name} is not heard: {reason}")

    def _reader_for(self, feed: Feed, wish: _Wish, offer: QoSProfile) -> _Reader:
        policies = reader_policies(wish, offer)
        depth = _DEPTH_OF_LARGE if type_name(self.kind) in _LARGE_TYPES else _DEPTH
        is_replayed = policies.durability == DurabilityPolicy.TRANSIENT_LOCAL
        return _Reader(
            policies._replace(depth=policies.depth or depth), feed if is_replayed else None
        )

    def keep(self, feed: Feed, wishes: set[_Wish]) -> None:
        """Forget a feed's other wishes, and destroy the readers that no longer serve any."""
        self.feeds[feed] = {wish: each for wish, each in self.feeds[feed].items() if wish in wishes}
        if not self.feeds[feed]:
            del self.feeds[feed]
        needed = set().union(*(each for kept in self.feeds.values() for each in kept.values()))
        for reader in self._readers.keys() - needed:
            self._graph.destroy_reader(self._readers.pop(reader))

    def _create(self, reader: _Reader) -> Any:
        def receive(cdr: bytes, info: dict[str, Any]) -> None:  # On the readers' thread.
            identity = (info["source_timestamp"], info.get("publication_sequence_number"))
            self._inbox.append((reader, identity, cdr))
            if len(self._inbox) > max(2, min(limits.QUEUE_LENGTH, _INBOX_BYTES // len(cdr))):
                self._take()
            if not self._is_drain_due:
                self._is_drain_due = True
                self._graph.loop.call_soon_threadsafe(self._drain)

        return self._graph.readers.add(self.kind, self._name, reader.policies.profile(), receive)

    def _take(self) -> tuple[_Reader, Hashable, bytes] | None:
        try:
            return self._inbox.popleft()
        except IndexError:  # Both threads take, so a look beforehand would prove nothing.
            return None

    def _drain(self) -> None:
        self._is_drain_due = False
        for _ in range(len(self._inbox)):
            if taken := self._take():
                reader, identity, cdr = taken
                sample = self._sample(identity, cdr)
                for feed, wishes in self.feeds.items():
                    if any(reader in readers for readers in wishes.values()):
                        feed.push(identity, sample)

    def _sample(self, identity: Hashable, cdr: bytes) -> Sample:
        """Return one Sample for a message, through however many readers it comes."""
        if identity in self._samples:
            return self._samples[identity]
        sample = Sample(self.kind, cdr, self._count, self._graph.clock.now())
        self._count += 1
        if len(self._readers) > 1 or any(reader.owner for reader in self._readers):
            self._samples[identity] = sample
            if len(self._samples) > _SHARED_SAMPLES:
                del self._samples[next(iter(self._samples))]
        return sample


class Topics:
    """Every topic that some client reads or writes."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._topics: dict[str, _Topic] = {}
        self._lingering: list[Any] = []
        self._is_look_due = False

    def subscribe(self, name: str, kind: Any, feed: Feed, qos: Policies | None) -> None:
        """Give a feed the topic's messages. Doing so again with one `qos` only checks the type."""
        topic = self._topics.get(name) or _Topic(self._graph, name, kind)
        if topic.kind is not kind:
            raise InputError(f"{name} has the type {type_name(topic.kind)}, not {type_name(kind)}")
        wishes = topic.feeds.setdefault(feed, {})
        if qos in wishes:
            return
        wishes[qos] = set()
        self._topics[name] = topic
        try:
            with self._graph.joining(name, kind):
                topic.match_publishers()
        except InputError:
            self.trim(name, feed)
            raise
        self._look_later()

    def trim(self, name: str, feed: Feed) -> None:
        """Undo each `subscribe` that none of the feed's subscriptions needs any more."""
        self._topics[name].keep(feed, {options.qos for options in feed.subscriptions.values()})
        if not self._topics[name].feeds:
            del self._topics[name]

    def _look_later(self) -> None:
        if self._topics and not self._is_look_due:
            self._is_look_due = True
            self._graph.loop.call_later(LOOK_SECONDS, self._look)

    def _look(self) -> None:
        self._is_look_due = False
        self._look_later()
        for topic in list(self._topics.values()):
            try:
                topic.look()
            except InputError as error:
                # DDS allows a process one type for a topic: a wrong guess would lock others out.
                for feed in list(topic.feeds):
                    feed.lose(str(error))

    def advertise(self, name: str, kind: Any, policies: Policies) -> Any:
        """Return a new publisher."""
        profile = policies.profile()
        events = PublisherEventCallbacks(use_default_callbacks=False)
        with self._graph.joining(name, kind):
            return self._graph.node.create_publisher(kind, name, profile, event_callbacks=events)

    def unadvertise(self, publisher: Any) -> None:
        """Destroy a publisher, a moment from now."""
        self._lingering.append(publisher)
        self._graph.loop.call_later(LINGER_SECONDS, self._destroy, publisher)
        if len(self._lingering) > limits.ADVERTISEMENTS:
            self._destroy(self._lingering[0])

    def _destroy(self, publisher: Any) -> None:
        if publisher in self._lingering:
            self._lingering.remove(publisher)
            self._graph.destroy(self._graph.node.destroy_publisher, publisher)
