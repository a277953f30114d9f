"""What every op needs: the server's shared parts, and the way back to one client."""

import asyncio
import traceback
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from simrig_core.errors import InputError
from simrig_web import limits
from simrig_web.access import Access
from simrig_web.client_actions import ClientActions
from simrig_web.encoding import cbor_frame, json_frames
from simrig_web.graph import Graph
from simrig_web.outbox import Outbox
from simrig_web.remote_actions import RemoteActions
from simrig_web.requests import Id, Request
from simrig_web.rosapi import Rosapi
from simrig_web.services import Services
from simrig_web.topics import Topics

LEVELS = ("info", "warning", "error", "none")

_PARTING_SECONDS = 5.0
"""How long the requests of a client that has left may take to reach ROS."""

Handlers = dict[str, Callable[[Request], None]]
"""By the name of the op."""


class Role(Protocol):
    """Some ops, and what one client holds through them."""

    handlers: Handlers

    def close(self) -> None:
        """Give it all up: the client has left."""


@dataclass(frozen=True)
class Bridge:
    """What all sessions share."""

    graph: Graph
    access: Access
    topics: Topics
    services: Services
    remote_actions: RemoteActions
    client_actions: ClientActions
    rosapi: Rosapi
    warn: Callable[[str], None]


class Packing(NamedTuple):
    """How a client wants the answers to one request."""

    is_cbor: bool = False
    fragment_size: int = 0

    @classmethod
    def of(cls, request: Request) -> "Packing":
        """Return what a request asks for."""
        is_cbor = compression(request, ("none", "cbor")) == "cbor"
        return cls(is_cbor, request.count("fragment_size", 0))


_PLAIN = Packing()


class Peer:
    """One client, as its ops see it."""

    def __init__(self, bridge: Bridge, outbox: Outbox) -> None:
        self.bridge, self.outbox = bridge, outbox
        self.level = "error"
        self.ros1 = False
        """Whether the client last named a message type the ROS 1 way."""
        self._advertised: list[dict[str, Any]] = []

    def send(self, op: str, request_id: Id, packing: Packing = _PLAIN, **fields: object) -> None:
        """Send an op that must not be lost."""
        whole = {"op": op, **({} if request_id is None else {"id": request_id}), **fields}
        self.outbox.reply(
            cbor_frame(whole) if packing.is_cbor else json_frames(whole, packing.fragment_size)
        )

    def status(self, level: str, text: str, request_id: Id) -> None:
        """Send a status, if the client wants those of this level."""
        if LEVELS.index(level) >= LEVELS.index(self.level):
            self.send("status", request_id, level=level, msg=text)

    def explain(self, error: Exception, prefix: str) -> str:
        """Log a failure, and return its text. Even a bug must cost only the one request."""
        text = str(error)
        if not self.bridge.graph.node.context.ok():  # A signal shuts ROS down under any request.
            return "the server is stopping"
        if not isinstance(error, InputError):
            traceback.print_exception(error)
            text = f"internal error: {error!r:.200}"
        self.bridge.warn(prefix + text)
        return text

    def new_advertisements(self) -> dict[str, Any]:
        """Return an empty table, whose entries count towards the client's limit."""
        self._advertised.append({})
        return self._advertised[-1]

    def check_room_to_advertise(self) -> None:
        """Raise InputError if those tables are full."""
        if sum(map(len, self._advertised)) >= limits.ADVERTISEMENTS:
            most = limits.ADVERTISEMENTS
            raise InputError(f"a client may advertise {most} topics, services and actions")


class Errands:
    """The tasks that wait for ROS on a client's behalf."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._tasks)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run some work in the background."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def wind_down(self) -> None:
        """Stop waiting soon. What a client sent just before it left must still go out."""
        for task in self._tasks:
            task.get_loop().call_later(_PARTING_SECONDS, task.cancel)


def compression(request: Request, valid: tuple[str, ...]) -> str:
    """Return the compression that a request asks for."""
    if request.text("compression", "") == "png":
        raise InputError("this server does not support png compression; use cbor")
    return request.choice("compression", valid) if request.text("compression", "") else "none"
