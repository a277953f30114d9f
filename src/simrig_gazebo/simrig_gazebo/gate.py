"""The world node's way to `simrig_systems.lockstep.gate`, inside Gazebo."""

import contextlib
import itertools
import queue
import time
from collections.abc import Callable
from typing import Any

from simrig_core.errors import SimrigError
from simrig_gazebo.added_systems import connect_to_system
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.lockstep import GATE, MODULE, NEWS, PRIORITY

_LOOK_SECONDS = 0.1


class Gate:
    """One thread at a time may ask, and any may `halt`."""

    def __init__(
        self, world: str, step_ns: int, patience: float, on_report: Callable[..., None]
    ) -> None:
        """Load the system if the world has none. `on_report` is called in a thread of its own."""
        self.state = "free"
        self._patience, self._on_report = patience, on_report
        self._answers: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._serials = itertools.count(NEWS + 1)
        self._heard_at = time.monotonic()
        settings = f"<gz:system_priority>{PRIORITY}</gz:system_priority>"
        self._channel: NodeEnd = connect_to_system(
            world, GATE, MODULE, self._take, patience, settings
        )
        self.ask("keep", step_ns)

    def ask(self, request: str, *arguments: Any, is_ended: Callable[[], bool] = bool) -> Any:
        """Return the answer, for as long as Gazebo shows life. Halt the steps once `is_ended`."""
        serial, asked_at = next(self._serials), time.monotonic()
        self._channel.send((serial, request, *arguments))
        while time.monotonic() - max(asked_at, self._heard_at) < self._patience:
            with contextlib.suppress(queue.Empty):
                answered, outcome, value = self._answers.get(timeout=_LOOK_SECONDS)
                if answered == serial and outcome:
                    raise SimrigError(value)
                if answered == serial:
                    return value
            if is_ended():
                self.halt("an order")
        self.halt("a stall")
        raise SimrigError(f"Gazebo did not answer for {self._patience:g} s")

    def halt(self, cause: str) -> None:
        """End the steps that are under way, whoever asked for them."""
        self._channel.send((NEWS, "halt", cause))

    def _take(self, message: Message) -> None:
        self._heard_at = time.monotonic()
        serial, outcome, value = message
        if serial != NEWS:
            self._answers.put(message)
        elif outcome:
            raise SimrigError(f"the Gazebo system '{GATE}' failed:\n{value}")
        else:
            self.state, *report = value
            self._on_report(*report)
