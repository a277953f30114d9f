"""A port with TLS that also understands a browser that has left out `https://`."""

import asyncio
import contextlib
import socket
import ssl
from collections.abc import Callable

from simrig_web import limits

_HANDSHAKE = b"\x16"
"""The first byte of any TLS connection."""

_RETRY_SECONDS = 0.1


async def serve_tls(
    listening: socket.socket, context: ssl.SSLContext, make: Callable[[], asyncio.Protocol]
) -> None:
    """Give each connection to a new protocol, with TLS if that is what it speaks."""
    loop, arriving = asyncio.get_running_loop(), set[asyncio.Task[None]]()
    listening.setblocking(False)
    while True:
        try:
            client, _ = await loop.sock_accept(listening)
        except OSError:  # The client has left again, or no descriptor is free just now.
            await asyncio.sleep(_RETRY_SECONDS)
            continue
        if len(arriving) >= limits.CONNECTIONS:
            client.close()
            continue
        arriving.add(task := loop.create_task(_admit(client, context, make)))
        task.add_done_callback(arriving.discard)


async def _admit(
    client: socket.socket, context: ssl.SSLContext, make: Callable[[], asyncio.Protocol]
) -> None:
    loop = asyncio.get_running_loop()
    with contextlib.ExitStack() as on_failure, contextlib.suppress(OSError):
        on_failure.enter_context(client)
        async with asyncio.timeout(limits.HANDSHAKE_SECONDS):
            is_tls = await _first_byte(client) == _HANDSHAKE
            on_failure.pop_all()  # The transport closes it from here on.
            await loop.connect_accepted_socket(make, client, ssl=context if is_tls else None)


async def _first_byte(client: socket.socket) -> bytes:
    """Return it, and leave it to be read."""
    loop, is_readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(client, is_readable.set)
    try:
        await is_readable.wait()
    finally:
        loop.remove_reader(client)
    return client.recv(1, socket.MSG_PEEK)
