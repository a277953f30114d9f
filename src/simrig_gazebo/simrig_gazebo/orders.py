"""The thread that gives Gazebo its orders, so that the world node stays free to end them."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.task import Future

from simrig_core.errors import SimrigError
from simrig_gazebo.worker import Worker
from simrig_gazebo.world_control import WorldControl
from simrig_systems.lockstep import PAUSED_ELSEWHERE

_IDLE_SECONDS = 0.1
"""How long a hold outlives `/sim/step`, as the next call is quicker from there."""
_READER_SECONDS = 10.0
"""How long the reader of models outlives the last order: spawns tend to come in a row."""


class Orders:
    """Carries orders out in turn. Each returns a future of its SimrigError, or of None."""

    def __init__(self, control: WorldControl, reader: Worker, on_done: Callable[[], None]) -> None:
        """`on_done` is called, in that thread, whenever a future has its result."""
        self._control, self._reader, self._on_done = control, reader, on_done
        self._waiting: queue.Queue[tuple[Callable[[], object], Any]] = queue.Queue()
        self.scripts = 0
        """How many are attached. While there is one, a hold lasts."""
        self._interruptions: list[str] = []
        """Gets the name of the next pause or reset, which ends every step asked for before it."""
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def are_done(self) -> bool:
        """Whether none waits or is under way."""
        return not self._waiting.unfinished_tasks

    def pause(self, paused: bool) -> Any:
        """Pause or resume."""
        self._interrupt("a pause" if paused else "a resume")
        return self.add(partial(self._control.pause, paused))

    def reset(self) -> Any:
        """Restore the start."""
        self._interrupt("a reset")
        return self.add(lambda: self._control.reset(is_for_script=self.scripts > 0))

    def step(self, steps: int) -> Any:
        """Pause, and take this many physics steps."""
        return self.add(partial(self._step, steps, self._interruptions))

    def add(self, order: Callable[[], object]) -> Any:
        """Call `order` once those before it have ended."""
        self._waiting.put((order, future := Future()))
        return future

    def _step(self, steps: int, interruptions: list[str]) -> None:
        taken = self._control.step(steps, lambda: bool(interruptions))
        if taken != steps:
            cause = interruptions[0] if interruptions else PAUSED_ELSEWHERE
            raise SimrigError(f"ended by {cause}, after {taken} of {steps} steps")

    def _interrupt(self, name: str) -> None:
        self._interruptions.append(name)
        self._interruptions = []
        self._control.halt(name)

    def _tidy(self, idle_seconds: float) -> None:
        if idle_seconds > _READER_SECONDS and not self.scripts:
            self._reader.end()
        self._control.settle()
        if self._control.is_settled and not self.scripts:
            with contextlib.suppress(SimrigError):
                self._control.release()

    def _work(self) -> None:
        control, worked_at = self._control, 0.0
        while True:
            is_tidy = control.is_settled and not (self._reader.is_started or control.is_held)
            try:
                order, future = self._waiting.get(timeout=None if is_tidy else _IDLE_SECONDS)
            except queue.Empty:
                self._tidy(time.monotonic() - worked_at)
                continue
            problem = None
            try:
                order()
            except SimrigError as error:
                problem = error
            worked_at = time.monotonic()
            self._waiting.task_done()
            future.set_result(problem)
            self._on_done()
