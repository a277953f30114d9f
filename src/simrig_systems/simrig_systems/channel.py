"""The channel between a system inside Gazebo and its ROS node: a Unix socket in the run folder.

A message is a tuple of plain values (numbers, strings, lists, dicts) whose first item names its
kind. Messages arrive whole and in order. The system's end never blocks and starts no thread.
"""

import contextlib
import marshal
import select
import socket
import struct
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from simrig_core.errors import SimrigError
from simrig_systems.run_folder import VARIABLE, run_file

Message = tuple[Any, ...]

_LENGTH = struct.Struct("<I")
_READ_SIZE = 65536
_SEND_BUFFER = 16384


def _frame(message: Message) -> bytes:
    body = marshal.dumps(message)
    return _LENGTH.pack(len(body)) + body


def _take_messages(received: bytearray) -> list[Message]:
    """Remove every complete message from the front of the buffer."""
    messages = []
    while len(received) >= _LENGTH.size:
        end = _LENGTH.size + _LENGTH.unpack_from(received)[0]
        if len(received) < end:
            break
        messages.append(marshal.loads(received[_LENGTH.size : end]))
        del received[:end]
    return messages


def listener_at(path: Path) -> socket.socket:
    """Return a Unix socket that listens."""
    path.unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(path))
    listener.listen()
    return listener


class Peer:
    """One connection, as its serving end has it. It never blocks."""

    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(False)
        self.socket, self.is_gone = connection, False
        self._received, self._unsent = bytearray(), bytearray()

    @property
    def lags(self) -> bool:
        """Whether something waits for `flush`."""
        return bool(self._unsent)

    def read(self) -> list[Message]:
        """Return the messages that are now whole. Call it when the socket is readable."""
        chunk = b""
        with contextlib.suppress(ConnectionError):
            chunk = self.socket.recv(_READ_SIZE)
        self.is_gone = not chunk
        self._received += chunk
        return _take_messages(self._received)

    def send(self, message: Message) -> None:
        """Send a message, or as much of it as there is room for."""
        self._unsent += _frame(message)
        self.flush()

    def hang_up(self) -> None:
        """End the connection. `read` then finds it gone."""
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)

    def flush(self) -> None:
        """Send more of what there was no room for."""
        try:
            del self._unsent[: self.socket.send(self._unsent, socket.MSG_NOSIGNAL)]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent.clear()  # `read` will find it gone.


class SystemEnd:
    """The end inside Gazebo. It serves one node at a time."""

    def __init__(self, path: Path, on_connect: Callable[[], None]) -> None:
        self._listener, self._on_connect = listener_at(path), on_connect
        self._node: Peer | None = None
        self._poller = select.poll()
        self._poller.register(self._listener, select.POLLIN)

    def receive(self) -> list[Message]:
        """Return what has arrived since the last call."""
        if self._node and self._node.lags:
            self._node.flush()
        messages: list[Message] = []
        for descriptor, _ in self._poller.poll(0):
            if descriptor == self._listener.fileno():
                self._accept()
                break
            if self._node:
                messages = self._node.read()
                if self._node.is_gone:
                    self._hang_up()
        return messages

    @property
    def can_send(self) -> bool:
        """Whether a node is there and keeps up. Skip periodic reports while it is not."""
        return self._node is not None and not self._node.lags

    def send(self, message: Message) -> None:
        """Send a message to the node, if there is one."""
        if self._node:
            self._node.send(message)

    def _accept(self) -> None:
        self._hang_up()
        connection, _ = self._listener.accept()
        # Room for a few reports only, so that a slow node gets fewer of them and not older ones.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        self._poller.register(connection, select.POLLIN)
        self._node = Peer(connection)
        self._on_connect()

    def _hang_up(self) -> None:
        if self._node:
            self._poller.unregister(self._node.socket)
            self._node.socket.close()
        self._node = None


class Connection:
    """An end that waits. Each method raises OSError once the other end has gone."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket, self._received = connection, bytearray()
        self._whole: deque[Message] = deque()

    @property
    def peer_id(self) -> int:
        """The process id of the other end. It is 0 if that is in another PID namespace."""
        credentials = self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        return int(struct.unpack("3i", credentials)[0])

    def send(self, message: Message) -> None:
        """Send a message."""
        self._socket.sendall(_frame(message), socket.MSG_NOSIGNAL)

    def receive(self) -> Message:
        """Return the next message, within the socket's timeout."""
        while not self._whole:
            if not (chunk := self._socket.recv(_READ_SIZE)):
                raise ConnectionResetError
            self._received += chunk
            self._whole += _take_messages(self._received)
        return self._whole.popleft()

    def close(self) -> None:
        """Hang up, which also ends another thread's wait."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()


class NodeEnd:
    """The end in the ROS node, for the system of a name."""

    def __init__(self, name: str) -> None:
        path = run_file(name, ".sock")
        if path is None:
            raise SimrigError(f"{VARIABLE} is not set: start this node with a simrig scenario")
        self._path, self._socket = path, socket.socket(socket.AF_UNIX)
        self._send_lock = threading.Lock()
        self.connected, self._is_wanted = threading.Event(), True

    def connect(self, on_message: Callable[[Message], None]) -> None:
        """Connect once the system is there, and call `on_message` from a thread of its own.

        That may be before this returns, so all that it uses must be in place, this end included.
        """
        threading.Thread(target=self._listen, args=(on_message,), daemon=True).start()

    def send(self, message: Message) -> bool:
        """Send a message, and return whether the system was there to take it."""
        try:
            with self._send_lock:
                self._socket.sendall(_frame(message), socket.MSG_NOSIGNAL)
        except OSError:
            return False
        return True

    def give_up(self) -> None:
        """Stop trying to connect."""
        self._is_wanted = False

    def _listen(self, on_message: Callable[[Message], None]) -> None:
        while self._socket.connect_ex(str(self._path)):
            time.sleep(0.02)
            if not self._is_wanted:
                return
        self.connected.set()
        connection = Connection(self._socket)
        with contextlib.suppress(ConnectionError):
            while True:
                on_message(connection.receive())
