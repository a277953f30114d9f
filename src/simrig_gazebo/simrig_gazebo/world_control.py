"""Pausing, stepping and resetting a running world. Each call returns once Gazebo has done it."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from simrig_core.errors import SimrigError
from simrig_core.waiting import wait_until
from simrig_gazebo.bindings import message_type, transport

STALL_TIMEOUT = 30.0
"""Wall-clock seconds that Gazebo may go without a sign of progress."""


class Statistics(NamedTuple):
    """What Gazebo says of itself, ten times a second."""

    serial: int
    """Counts these reports."""
    iterations: int
    paused: bool


class WorldControl:
    """The controls of one world."""

    def __init__(self, world: str) -> None:
        self.statistics: Statistics | None = None
        self._world = world
        self._worker: subprocess.Popen[bytes] | None = None
        self._topic = f"/world/{world}/stats"
        self._node = transport.Node()
        kind = message_type("WorldStatistics", "world_stats")
        self._node.subscribe(kind, self._topic, self._on_statistics)

    def _on_statistics(self, message: Any) -> None:
        serial = self.statistics.serial + 1 if self.statistics else 0
        self.statistics = Statistics(serial, message.iterations, message.paused)

    def pause(self, paused: bool) -> Statistics:
        """Pause or resume."""
        self._request(pause=paused)
        return self._wait(lambda now: now.paused == paused)

    def step(self, steps: int) -> None:
        """Pause, and then take this many physics steps."""
        reached = self.pause(True).iterations
        goal = reached + steps
        self._request(pause=True, multi_step=steps)
        while reached < goal:
            reached = self._next_count(reached)
        self._wait(lambda now: now.paused)

    def reset(self) -> None:
        """Put the world back to its start, and leave it paused or running as it was."""
        before = self._wait(lambda _: True)
        self._request(pause=before.paused, reset={"all": True})
        asked = self._wait(lambda _: True)
        # Close to the start, the count of steps need not be seen to fall.
        self._wait(lambda now: now.iterations < before.iterations or now.serial > asked.serial + 2)

    def close(self) -> None:
        """Stop listening, and end the worker."""
        self._node.unsubscribe(self._topic)
        self._end_worker()

    def _next_count(self, iterations: int) -> int:
        return self._wait(lambda now: now.iterations != iterations).iterations

    def _wait(self, condition: Callable[[Statistics], bool]) -> Statistics:
        return wait_until(
            lambda: now if (now := self.statistics) and condition(now) else None,
            "Gazebo",
            STALL_TIMEOUT,
        )

    def _request(self, **fields: object) -> None:
        request = json.dumps(fields)
        # No answer at all means that the worker has died, so the second try has a new one.
        if (self._ask_worker(request) or self._ask_worker(request)) != "true":
            raise SimrigError(f"Gazebo did not answer on /world/{self._world}/control")

    def _ask_worker(self, request: str) -> str:
        if self._worker is None:
            self._worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "simrig_gazebo.control_worker", self._world],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
            )
        assert self._worker.stdin
        assert self._worker.stdout
        with contextlib.suppress(BrokenPipeError):
            self._worker.stdin.write(f"{request}\n".encode())
        answer = self._worker.stdout.readline().decode().strip()
        if not answer:
            self._end_worker()
        return answer

    def _end_worker(self) -> None:
        if self._worker:
            with self._worker:
                self._worker.kill()
            self._worker = None
