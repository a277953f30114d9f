"""Calling Gazebo's services from a process that also subscribes."""

import threading
import time
from typing import Any

from simrig_core.errors import SimrigError
from simrig_gazebo.bindings import message_type
from simrig_gazebo.worker import Worker

_QUESTION_SECONDS = 1.0
"""How long the first try waits. gz-transport can lose its first answer to a new client."""

_WORKER_SECONDS = 60.0
"""What the worker may take beyond the request's own time, as when it starts on a busy machine."""


class Requests:
    """Passes requests to a worker process, which starts with the first of them.

    All of a process's `Requests` share it, and take turns. They block, so call them from a thread
    and never from a node's callback.
    """

    _worker = Worker("simrig_gazebo.control_worker")
    _turn = threading.Lock()

    def ask(self, service: str, reply_class: Any, seconds: float) -> Any:
        """Return the answer of a service that takes and changes nothing, or raise SimrigError."""
        deadline, patience = time.monotonic() + seconds, _QUESTION_SECONDS
        while (left := deadline - time.monotonic()) > 0 and self._turn.acquire(timeout=left):
            try:
                reply = self._call(
                    service, message_type("Empty")(), reply_class, min(patience, left)
                )
            finally:
                self._turn.release()
            if reply is not None:
                return reply
            patience *= 2
        raise SimrigError(f"Gazebo did not answer for {seconds:g} s")

    def order(self, service: str, request: Any, seconds: float) -> None:
        """Have Gazebo take a request that changes something, or raise SimrigError.

        A request cannot be taken back, so it goes only to a Gazebo that has just answered.
        """
        self.ask("/gazebo/worlds", message_type("StringMsg_V", "stringmsg_v"), seconds)
        with self._turn:
            reply = self._call(service, request, message_type("Boolean"), seconds)
            if reply is None:
                self._worker.end()  # Or gz-transport would send it when it finds the service again.
        if reply is None or not reply.data:
            raise SimrigError(f"Gazebo did not confirm the request on {service}")

    def _call(self, service: str, request: Any, reply_class: Any, seconds: float) -> Any:
        types = (request.DESCRIPTOR.full_name, reply_class.DESCRIPTOR.full_name)
        arguments = [service, request.SerializeToString().hex(), *types, round(1000 * seconds)]
        reply = self._worker.call(arguments, seconds + _WORKER_SECONDS)
        return None if reply is None else reply_class.FromString(bytes.fromhex(reply))
