"""Calls ROS services for clients, and offers clients' services to ROS."""

import asyncio
import itertools
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any

from rclpy.qos import QoSProfile

from simrig_core.errors import InputError
from simrig_ros.interfaces import find_type, type_name
from simrig_web import limits
from simrig_web.graph import LINGER_SECONDS, Graph, refusals_of_ros
from simrig_web.polling import poll

DISCOVERY_SECONDS = 2.0
"""How long a call waits for a service that is not known yet."""

IDLE_SECONDS = 30.0
"""How long a DDS client is kept for the next call."""

_QOS = QoSProfile(depth=limits.QUEUE_LENGTH)
"""With ROS's depth of 10, DDS would drop most of a burst of calls or answers."""

_call_ids = itertools.count(1)


def new_caller(graph: Graph, name: str, kind: Any) -> Any:
    """Return a new rclpy client of a service."""
    with refusals_of_ros(name):
        return graph.node.create_client(kind, name, qos_profile=_QOS)


async def exchange(caller: Any, request: Any, is_served: Callable[[], object]) -> Any:
    """Send a request, and wait for the response for as long as its server is there."""
    loop, answered = asyncio.get_running_loop(), asyncio.Event()
    future = caller.call_async(request)
    future.add_done_callback(lambda _: loop.call_soon_threadsafe(answered.set))
    try:
        while not future.done():
            try:
                async with asyncio.timeout(DISCOVERY_SECONDS):
                    await answered.wait()
            except TimeoutError:
                if not is_served() and not future.done():
                    raise InputError(f"{caller.srv_name} ended with no answer") from None
    finally:
        caller.remove_pending_request(future)
    return future.result()


class Services:
    """Calls any service in the graph."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._callers: dict[tuple[str, Any], Any] = {}
        self._uses: Counter[tuple[str, Any]] = Counter()
        self._idle_timers: dict[tuple[str, Any], asyncio.TimerHandle] = {}

    async def kind_of(self, name: str) -> Any:
        """Return the class of a running service."""
        if not await poll(lambda: self._graph.node.count_services(name), DISCOVERY_SECONDS):
            raise InputError(f"there is no service {name}")
        return find_type(dict(self._graph.node.get_service_names_and_types())[name][0], "srv")

    async def call(self, name: str, kind: Any, request: Any) -> Any:
        """Return the response. The caller limits the wait, by cancelling."""
        key = (name, kind)
        if key not in self._callers:
            self._callers[key] = new_caller(self._graph, name, kind)
        if timer := self._idle_timers.pop(key, None):
            timer.cancel()
        self._uses[key] += 1
        try:
            caller = self._callers[key]
            if not await poll(caller.service_is_ready, DISCOVERY_SECONDS):
                raise InputError(f"there is no service {name}")
            return await exchange(caller, request, caller.service_is_ready)
        finally:
            self._uses[key] -= 1
            if not self._uses[key]:
                self._idle_timers[key] = self._graph.loop.call_later(IDLE_SECONDS, self._drop, key)

    def _drop(self, key: tuple[str, Any]) -> None:
        del self._idle_timers[key], self._uses[key]
        self._graph.destroy(self._graph.node.destroy_client, self._callers.pop(key))


class DeferredService:
    """A ROS service whose calls come to the event loop, and are answered at any later time."""

    def __init__(
        self, graph: Graph, name: str, kind: Any, begin: Callable[[Any, Any], None]
    ) -> None:
        """`begin` takes a request, and the header that `respond` needs."""
        self._graph, self._begin = graph, begin
        self._is_closed = False
        self._needed_until = 0.0
        self._is_set_up = threading.Event()
        with refusals_of_ros(name):
            self._service = graph.node.create_service(kind, name, self._defer, qos_profile=_QOS)
        self._send_response = self._service.send_response
        self._service.send_response = self._hand_over
        self._is_set_up.set()

    def _defer(self, request: Any, _: Any) -> Any:
        # rclpy sends whatever the callback returns, at once. To answer later we return the request,
        # and stand in for the method that would send it.
        self._is_set_up.wait()
        return request

    def _hand_over(self, request: Any, header: Any) -> None:
        self._graph.loop.call_soon_threadsafe(self._take, request, header)

    def _take(self, request: Any, header: Any) -> None:
        if not self._is_closed:
            self._begin(request, header)

    def respond(self, response: Any, header: Any) -> None:
        """Answer a call."""
        self._send_response(response, header)
        self._needed_until = self._graph.loop.time() + LINGER_SECONDS

    def close(self) -> None:
        """Take no more calls, and leave the graph once the last answer has had time to arrive."""
        self._is_closed = True
        graph = self._graph
        graph.loop.call_at(
            self._needed_until, graph.destroy, graph.node.destroy_service, self._service
        )


class ClientService:
    """A ROS service that a client answers.

    ROS has no failed call, so a call that the client fails, or leaves, gets the default response.
    """

    def __init__(self, graph: Graph, name: str, kind: Any, ask: Callable[[str, Any], None]) -> None:
        """`ask` passes a call's id and request on to the client."""
        self._graph, self.kind, self._ask = graph, kind, ask
        self._waiting: dict[str, tuple[Any, asyncio.TimerHandle]] = {}
        if (taken := graph.service_types().get(name)) and taken != type_name(kind):
            raise InputError(f"{name} has the type {taken}, not {type_name(kind)}")
        self._service = DeferredService(graph, name, kind, self._begin)

    def _begin(self, request: Any, header: Any) -> None:
        call_id = f"service_request:{next(_call_ids)}"
        timer = self._graph.loop.call_later(limits.CALL_SECONDS, self.answer, call_id, None)
        self._waiting[call_id] = (header, timer)
        if len(self._waiting) > limits.CALLS:
            self.answer(call_id, None)
        else:
            self._ask(call_id, request)

    def answer(self, call_id: object, response: Any) -> None:
        """Send the response to a call, or for None the default one."""
        if not isinstance(call_id, str) or call_id not in self._waiting:
            raise InputError(f"no call with the id {call_id!r} waits for an answer")
        header, timer = self._waiting.pop(call_id)
        timer.cancel()
        self._service.respond(self.kind.Response() if response is None else response, header)

    def close(self) -> None:
        """Answer the calls that wait, and leave the graph."""
        for call_id in list(self._waiting):
            self.answer(call_id, None)
        self._service.close()
