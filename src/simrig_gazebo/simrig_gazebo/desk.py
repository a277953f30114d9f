"""Where the world node takes the orders of scripts: all but their steps, commands and readings.

The scene asks for Gazebo's state here too. It answers as the gate does, and sends NEWS while an
order lasts. The socket is in the run's private folder, so whoever calls is the user.
"""

import contextlib
import socket
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from simrig_core.errors import InputError, SimrigError
from simrig_core.transforms import Transform
from simrig_gazebo.entities.bounds import checked_motion, checked_pose
from simrig_gazebo.entities.control import EntityControl, Placing
from simrig_gazebo.entities.refusal import RefusalError
from simrig_gazebo.orders import Orders
from simrig_gazebo.world_control import WorldControl
from simrig_systems.channel import Connection, listener_at
from simrig_systems.lockstep import BAD_INPUT, FAILURE, NEWS
from simrig_systems.motion import Motion

_NEWS_GAP = 0.5
"""Wall-clock seconds."""


class Desk:
    """Each script has a thread, which waits for its orders' turns."""

    def __init__(
        self,
        path: Path,
        control: WorldControl,
        entities: EntityControl,
        orders: Orders,
        reset: Callable[[], Any],
        render: Callable[..., None],
        on_placed: Callable[[str, Placing], None],
    ) -> None:
        """`reset` returns an order's future. `on_placed` gets the name of each model that is."""
        self._control, self._entities, self._orders = control, entities, orders
        self._reset, self._render, self._on_placed = reset, render, on_placed
        self._resumes = False
        """Whether the world runs on after the last script, as it did before the first."""
        threading.Thread(target=self._accept, args=(listener_at(path),), daemon=True).start()

    def _accept(self, listener: socket.socket) -> None:
        while True:
            script = Connection(listener.accept()[0])
            threading.Thread(target=self._serve, args=(script,), daemon=True).start()

    def _serve(self, caller: Connection) -> None:
        is_script = False
        with contextlib.suppress(OSError):
            while True:
                serial, request, *arguments = caller.receive()
                is_script |= request == "open"
                try:
                    answer = getattr(self, f"_on_{request}")(
                        partial(self._await, caller), *arguments
                    )
                    caller.send((serial, "", answer))
                except SimrigError as error:
                    is_bad = isinstance(error, InputError | RefusalError)
                    caller.send((serial, BAD_INPUT if is_bad else FAILURE, str(error)))
        caller.close()
        if is_script:
            self._orders.add(self._leave)

    def _arrive(self) -> None:
        self._orders.scripts += 1
        self._control.wait_until_responsive()
        if self._orders.scripts == 1 and (now := self._control.statistics):
            self._resumes = not now.paused

    def _leave(self) -> None:
        self._orders.scripts -= 1
        if self._resumes and not self._orders.scripts:
            self._control.pause(False)

    def _await(self, script: Connection, order: Any) -> None:
        """Wait for an order's future, or for a function's turn."""
        future = order if hasattr(order, "add_done_callback") else self._orders.add(order)
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(_NEWS_GAP):
            script.send((NEWS, "", None))
        if error := future.result():
            raise error

    def _on_open(self, wait: Callable[[Any], None]) -> None:
        wait(self._arrive)
        wait(self._control.gate)

    def _on_state(self, wait: Callable[[Any], None]) -> bytes:
        control = self._control
        if state := control.held_state:
            return state
        states: list[bytes] = []
        wait(lambda: states.append(control.held_state or control.state()))
        return states[0]

    def _on_pause(self, wait: Callable[[Any], None]) -> None:
        wait(self._orders.pause(True))
        wait(partial(self._catch_up, pictures=2))

    def _on_hold(self, wait: Callable[[Any], None]) -> None:
        wait(partial(self._control.hold, is_for_script=True))

    def _on_resume(self, wait: Callable[[Any], None]) -> None:
        wait(self._orders.pause(False))

    def _on_reset(self, wait: Callable[[Any], None]) -> None:
        wait(self._orders.pause(True))
        wait(self._reset())
        wait(partial(self._catch_up, pictures=1))

    def _on_spawn(self, wait: Callable[[Any], None], name: str, sdf: str, pose: Any) -> None:
        start = checked_pose(Transform(*pose))
        spawn = partial(self._entities.spawn, name, False, "", sdf, start, "", is_trusted=True)
        wait(partial(self._change, spawn))

    def _on_delete(self, wait: Callable[[Any], None], name: str) -> None:
        wait(partial(self._change, partial(self._entities.delete, name)))

    def _on_place(self, wait: Callable[[Any], None], name: str, plain: Any) -> None:
        motion = checked_motion(Motion.from_plain(plain))

        def place() -> None:
            self._on_placed(name, self._entities.place(name, motion, ""))

        wait(partial(self._change, place))

    def _catch_up(self, pictures: int) -> None:
        """Settle a paused world, and render the samples that are due, which Gazebo would not."""
        self._control.release()
        self._render(pictures)
        self._control.turn()

    def _change(self, change: Callable[[], object]) -> None:
        self._control.wait_until_responsive()
        change()
        self._control.turn()  # The gate has a model's velocity an iteration later.
