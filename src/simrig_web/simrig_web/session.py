"""One client's conversation: the ops of the rosbridge v2 protocol."""

import asyncio
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from simrig_core.errors import InputError, unknown_choice
from simrig_web import limits
from simrig_web.access import Access
from simrig_web.encoding import COMPRESSIONS, Format, cbor_frame, json_frames, to_values
from simrig_web.from_json import to_message
from simrig_web.graph import Graph, refusals_of_ros
from simrig_web.interfaces import find_type, is_ros1_spelling, type_name
from simrig_web.outbox import Feed, Options, Outbox
from simrig_web.requests import ACTION_OPS, Fragments, Id, Request, full_name, parse_request
from simrig_web.rosapi import Rosapi
from simrig_web.scene_files import SCENE_TOPIC
from simrig_web.services import ClientService, Services
from simrig_web.topics import Topics

LEVELS = ("info", "warning", "error", "none")

_DEFAULT_DEPTH = 100

_PARTING_SECONDS = 5.0
"""How long the calls of a client that has left may take to reach their services."""


@dataclass(frozen=True)
class Bridge:
    """What all sessions share."""

    graph: Graph
    access: Access
    topics: Topics
    services: Services
    rosapi: Rosapi
    warn: Callable[[str], None]


@dataclass
class _Advertisement:
    publisher: Any
    is_latched: bool
    ids: set[Id] = field(default_factory=set)


class Session:
    """All that one client subscribes to, advertises and waits for."""

    def __init__(self, bridge: Bridge, outbox: Outbox) -> None:
        self._bridge, self._outbox = bridge, outbox
        self._feeds: dict[str, Feed] = {}
        """By the client's spelling of the topic, which is echoed."""
        self._advertisements: dict[str, _Advertisement] = {}
        self._services: dict[str, ClientService] = {}
        self._calls: set[asyncio.Task[None]] = set()
        self._fragments = Fragments()
        self._level = "error"
        self._ros1 = False
        """Whether the client last named a type the ROS 1 way."""
        self._ops: dict[str, Callable[[Request], None]] = {
            "advertise": self._advertise,
            "unadvertise": self._unadvertise,
            "publish": self._publish,
            "subscribe": self._subscribe,
            "unsubscribe": self._unsubscribe,
            "call_service": self._call_service,
            "advertise_service": self._advertise_service,
            "unadvertise_service": self._unadvertise_service,
            "service_response": self._service_response,
            "fragment": self._fragment,
            "set_level": self._set_level,
            "status": lambda _: None,
        }

    def handle(self, text: str | bytes, *, is_reassembled: bool = False) -> None:
        """Carry out one request, or tell the client what is wrong with it."""
        request_id, prefix = None, ""
        try:
            request = parse_request(text)
            request_id, op = request.id, request.text("op")
            if op in ACTION_OPS:
                raise InputError(f"{op}: this server does not support actions")
            if op not in self._ops:
                raise unknown_choice("op", op, self._ops)
            prefix = f"{op}: "
            if op == "fragment" and is_reassembled:
                raise InputError("fragments cannot hold fragments")
            self._ops[op](request)
        except Exception as error:
            self._status("error", prefix + self._explain(error, prefix), request_id)

    def close(self) -> None:
        """Undo all that the client did. Calls that it has made still go out."""
        for spelling in list(self._feeds):
            self._end_feed(spelling)
        for advertisement in self._advertisements.values():
            self._bridge.topics.unadvertise(advertisement.publisher)
        for service in self._services.values():
            service.close()
        for call in self._calls:
            self._bridge.graph.loop.call_later(_PARTING_SECONDS, call.cancel)

    def _explain(self, error: Exception, prefix: str) -> str:
        """Log a failure, and return its text. Even a bug must cost only the one request."""
        text = str(error)
        if not isinstance(error, InputError):
            traceback.print_exception(error)
            text = f"internal error: {error!r:.200}"
        self._bridge.warn(prefix + text)
        return text

    def _send(self, op: str, request_id: Id, **fields: object) -> None:
        self._outbox.reply(json_frames(_op(op, request_id, **fields)))

    def _status(self, level: str, text: str, request_id: Id) -> None:
        if LEVELS.index(level) >= LEVELS.index(self._level):
            self._send("status", request_id, level=level, msg=text)

    def _set_level(self, request: Request) -> None:
        self._level = request.choice("level", LEVELS)

    def _fragment(self, request: Request) -> None:
        if (whole := self._fragments.add(request)) is not None:
            self.handle(whole, is_reassembled=True)

    def _topic(self, request: Request) -> str:
        return self._bridge.access.topics.check(full_name(request.text("topic")))

    def _message_kind(self, request: Request, topic: str) -> Any:
        if spelling := request.text("type", ""):
            kind = find_type(spelling, "msg")
            self._ros1 = is_ros1_spelling(spelling)
            return kind
        if known := self._bridge.graph.topic_type(topic):
            return find_type(known, "msg")
        raise InputError(f"{topic} does not exist yet, so the request needs its type")

    def _subscribe(self, request: Request) -> None:
        topic, spelling = self._topic(request), request.text("topic")
        kind = self._message_kind(request, topic)
        wanted = Format(
            _compression(request, COMPRESSIONS),
            self._ros1,
            spelling,
            request.count("fragment_size", 0),
        )
        gap = request.number("throttle_rate", 0) / 1000
        options = Options(wanted, gap, request.count("queue_length", 0))
        on_lost = partial(self._lose_feed, spelling)
        feed = self._feeds.get(spelling) or Feed(self._outbox, on_lost)
        count = sum(len(each.subscriptions) for each in self._feeds.values())
        if count >= limits.SUBSCRIPTIONS and request.id not in feed.subscriptions:
            raise InputError(f"a client may have {limits.SUBSCRIPTIONS} subscriptions")
        self._bridge.topics.subscribe(topic, kind, feed)
        self._feeds[spelling] = feed
        feed.subscriptions[request.id] = options
        feed.merge_options()
        self._status("info", f"subscribed to {spelling}", request.id)

    def _unsubscribe(self, request: Request) -> None:
        topic = full_name(request.text("topic"))
        matches = [
            (spelling, feed)
            for spelling, feed in self._feeds.items()
            if full_name(spelling) == topic and request.id in (None, *feed.subscriptions)
        ]
        if not matches:
            self._status("warning", f"unsubscribe: no such subscription to {topic}", request.id)
        for spelling, feed in matches:
            feed.subscriptions.pop(request.id, None)
            if request.id is None or not feed.subscriptions:
                self._end_feed(spelling)
            else:
                feed.merge_options()

    def _end_feed(self, spelling: str) -> None:
        feed = self._feeds.pop(spelling)
        feed.close()
        self._bridge.topics.unsubscribe(full_name(spelling), feed)

    def _lose_feed(self, spelling: str, reason: str) -> None:
        self._bridge.warn(f"subscribe: {reason}")
        for request_id in self._feeds[spelling].subscriptions:
            self._status("error", f"subscribe: {reason}", request_id)
        self._end_feed(spelling)

    def _check_room_to_advertise(self) -> None:
        if len(self._advertisements) + len(self._services) >= limits.ADVERTISEMENTS:
            raise InputError(f"a client may advertise {limits.ADVERTISEMENTS} topics and services")

    def _advertisement(self, request: Request, topic: str, kind: Any) -> _Advertisement:
        if topic == SCENE_TOPIC:
            raise InputError(f"{topic} decides which files are served, so clients cannot write it")
        is_latched = request.switch("latch", False)
        depth = min(request.count("queue_size", 0) or _DEFAULT_DEPTH, limits.QUEUE_LENGTH)
        old = self._advertisements.get(topic)
        if old is None:
            self._check_room_to_advertise()
        elif old.publisher.msg_type is not kind:
            known = type_name(old.publisher.msg_type)
            raise InputError(f"{topic} has the type {known}, not {type_name(kind)}")
        elif old.is_latched or not is_latched:
            return old
        publisher = self._bridge.topics.advertise(
            topic, kind, is_latched=is_latched, depth=1 if is_latched else depth
        )
        if old:
            self._bridge.topics.unadvertise(old.publisher)
        new = _Advertisement(publisher, is_latched, old.ids if old else set())
        self._advertisements[topic] = new
        return new

    def _advertise(self, request: Request) -> None:
        topic = self._topic(request)
        ids = self._advertisement(request, topic, self._message_kind(request, topic)).ids
        if len(ids) >= limits.ADVERTISEMENTS and request.id not in ids:
            raise InputError(f"a client may advertise a topic {limits.ADVERTISEMENTS} times")
        ids.add(request.id)
        self._status("info", f"advertised {topic}", request.id)

    def _unadvertise(self, request: Request) -> None:
        topic = full_name(request.text("topic"))
        if not (advertisement := self._advertisements.get(topic)):
            self._status("warning", f"unadvertise: {topic} is not advertised", request.id)
            return
        advertisement.ids.discard(request.id)
        if request.id is None or not advertisement.ids:
            self._bridge.topics.unadvertise(self._advertisements.pop(topic).publisher)

    def _publish(self, request: Request) -> None:
        topic = self._topic(request)
        known = self._advertisements.get(topic)
        kind = known.publisher.msg_type if known else self._message_kind(request, topic)
        message = to_message(kind, request.fields.get("msg"), "msg", self._bridge.graph.now)
        publisher = (known or self._advertisement(request, topic, kind)).publisher
        with refusals_of_ros(topic):
            publisher.publish(message)

    def _call_service(self, request: Request) -> None:
        spelling = request.text("service")
        if len(self._calls) >= limits.CALLS:
            problem = f"a client may wait for {limits.CALLS} calls at once"
            self._send(
                "service_response", request.id, service=spelling, values=problem, result=False
            )
            return
        call = self._bridge.graph.loop.create_task(self._answer_call(request, spelling))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)

    async def _answer_call(self, request: Request, spelling: str) -> None:
        """A failure is a response too: a client would wait for ever after a mere status."""
        response = partial(_op, "service_response", request.id, service=spelling)
        try:
            is_cbor = _compression(request, ("none", "cbor")) == "cbor"
            fragment_size = request.count("fragment_size", 0)
            seconds = request.number("timeout", 0) or limits.CALL_SECONDS
            try:
                async with asyncio.timeout(seconds):
                    values = await self._call(request, full_name(spelling), is_cbor)
            except TimeoutError:
                raise InputError(f"{spelling} gave no answer in {seconds:g} s") from None
            success = response(values=values, result=True)
            frames = cbor_frame(success) if is_cbor else json_frames(success, fragment_size)
        except Exception as error:
            problem = self._explain(error, "call_service: ")
            frames = json_frames(response(values=problem, result=False))
        self._outbox.reply(frames)

    async def _call(self, request: Request, name: str, is_cbor: bool) -> dict[str, Any]:
        bridge = self._bridge
        arguments = {} if request.fields.get("args") is None else request.fields["args"]
        if name in bridge.rosapi.names:
            return await bridge.rosapi.call(name, arguments)
        kind = await bridge.services.kind_of(bridge.access.services.check(name))
        spelling = request.text("type", "")
        if spelling and find_type(spelling, "srv") is not kind:
            raise InputError(f"{name} has the type {type_name(kind)}, not {spelling}")
        message = to_message(kind.Request, arguments, "args", bridge.graph.now)
        ros1 = is_ros1_spelling(spelling) if spelling else self._ros1
        return to_values(
            await bridge.services.call(name, kind, message), is_cbor=is_cbor, ros1=ros1
        )

    def _advertise_service(self, request: Request) -> None:
        spelling, type_spelling = request.text("service"), request.text("type")
        name = self._bridge.access.services.check(full_name(spelling))
        kind = find_type(type_spelling, "srv")

        def ask(call_id: str, message: Any) -> None:
            arguments = to_values(message, ros1=is_ros1_spelling(type_spelling))
            self._send("call_service", call_id, service=spelling, args=arguments)

        if name not in self._services or self._services[name].kind is not kind:
            self._check_room_to_advertise()
            self._services[name] = ClientService(self._bridge.graph, name, kind, ask)
        self._status("info", f"advertised {name}", request.id)

    def _unadvertise_service(self, request: Request) -> None:
        name = full_name(request.text("service"))
        if name in self._services:
            self._services.pop(name).close()
        else:
            self._status("warning", f"unadvertise_service: {name} is not advertised", request.id)

    def _service_response(self, request: Request) -> None:
        name = full_name(request.text("service"))
        if not (service := self._services.get(name)):
            raise InputError(f"this client does not advertise {name}")
        response = None
        try:
            if request.switch("result", True):
                values = request.fields.get("values") or {}
                now = self._bridge.graph.now
                response = to_message(service.kind.Response, values, "values", now)
        finally:
            service.answer(request.id, response)


def _op(op: str, request_id: Id, **fields: object) -> dict[str, object]:
    return {"op": op, **({} if request_id is None else {"id": request_id}), **fields}


def _compression(request: Request, valid: tuple[str, ...]) -> str:
    if request.text("compression", "") == "png":
        raise InputError("this server does not support png compression; use cbor")
    return request.choice("compression", valid) if request.text("compression", "") else "none"
