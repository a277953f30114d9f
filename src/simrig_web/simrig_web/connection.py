"""One TCP connection: an HTTP request for a file, or a client's WebSocket.

It drives the `websockets` library's sans-I/O protocol. That library's own server would frame and
copy each message again for each client. With aiohttp's, the node takes at least a third longer to
start, and at least a fifth more CPU to send a camera to ten clients.
"""

import asyncio
import contextlib
import logging
import os
import socket
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Any, cast

import websockets.server
from websockets.exceptions import SecurityError
from websockets.frames import Frame, Opcode
from websockets.http11 import Request

from simrig_web import limits
from simrig_web.clock import ClientClock
from simrig_web.outbox import Outbox
from simrig_web.session import Session
from simrig_web.site import Reply, Site, wants_websocket

# Ubuntu 24.04 has websockets 10, in which the class has its earlier name.
_Protocol: Any = getattr(websockets.server, "ServerProtocol", None) or vars(websockets.server).get(
    "ServerConnection"
)

_TURN_SECONDS = 0.005
"""How long one client's requests may keep the others waiting."""

_DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)
_PING = Frame(Opcode.PING, b"").serialize(mask=False)

# At debug level the library would log request lines, and with them the token.
_SILENT = logging.Logger("websockets", logging.CRITICAL)


@dataclass
class Listener:
    """What the connections of one port share."""

    site: Site
    clock: ClientClock
    start_session: Callable[[Outbox], Session]
    dead_after: float
    """Seconds for which a client may neither send nor take anything."""
    connections: set["Connection"] = field(default_factory=set)


class Connection(asyncio.Protocol):
    """Reads requests in turns, and writes only as fast as the other end reads."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._loop = asyncio.get_running_loop()
        self._protocol = _Protocol(max_size=limits.REQUEST_BYTES, logger=_SILENT)
        self._outbox = Outbox(self._write)
        self._session: Session | None = None
        self._download: asyncio.Task[None] | None = None
        self._partial = bytearray()
        self._requests: deque[bytes] = deque()
        self._is_turn_due = self._is_ending = False
        self._alive_at = self._loop.time()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Wait a short while for the HTTP request."""
        self._transport = cast(asyncio.Transport, transport)
        self._timer = self._loop.call_later(limits.HANDSHAKE_SECONDS, self._transport.abort)
        self._listener.connections.add(self)
        if len(self._listener.connections) > limits.CONNECTIONS:
            self._transport.abort()
            return
        raw = transport.get_extra_info("socket")
        raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # The kernel drops a download, or a closed connection's last bytes, that nobody takes.
        patience = round(self._listener.dead_after * 1000)
        raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, patience)

    def data_received(self, data: bytes) -> None:
        """Take in what the other end sent."""
        self._alive_at = self._loop.time()
        try:
            self._protocol.receive_data(data)
        except (ValueError, EOFError, SecurityError) as error:  # Only websockets 10 raises these.
            self._protocol.handshake_exc = error
        for event in self._protocol.events_received():
            if isinstance(event, Request):
                self._open(event)
            elif self._session and event.opcode in _DATA:
                self._partial += event.data
                if event.fin:
                    self._requests.append(bytes(self._partial))
                    self._partial.clear()
        if self._session:
            self._send_protocol_output()
            self._take_turn()
        elif self._protocol.handshake_exc and not self._download:
            self._serve(Reply(HTTPStatus.BAD_REQUEST, "Only GET and WebSocket are served here.\n"))

    def _open(self, request: Request) -> None:
        has_tls = self._transport.get_extra_info("ssl_object") is not None
        if refusal := self._listener.site.refusal(request, has_tls=has_tls):
            self._serve(refusal)
        elif not wants_websocket(request):
            self._serve(request)
        elif sum(1 for each in self._listener.connections if each._session) >= limits.CLIENTS:
            full = f"The server has its limit of {limits.CLIENTS} clients.\n"
            self._serve(Reply(HTTPStatus.SERVICE_UNAVAILABLE, full))
        elif (response := self._protocol.accept(request)).status_code != 101:
            self._serve(Reply(HTTPStatus(response.status_code), bytes(response.body).decode()))
        else:
            self._protocol.send_response(response)
            self._send_protocol_output()
            self._session = self._listener.start_session(self._outbox)
            self._clock_set = self._listener.clock.join()
            self._clock_set.add_done_callback(lambda _: self._next_turn())
            self._timer.cancel()
            self._check_later()

    def _send_protocol_output(self) -> None:
        for output in self._protocol.data_to_send():
            if output:
                self._outbox.reply([output])
            else:
                self._is_ending = True
                self._outbox.block()

    def _take_turn(self) -> None:
        end = self._loop.time() + _TURN_SECONDS
        while self._session and self._requests and self._loop.time() < end and self._may_ask:
            self._session.handle(self._requests.popleft())
        if self._requests or not self._may_ask:
            self._transport.pause_reading()
            if self._may_ask and self._session and not self._is_turn_due:
                self._is_turn_due = True
                self._loop.call_soon(self._next_turn)
            return
        self._transport.resume_reading()
        if self._is_ending:
            # Closing outright while data still arrives would destroy the close frame on its way.
            with contextlib.suppress(OSError):
                if self._transport.can_write_eof():
                    self._transport.write_eof()
                else:  # TLS waits for the other end's farewell by itself.
                    self._transport.close()
            self._end_session()
            self._timer = self._loop.call_later(limits.HANDSHAKE_SECONDS, self._transport.abort)

    def _next_turn(self) -> None:
        self._is_turn_due = False
        if self._session:
            self._take_turn()

    @property
    def _may_ask(self) -> bool:
        if not self._clock_set.done():
            return False
        return self._is_ending or self._outbox.reply_bytes <= limits.REPLY_BYTES

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            # A view, or asyncio would copy the part that the socket does not take twice.
            self._transport.write(memoryview(data))

    def pause_writing(self) -> None:
        """Let the queues fill, and drop their oldest."""
        self._outbox.block()

    def resume_writing(self) -> None:
        """Go on: the other end has read."""
        self._alive_at = self._loop.time()
        if self._session and not self._is_ending:
            self._outbox.unblock()
            self._loop.call_soon(self._next_turn)

    def _check_later(self) -> None:
        self._timer = self._loop.call_later(self._listener.dead_after / 6, self._check_alive)

    def _check_alive(self) -> None:
        if self._loop.time() - self._alive_at > self._listener.dead_after:
            self._transport.abort()
        else:
            self._outbox.reply([_PING])
            self._check_later()

    def _serve(self, answer: Reply | Request) -> None:
        self._timer.cancel()
        self._transport.pause_reading()
        self._download = self._loop.create_task(self._send(answer))

    async def _send(self, answer: Reply | Request) -> None:
        try:
            reply = answer if isinstance(answer, Reply) else await self._listener.site.get(answer)
            if isinstance(reply.body, Path):
                with contextlib.suppress(OSError, RuntimeError), reply.body.open("rb") as file:
                    self._write(reply.head(os.fstat(file.fileno()).st_size))
                    await self._loop.sendfile(self._transport, file)
            else:
                body = reply.body.encode(errors="replace")
                self._write(reply.head(len(body)) + body)
        finally:
            self._transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        """Give up all that the client held."""
        self._listener.connections.discard(self)
        self._end_session()
        if self._download:
            self._download.cancel()

    def _end_session(self) -> None:
        self._timer.cancel()
        self._outbox.block()
        if session := self._session:
            self._session = None
            session.close()
            self._listener.clock.leave()
