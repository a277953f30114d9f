"""The world node's way to `simrig_systems.entities.system`, inside Gazebo."""

import contextlib
import itertools
import queue
import time
from typing import Any

from simrig_core.errors import SimrigError
from simrig_gazebo.bindings import message_type
from simrig_gazebo.requests import Requests
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.entities import NAME
from simrig_systems.run_folder import run_file

_PLUGIN = {
    "filename": "gz-sim-python-system-loader-system",
    "name": "gz::sim::systems::PythonSystemLoader",
    "innerxml": "<module_name>simrig_systems.entities.system</module_name>",
}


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
        while not channel.send((serial, request, *arguments)) and time.monotonic() < deadline:
            time.sleep(0.01)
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
            if (socket := run_file(NAME, ".sock")) and not socket.exists():
                request = message_type("EntityPlugin_V", "entity_plugin_v")(plugins=[_PLUGIN])
                Requests().order(f"/world/{self._world}/entity/system/add", request, self._patience)
            self._channel = NodeEnd(NAME, self._answers.put)
        return self._channel
