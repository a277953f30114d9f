"""The world node's way to `simrig_systems.entities.system`, inside Gazebo."""

import contextlib
import itertools
import queue
import time
from typing import Any

from simrig_core.errors import SimrigError
from simrig_gazebo.added_systems import connect_to_system
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.entities import NAME


class Inside:
    """Loads the system with the first request, so that a run that makes none pays nothing."""

    def __init__(self, world: str, patience: float) -> None:
        """`patience` is the wall-clock seconds that an answer may take."""
        self._world, self._patience = world, patience
        self._channel: NodeEnd | None = None
        self._answers: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._serials = itertools.count()

    def ask(self, request: str, *arguments: Any) -> Any:
        """Return the system's answer, or raise SimrigError."""
        channel, serial = self._connect(), next(self._serials)
        deadline = time.monotonic() + self._patience
        channel.send((serial, request, *arguments))
        with contextlib.suppress(queue.Empty):
            while True:
                left = max(0.0, deadline - time.monotonic())
                answered, problem, answer = self._answers.get(timeout=left)
                if answered == serial and problem:
                    raise SimrigError(problem)
                if answered == serial:
                    return answer
        raise SimrigError(f"Gazebo did not answer for {self._patience:g} s")

    def _connect(self) -> NodeEnd:
        if self._channel is None:
            self._channel = connect_to_system(
                self._world,
                NAME,
                "simrig_systems.entities.system",
                self._answers.put,
                self._patience,
            )
        return self._channel
