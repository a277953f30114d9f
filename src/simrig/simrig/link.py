"""A script's two sockets: to the gate inside Gazebo, and to the world node's desk."""

import contextlib
import itertools
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from simrig.cores import on_core_of
from simrig_core.errors import InputError, SimrigError
from simrig_systems.channel import Connection
from simrig_systems.lockstep import BAD_INPUT, DESK, GATE, NEWS
from simrig_systems.run_folder import file_in

PATIENCE = 30.0
"""Wall-clock seconds for which a run may give no sign of life."""


class Held(NamedTuple):
    """What the gate has of one topic. Times are simulated."""

    now_ns: int
    since_ns: int
    """When the gate began to listen."""
    serial: int
    """Counts the topic's messages."""
    data: bytes | None
    """The newest, serialized."""


class Link:
    """Any thread may call it. A run that has ended, or stalls, gives a SimrigError."""

    def __init__(
        self, folder: Path, manifest: dict[str, Any], why_it_ended: Callable[[], SimrigError]
    ) -> None:
        """Attach to the run in a folder, and pause it."""
        self.folder = folder
        self.step_ns: int = manifest["step_ns"]
        self.patience = PATIENCE
        self._name, self._why_it_ended = manifest["name"], why_it_ended
        self._serials, self._turn = itertools.count(NEWS + 1), threading.RLock()
        self._connections: list[Connection] = []
        self._end: SimrigError | None = None
        try:
            self._desk = self._connect(file_in(folder, DESK, ".sock"))
            self.order("open")
            self._gate = self._connect(file_in(folder, GATE, ".sock"))
            self._gazebo = self._gate.peer_id
            self.ask("attach", manifest["topics"], manifest["joint_states"])
            self.order("pause")
        except BaseException:
            self.close()
            raise

    @property
    def is_idle(self) -> bool:
        """Whether no other thread is in a call."""
        if is_free := self._turn.acquire(blocking=False):
            self._turn.release()
        return is_free

    def ask(self, request: str, *arguments: Any) -> Any:
        """Return the gate's answer."""
        with on_core_of(self._gazebo):
            return self._call(self._gate, request, arguments)

    def tell(self, request: str, *arguments: Any) -> None:
        """Give the gate a command, which must be valid: there is no answer."""
        with self._turn:
            try:
                self._gate.send((NEWS, request, *arguments))
            except OSError as error:
                raise self._failure(error) from None

    def order(self, request: str, *arguments: Any) -> None:
        """Have the world node carry an order out."""
        self._call(self._desk, request, arguments)

    def sample(self, topic: str, after: int = 0, seconds: float = 0.0) -> Held:
        """Return a topic's newest message. Wait up to so long for a serial above `after`."""
        return Held(*self.ask("sample", topic, after, min(seconds, self.patience / 2)))

    def close(self) -> None:
        """Hang up. A call that another thread is in raises SimrigError."""
        self._end = self._end or SimrigError(f"the simulation '{self._name}' has been closed")
        for connection in self._connections:
            connection.close()

    def _connect(self, path: Path) -> Connection:
        end = socket.socket(socket.AF_UNIX)
        end.settimeout(self.patience)
        self._connections.append(connection := Connection(end))
        try:
            end.connect(str(path))
        except OSError as error:
            raise self._failure(error) from None
        return connection

    def _call(self, connection: Connection, request: str, arguments: tuple[Any, ...]) -> Any:
        with self._turn:
            serial = next(self._serials)
            try:
                connection.send((serial, request, *arguments))
                while (answer := connection.receive())[0] != serial:
                    pass  # A sign of life, or the answer to a call that was interrupted.
            except BaseException as error:
                if request == "step":
                    with contextlib.suppress(OSError):
                        connection.send((NEWS, "halt", "an interruption"))
                if isinstance(error, OSError):
                    raise self._failure(error) from None
                raise
        if answer[1]:
            raise (InputError if answer[1] == BAD_INPUT else SimrigError)(answer[2])
        return answer[2]

    def _failure(self, error: OSError) -> SimrigError:
        if isinstance(error, TimeoutError) and not self._end:
            return SimrigError(
                f"the run '{self._name}' gave no sign of life for {self.patience:g} s"
            )
        self._end = self._end or self._why_it_ended()
        self.close()
        return self._end
