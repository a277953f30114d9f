"""A client as the caller of services, and as their provider."""

import asyncio
from functools import partial
from typing import Any

from simrig_core.errors import InputError
from simrig_ros.interfaces import find_type, is_ros1_spelling, type_name
from simrig_web import limits
from simrig_web.encoding import to_values
from simrig_web.from_json import to_message
from simrig_web.ops.peer import Errands, Handlers, Packing, Peer
from simrig_web.requests import Request, full_name
from simrig_web.services import ClientService


class ServiceCaller:
    """The calls that a client waits for."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._calls = Errands()
        self.handlers: Handlers = {"call_service": self._call_service}

    def close(self) -> None:
        """Let the calls go out, and forget them."""
        self._calls.wind_down()

    def _call_service(self, request: Request) -> None:
        spelling = request.text("service")
        if len(self._calls) >= limits.CALLS:
            problem = f"a client may wait for {limits.CALLS} calls at once"
            self._peer.send(
                "service_response", request.id, service=spelling, values=problem, result=False
            )
        else:
            self._calls.start(self._answer(request, spelling))

    async def _answer(self, request: Request, spelling: str) -> None:
        """A failure is a response too: a client would wait for ever after a mere status."""
        respond = partial(self._peer.send, "service_response", request.id, service=spelling)
        try:
            request.check_expiry()
            packing = Packing.of(request)
            seconds = request.number("timeout", 0) or limits.CALL_SECONDS
            try:
                async with asyncio.timeout(seconds):
                    values = await self._call(request, full_name(spelling), packing.is_cbor)
            except TimeoutError:
                raise InputError(f"{spelling} gave no answer in {seconds:g} s") from None
            respond(packing, values=values, result=True)
        except Exception as error:
            respond(values=self._peer.explain(error, "call_service: "), result=False)

    async def _call(self, request: Request, name: str, is_cbor: bool) -> dict[str, Any]:
        bridge, arguments = self._peer.bridge, request.body("args")
        if name in bridge.rosapi.names:
            return await bridge.rosapi.call(name, arguments)
        kind = await bridge.services.kind_of(bridge.access.services.check(name))
        spelling = request.text("type", "")
        if spelling and find_type(spelling, "srv") is not kind:
            raise InputError(f"{name} has the type {type_name(kind)}, not {spelling}")
        message = to_message(kind.Request, arguments, "args", bridge.graph.clock.now)
        ros1 = is_ros1_spelling(spelling) if spelling else self._peer.ros1
        return to_values(
            await bridge.services.call(name, kind, message), is_cbor=is_cbor, ros1=ros1
        )


class ServiceProvider:
    """The services that a client answers."""

    def __init__(self, peer: Peer) -> None:
        self._peer, self._graph = peer, peer.bridge.graph
        self._services: dict[str, ClientService] = peer.new_advertisements()
        self.handlers: Handlers = {
            "advertise_service": self._advertise,
            "unadvertise_service": self._unadvertise,
            "service_response": self._respond,
        }

    def close(self) -> None:
        """Take the services out of the graph."""
        for service in self._services.values():
            service.close()

    def _advertise(self, request: Request) -> None:
        spelling, type_spelling = request.text("service"), request.text("type")
        name = self._peer.bridge.access.services.check(full_name(spelling))
        kind = find_type(type_spelling, "srv")

        def ask(call_id: str, message: Any) -> None:
            arguments = to_values(message, ros1=is_ros1_spelling(type_spelling))
            self._peer.send("call_service", call_id, service=spelling, args=arguments)

        if name not in self._services or self._services[name].kind is not kind:
            self._peer.check_room_to_advertise()
            self._services[name] = ClientService(self._graph, name, kind, ask)
        self._peer.status("info", f"advertised {name}", request.id)

    def _unadvertise(self, request: Request) -> None:
        name = full_name(request.text("service"))
        if name in self._services:
            self._services.pop(name).close()
        else:
            problem = f"unadvertise_service: {name} is not advertised"
            self._peer.status("warning", problem, request.id)

    def _respond(self, request: Request) -> None:
        name = full_name(request.text("service"))
        if not (service := self._services.get(name)):
            raise InputError(f"this client does not advertise {name}")
        response = None
        try:
            if request.switch("result", True):
                values = request.fields.get("values") or {}
                response = to_message(
                    service.kind.Response, values, "values", self._graph.clock.now
                )
        finally:
            service.answer(request.id, response)
