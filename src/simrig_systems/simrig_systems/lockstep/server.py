"""The gate's socket, which serves the world node and any scripts from Gazebo's own thread."""

import select
from collections.abc import Callable
from pathlib import Path

from simrig_systems.channel import Message, Peer, listener_at


class Server:
    """Calls back only from within `serve`."""

    def __init__(
        self,
        path: Path,
        on_message: Callable[[Peer, Message], None],
        on_gone: Callable[[Peer], None],
    ) -> None:
        self._listener, self._on_message, self._on_gone = listener_at(path), on_message, on_gone
        self._peers: dict[int, Peer] = {}
        self._poller = select.poll()
        self._poller.register(self._listener, select.POLLIN)

    def serve(self, seconds: float) -> None:
        """Wait up to so many wall-clock seconds for anything to do, and do it."""
        for descriptor, peer in self._peers.items():
            if peer.lags:
                self._poller.modify(descriptor, select.POLLIN | select.POLLOUT)
        for descriptor, events in self._poller.poll(1000 * seconds):
            if descriptor not in self._peers:
                connection, _ = self._listener.accept()
                self._peers[connection.fileno()] = Peer(connection)
                self._poller.register(connection, select.POLLIN)
                continue
            peer = self._peers[descriptor]
            if events & select.POLLOUT:
                peer.flush()
                self._poller.modify(descriptor, select.POLLIN)
            if events != select.POLLOUT:
                for message in peer.read():
                    self._on_message(peer, message)
            if peer.is_gone:
                self._poller.unregister(descriptor)
                self._peers.pop(descriptor).socket.close()
                self._on_gone(peer)
