"""A client as a subscriber, and as a publisher."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from simrig_core.errors import InputError
from simrig_ros.interfaces import find_type, is_ros1_spelling, type_name
from simrig_web import limits
from simrig_web.encoding import COMPRESSIONS, Format
from simrig_web.from_json import to_message
from simrig_web.graph import refusals_of_ros
from simrig_web.names import SCENE_TOPICS
from simrig_web.ops.peer import Handlers, Peer, compression
from simrig_web.outbox import Feed, Options
from simrig_web.policies import Policies, publisher_policies, stated_policies
from simrig_web.requests import Id, Request, full_name


def _allowed_topic(peer: Peer, request: Request) -> str:
    return peer.bridge.access.topics.check(full_name(request.text("topic")))


def _message_kind(peer: Peer, request: Request, topic: str) -> Any:
    if spelling := request.text("type", ""):
        kind = find_type(spelling, "msg")
        peer.ros1 = is_ros1_spelling(spelling)
        return kind
    if known := peer.bridge.graph.topic_type(topic):
        return find_type(known, "msg")
    raise InputError(f"{topic} does not exist yet, so the request needs its type")


class Subscriber:
    """The topics that a client reads."""

    def __init__(self, peer: Peer) -> None:
        self._peer, self._topics = peer, peer.bridge.topics
        self._feeds: dict[str, Feed] = {}
        """By the client's spelling of the topic, which is echoed."""
        self.handlers: Handlers = {"subscribe": self._subscribe, "unsubscribe": self._unsubscribe}

    def close(self) -> None:
        """End every subscription."""
        for spelling in list(self._feeds):
            self._end_feed(spelling)

    def _subscribe(self, request: Request) -> None:
        topic, spelling = _allowed_topic(self._peer, request), request.text("topic")
        kind = _message_kind(self._peer, request, topic)
        wanted = Format(
            compression(request, COMPRESSIONS),
            self._peer.ros1,
            spelling,
            request.count("fragment_size", 0),
        )
        gap = request.number("throttle_rate", 0) / 1000
        options = Options(wanted, gap, request.count("queue_length", 0), stated_policies(request))
        on_lost = partial(self._lose_feed, spelling)
        feed = self._feeds.get(spelling) or Feed(self._peer.outbox, on_lost, self._warn)
        count = sum(len(each.subscriptions) for each in self._feeds.values())
        if count >= limits.SUBSCRIPTIONS and request.id not in feed.subscriptions:
            raise InputError(f"a client may have {limits.SUBSCRIPTIONS} subscriptions")
        self._topics.subscribe(topic, kind, feed, options.qos)
        self._feeds[spelling] = feed
        feed.subscriptions[request.id] = options
        self._settle(topic, feed)
        self._peer.status("info", f"subscribed to {spelling}", request.id)

    def _unsubscribe(self, request: Request) -> None:
        topic = full_name(request.text("topic"))
        matches = [
            (spelling, feed)
            for spelling, feed in self._feeds.items()
            if full_name(spelling) == topic and request.id in (None, *feed.subscriptions)
        ]
        if not matches:
            problem = f"unsubscribe: no such subscription to {topic}"
            self._peer.status("warning", problem, request.id)
        for spelling, feed in matches:
            feed.subscriptions.pop(request.id, None)
            if request.id is None or not feed.subscriptions:
                self._end_feed(spelling)
            else:
                self._settle(topic, feed)

    def _settle(self, topic: str, feed: Feed) -> None:
        feed.merge_options()
        self._topics.trim(topic, feed)

    def _end_feed(self, spelling: str) -> None:
        feed = self._feeds.pop(spelling)
        feed.close()
        self._topics.trim(full_name(spelling), feed)

    def _warn(self, text: str) -> None:
        self._peer.bridge.warn(f"subscribe: {text}")
        self._peer.status("warning", f"subscribe: {text}", None)

    def _lose_feed(self, spelling: str, reason: str) -> None:
        self._peer.bridge.warn(f"subscribe: {reason}")
        for request_id in self._feeds[spelling].subscriptions:
            self._peer.status("error", f"subscribe: {reason}", request_id)
        self._end_feed(spelling)


@dataclass
class _Advertisement:
    publisher: Any
    policies: Policies
    ids: set[Id] = field(default_factory=set)


class Publisher:
    """The topics that a client writes."""

    def __init__(self, peer: Peer) -> None:
        self._peer, self._topics = peer, peer.bridge.topics
        self._advertisements: dict[str, _Advertisement] = peer.new_advertisements()
        self.handlers: Handlers = {
            "advertise": self._advertise,
            "unadvertise": self._unadvertise,
            "publish": self._publish,
        }

    def close(self) -> None:
        """End every advertisement."""
        for advertisement in self._advertisements.values():
            self._topics.unadvertise(advertisement.publisher)

    def _advertisement(self, request: Request, topic: str, kind: Any) -> _Advertisement:
        if topic in SCENE_TOPICS:
            raise InputError(f"{topic} decides which files are served, so clients cannot write it")
        policies = publisher_policies(request)
        is_particular = request.fields.get("qos") is not None or request.switch("latch", False)
        old = self._advertisements.get(topic)
        if old is None:
            self._peer.check_room_to_advertise()
        elif old.publisher.msg_type is not kind:
            known = type_name(old.publisher.msg_type)
            raise InputError(f"{topic} has the type {known}, not {type_name(kind)}")
        elif old.policies == policies or not is_particular:
            return old
        publisher = self._topics.advertise(topic, kind, policies)
        if old:
            self._topics.unadvertise(old.publisher)
        new = _Advertisement(publisher, policies, old.ids if old else set())
        self._advertisements[topic] = new
        return new

    def _advertise(self, request: Request) -> None:
        topic = _allowed_topic(self._peer, request)
        ids = self._advertisement(request, topic, _message_kind(self._peer, request, topic)).ids
        if len(ids) >= limits.ADVERTISEMENTS and request.id not in ids:
            raise InputError(f"a client may advertise a topic {limits.ADVERTISEMENTS} times")
        ids.add(request.id)
        self._peer.status("info", f"advertised {topic}", request.id)

    def _unadvertise(self, request: Request) -> None:
        topic = full_name(request.text("topic"))
        if not (advertisement := self._advertisements.get(topic)):
            self._peer.status("warning", f"unadvertise: {topic} is not advertised", request.id)
            return
        advertisement.ids.discard(request.id)
        if request.id is None or not advertisement.ids:
            self._topics.unadvertise(self._advertisements.pop(topic).publisher)

    def _publish(self, request: Request) -> None:
        request.check_expiry()
        topic = _allowed_topic(self._peer, request)
        known = self._advertisements.get(topic)
        kind = known.publisher.msg_type if known else _message_kind(self._peer, request, topic)
        message = to_message(
            kind, request.fields.get("msg"), "msg", self._peer.bridge.graph.clock.now
        )
        publisher = (known or self._advertisement(request, topic, kind)).publisher
        with refusals_of_ros(topic):
            publisher.publish(message)
