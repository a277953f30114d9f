"""Calling Gazebo's services from a process that also subscribes."""

import contextlib
import json
import subprocess
import sys
import time
from typing import Any

from simrig_core.errors import SimrigError
from simrig_gazebo.bindings import message_type

_QUESTION_SECONDS = 1.0
"""How long the first try waits. gz-transport can lose its first answer to a new client."""


class Requests:
    """Passes requests to a worker process, which starts with the first of them."""

    def __init__(self) -> None:
        self._worker: subprocess.Popen[bytes] | None = None

    def ask(self, service: str, reply_class: Any, seconds: float) -> Any:
        """Return the answer of a service that takes and changes nothing, or raise SimrigError."""
        deadline, patience = time.monotonic() + seconds, _QUESTION_SECONDS
        while (left := deadline - time.monotonic()) > 0:
            reply = self._call(service, message_type("Empty")(), reply_class, min(patience, left))
            if reply is not None:
                return reply
            patience *= 2
        raise SimrigError(f"Gazebo did not answer for {seconds:g} s")

    def order(self, service: str, request: Any, seconds: float) -> None:
        """Have Gazebo take a request that changes something, or raise SimrigError.

        A request cannot be taken back, so it goes only to a Gazebo that has just answered.
        """
        self.ask("/gazebo/worlds", message_type("StringMsg_V", "stringmsg_v"), seconds)
        reply = self._call(service, request, message_type("Boolean"), seconds)
        if reply is None:
            self._end_worker()  # Or gz-transport would send it whenever it finds the service again.
        if reply is None or not reply.data:
            raise SimrigError(f"Gazebo did not confirm the request on {service}")

    def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            with worker:
                worker.kill()

    def _call(self, service: str, request: Any, reply_class: Any, seconds: float) -> Any:
        if self._worker is None:
            # In a group of its own, it gets no Ctrl-C while it starts.
            self._worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "simrig_gazebo.control_worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                process_group=0,
            )
        to_worker, from_worker = self._worker.stdin, self._worker.stdout
        assert to_worker
        assert from_worker
        types = (request.DESCRIPTOR.full_name, reply_class.DESCRIPTOR.full_name)
        line = [service, request.SerializeToString().hex(), *types, round(1000 * seconds)]
        answer = b""
        with contextlib.suppress(BrokenPipeError):
            to_worker.write(f"{json.dumps(line)}\n".encode())
            to_worker.flush()
            answer = from_worker.readline()
        if not answer:  # The worker has died.
            with contextlib.suppress(BrokenPipeError):
                self._end_worker()
        reply = json.loads(answer or "null")
        return None if reply is None else reply_class.FromString(bytes.fromhex(reply))
