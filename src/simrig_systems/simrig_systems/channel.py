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


class SystemEnd:
    """The end inside Gazebo. It serves one node at a time."""

    def __init__(self, path: Path, on_connect: Callable[[], None]) -> None:
        path.unlink(missing_ok=True)
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(path))
        self._listener.listen(1)
        self._on_connect = on_connect
        self._node: socket.socket | None = None
        self._received, self._unsent = bytearray(), bytearray()
        self._poller = select.poll()
        self._poller.register(self._listener, select.POLLIN)

    def receive(self) -> list[Message]:
        """Return what has arrived since the last call."""
        if self._unsent:
            self._flush()
        messages: list[Message] = []
        for descriptor, _ in self._poller.poll(0):
            if descriptor == self._listener.fileno():
                self._accept()
                break
            messages = self._read()
        return messages

    @property
    def can_send(self) -> bool:
        """Whether a node is there and keeps up. Skip periodic reports while it is not."""
        return self._node is not None and not self._unsent

    def send(self, message: Message) -> None:
        """Send a message to the node, if there is one."""
        if self._node:
            self._unsent += _frame(message)
            self._flush()

    def _accept(self) -> None:
        self._hang_up()
        self._node, _ = self._listener.accept()
        self._node.setblocking(False)
        # Room for a few reports only, so that a slow node gets fewer of them and not older ones.
        self._node.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        self._poller.register(self._node, select.POLLIN)
        self._on_connect()

    def _read(self) -> list[Message]:
        chunk = b""
        if self._node:
            with contextlib.suppress(ConnectionError):
                chunk = self._node.recv(_READ_SIZE)
        if not chunk:
            self._hang_up()
        self._received += chunk
        return _take_messages(self._received)

    def _flush(self) -> None:
        try:
            if self._node:
                del self._unsent[: self._node.send(self._unsent, socket.MSG_NOSIGNAL)]
        except BlockingIOError:
            pass
        except ConnectionError:
            self._hang_up()

    def _hang_up(self) -> None:
        if self._node:
            self._poller.unregister(self._node)
            self._node.close()
        self._node = None
        self._received.clear()
        self._unsent.clear()


class NodeEnd:
    """The end in the ROS node. It connects once the system is there."""

    def __init__(self, name: str, on_message: Callable[[Message], None]) -> None:
        """Connect to the system of this name. `on_message` is called from a thread of its own."""
        path = run_file(name, ".sock")
        if path is None:
            raise SimrigError(f"{VARIABLE} is not set: start this node with a simrig scenario")
        self._socket = socket.socket(socket.AF_UNIX)
        self._send_lock = threading.Lock()
        threading.Thread(target=self._listen, args=(path, on_message), daemon=True).start()

    def send(self, message: Message) -> bool:
        """Send a message, and return whether the system was there to take it."""
        try:
            with self._send_lock:
                self._socket.sendall(_frame(message))
        except OSError:
            return False
        return True

    def _listen(self, path: Path, on_message: Callable[[Message], None]) -> None:
        while self._socket.connect_ex(str(path)):
            time.sleep(0.02)
        received = bytearray()
        with contextlib.suppress(ConnectionError):
            while chunk := self._socket.recv(_READ_SIZE):
                received += chunk
                for message in _take_messages(received):
                    on_message(message)
