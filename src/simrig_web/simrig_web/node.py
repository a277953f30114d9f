"""The rosbridge server's node: parameters, the port, and the event loop's thread."""

import asyncio
import ctypes
import threading
from functools import partial
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_directory
from rclpy.node import Node

from simrig_core.errors import InputError
from simrig_core.files import MEBIBYTE
from simrig_ros.diagnostics import Warnings
from simrig_ros.node import parameter, run_node
from simrig_web.access import Access, AllowList, canonical_origin, check_exposure, read_token
from simrig_web.client_actions import ClientActions
from simrig_web.connection import Connection, Listener
from simrig_web.graph import Graph
from simrig_web.ops.peer import Bridge
from simrig_web.port import listen
from simrig_web.remote_actions import RemoteActions
from simrig_web.rosapi import Rosapi
from simrig_web.services import Services
from simrig_web.session import Session
from simrig_web.site import Site
from simrig_web.tls_port import serve_tls
from simrig_web.topics import Topics

_DAY = 86_400


class Server(Node):
    """Serves rosbridge, the viewer and the scene's files on one port."""

    def __init__(self) -> None:
        # No parameter can change, and each service would slow every turn of the executor.
        super().__init__("rosbridge", start_parameter_services=False)
        certificate = parameter(self, "tls_cert", "", "PEM file of a certificate; turns TLS on")
        key = parameter(self, "tls_key", "", "PEM file of its key, unless that one has it")
        access = self._read_access(needs_tls=bool(certificate))
        port = parameter(self, "port", 9090, "TCP port")
        bundle = str(Path(get_package_share_directory("simrig_web"), "viewer"))
        viewer = Path(parameter(self, "viewer", bundle, "folder of the pages to serve"))
        offered = parameter(self, "downloads", "", "folder of the recordings to offer")
        follow_clock = parameter(self, "follow_clock", True, "take the time from /clock, if any")
        dead_after = parameter(self, "dead_after", 60.0, "seconds of silence that drop a client")
        if not 0 < dead_after <= _DAY:
            raise InputError(f"dead_after must be above 0 and at most {_DAY}, not {dead_after:g}")
        listening = listen(access.address, port)

        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(self._report)
        self._graph = graph = Graph(self, self._loop, follow_clock)
        warnings = Warnings(self, ("refused_connection", "bad_request"))
        topics, services = Topics(graph), Services(graph)
        actions = RemoteActions(graph), ClientActions(graph, topics)
        rosapi = Rosapi(graph, services, access)
        warn = partial(warnings.warn, "bad_request")
        bridge = Bridge(graph, access, topics, services, *actions, rosapi, warn)
        downloads, refuse = (
            Path(offered) if offered else None,
            partial(warnings.warn, "refused_connection"),
        )
        site = Site(graph, access, viewer, downloads, port, refuse)
        listener = Listener(site, graph.clock, partial(Session, bridge), dead_after)
        connect = partial(Connection, listener)
        self._server: object
        if certificate:
            from simrig_web.certificate import server_context  # Its library is slow to load.

            context = server_context(Path(certificate), Path(key or certificate))
            self._server = self._loop.create_task(serve_tls(listening, context, connect))
        else:
            serving = self._loop.create_server(connect, sock=listening)
            self._server = self._loop.run_until_complete(serving)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def _read_access(self, *, needs_tls: bool) -> Access:
        def words(name: str, description: str) -> list[str]:
            return parameter(self, name, list[str](), description)

        address = parameter(self, "address", "127.0.0.1", "IP address to listen on")
        # A file, because parameters are published.
        token_file = parameter(self, "token_file", "", "file with the token that clients must give")
        token = read_token(Path(token_file)) if token_file else ""
        is_open = parameter(self, "open", False, "serve other machines with no token")
        check_exposure(address, has_token=bool(token), is_open=is_open)
        return Access(
            address,
            [canonical_origin(text) for text in words("allow_origin", "foreign pages to let in")],
            token,
            AllowList("allow_topics", words("allow_topics", "patterns; none allows all")),
            AllowList("allow_services", words("allow_services", "patterns; none allows all")),
            needs_tls,
        )

    def _report(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        # A signal shuts ROS down under whatever the loop is doing.
        if self.context.ok():
            loop.default_exception_handler(context)

    def destroy_node(self) -> None:
        """Stop the threads before the entities that they use go."""
        asyncio.run_coroutine_threadsafe(_cancel_tasks_and_stop(), self._loop)
        self._thread.join()
        self._graph.readers.stop()
        super().destroy_node()


async def _cancel_tasks_and_stop() -> None:
    """Calls and goals that still wait need a running loop to end on."""
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    await asyncio.gather(*others, return_exceptions=True)
    asyncio.get_running_loop().stop()


def _keep_freed_memory() -> None:
    """Stop glibc handing each frame's memory back, and faulting it in again for the next.

    That would double the CPU time that a client's camera stream takes from the simulation.
    """
    trim_threshold, mmap_threshold = -1, -3
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(trim_threshold, 32 * MEBIBYTE)
        mallopt(mmap_threshold, 16 * MEBIBYTE)


def main() -> int:
    """Run the node."""
    _keep_freed_memory()
    return run_node(Server)
