"""Pausing, stepping and resetting a running world. Each call returns once Gazebo has done it."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from simrig_core.errors import SimrigError
from simrig_core.waiting import wait_until
from simrig_gazebo.bindings import message_type
from simrig_gazebo.gate import Gate
from simrig_gazebo.members import Members
from simrig_gazebo.requests import Requests
from simrig_gazebo.statistics import SECOND_NS, Statistics
from simrig_gazebo.stock_steps import take_stock_steps
from simrig_gazebo.subscription import Subscription, close_all
from simrig_gazebo.world_state import state_from_gazebo
from simrig_systems.run_folder import is_in_a_run

_RECENT = 0.5
"""Wall-clock seconds for which a report shows that Gazebo's loop turns."""

_SETTLING_TURNS = 3
"""Iterations after which more of them change nothing in a paused world."""

_NO_SPEED_LIMIT = 1e9
"""A running Gazebo takes no real-time factor of 0."""


class Pace(NamedTuple):
    """How a world's time passes."""

    step_ns: int
    real_time_factor: float
    """The speed limit that is lifted for a script's steps; 0 leaves it alone."""


class WorldControl:
    """The controls of one world. One thread at a time may give orders.

    Steps leave the world *held* at its gate, where Gazebo does nothing at all. To its clients that
    is a pause, and it becomes one for whatever needs Gazebo's loop to turn.
    """

    def __init__(
        self,
        world: str,
        file: Path | None,
        pace: Pace,
        patience: float,
        render: Callable[..., None],
        on_statistics: Callable[[Statistics], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        """Prepare to control a world.

        Args:
            world: Its name.
            file: What it was loaded from. Without it, sensors miss what a reset adds and removes.
            pace: That of its file.
            patience: Wall-clock seconds that Gazebo may go without a sign of progress.
            render: Returns once Gazebo's renderer has caught up with the world.
            on_statistics: Gets each report, in Gazebo's receiving thread.
            on_error: Gets what goes wrong in that thread.
        """
        self.statistics: Statistics | None = None
        self._world, self._pace, self._patience, self._render = world, pace, patience, render
        self._gate: Gate | None = None
        self.held_state: bytes | None = None
        """While a script holds the world: what `state` gave just before."""
        self._noting = threading.Lock()
        self._gate_reports = self._is_unlimited = False
        self._requests, self._on_statistics = Requests(), on_statistics
        self._owed_pause: bool | None = None
        """What the world must be left as, after an order that was reported as failed."""
        self._members = Members(world, file, patience, render, on_error) if file else None
        self._statistics_class = message_type("WorldStatistics", "world_stats")
        self._reports = Subscription(
            f"/world/{world}/stats", self._statistics_class, self._take_report, on_error
        )
        self._reports.listen()

    def _take_report(self, data: bytes) -> None:
        report = self._statistics_class.FromString(data)
        time_ns = report.sim_time.sec * SECOND_NS + report.sim_time.nsec
        with self._noting:
            if not self._gate_reports:
                self._note(True, report.iterations, time_ns, report.paused)

    def _take_gate_report(self, *report: Any) -> None:
        with self._noting:
            self._gate_reports = True
            self._note(*report)

    def _note(self, is_regular: bool, *report: Any) -> None:
        serial = self.statistics.serial + is_regular if self.statistics else 0
        self.statistics = Statistics(serial, time.monotonic(), *report)
        self._on_statistics(self.statistics)

    @property
    def is_held(self) -> bool:
        """Whether Gazebo waits at the gate."""
        return self._gate is not None and self._gate.state != "free"

    @property
    def is_settled(self) -> bool:
        """Whether `settle` has nothing to do."""
        return self._owed_pause is None

    def knows_the_start(self) -> bool:
        """Return whether the world may be changed from now on, and still be reset."""
        return self._members is None or self._members.are_known()

    def wait_until_responsive(self) -> None:
        """Return once the world may be changed, and Gazebo's loop is seen to turn."""
        wait_until(self.knows_the_start, "Gazebo", self._patience)
        self._is_paused()
        self.release()

    def pause(self, paused: bool) -> None:
        """Pause or resume. If that fails, the world stays as it was."""
        with self._on_failure(paused=self._is_paused()):
            if not (paused and self.is_held):
                self._pause(paused)

    def step(self, steps: int, is_ended: Callable[[], bool]) -> int:
        """Pause, and take this many physics steps unless `is_ended`. Return how many were taken."""
        if not is_in_a_run():
            self.pause(True)
            with self._on_failure(paused=True):
                start = self._wait(lambda _: True)
                return take_stock_steps(steps, start, is_ended, self._order, self._wait)
        for _ in range(2):  # Gazebo may have had an order from elsewhere while it was held.
            gate = self.hold()
            with self._on_failure(paused=True):
                answer = None if is_ended() else gate.ask("step", steps, is_ended=is_ended)
            if (taken := answer[0] if answer else 0) or not steps or is_ended():
                break
        return int(taken)

    def hold(self, *, is_for_script: bool = False) -> Gate:
        """Stop Gazebo at the gate, ready for steps. A script's hold may last for hours."""
        was_paused = self._is_paused()
        gate = self.gate()
        if gate.state != "open" or not self.is_settled:
            with self._on_failure(paused=was_paused):
                self._pause(True)
                self.turn()
                state = self.state() if is_for_script else None
                gate.ask("state", "closed")
                self._order(pause=False)
                self.held_state = state
                gate.ask("state", "open")
        if is_for_script:
            self._limit_speed(is_unlimited=True)
        return gate

    def release(self) -> None:
        """Turn a hold into a pause, once any steps have ended."""
        if self.is_held:
            with self._on_failure(paused=True):
                self._pause(True)

    def state(self) -> bytes:
        """Return a serialized gz.msgs.SerializedStepMap."""
        self.release()
        return bytes(state_from_gazebo(self._world, self._patience).SerializeToString())

    def gate(self) -> Gate:
        """Return the gate. A world that is never stepped has none, and does not pay for it."""
        if self._gate is None:
            wait_until(self.knows_the_start, "Gazebo", self._patience)
            self._gate = Gate(
                self._world, self._pace.step_ns, self._patience, self._take_gate_report
            )
            self._reports.listen(False)
        return self._gate

    def halt(self, cause: str) -> None:
        """End the steps that are under way. Any thread may call this."""
        if self._gate:
            self._gate.halt(cause)

    def turn(self) -> None:
        """End any hold, and return once the world has settled after a change."""
        self.release()
        self.gate().ask("turn", _SETTLING_TURNS)

    def reset(self, *, is_for_script: bool) -> None:
        """Put the world back to its start, and leave it paused or running as it was."""
        was_paused = self._is_paused()
        if is_for_script and self.statistics and self.statistics.iterations:
            self.hold().ask("stir")
        self.release()
        with self._on_failure(paused=was_paused):
            if was_paused or is_for_script:
                # A sensor that is being rendered across a reset is silent until its old time.
                self._render(1 if self._wait(lambda _: True).is_at_start else 2)
            turn = self.turn if self._gate else None
            missing = self._members.prepare_reset(turn) if self._members else {}
            before = self._wait(lambda _: True)
            self._order(pause=was_paused or bool(missing), reset={"all": True})
            if self._gate:
                self._wait(lambda now: now.resets > before.resets)
            else:
                asked = self._wait(lambda _: True)
                # Close to the start, the count of steps need not be seen to fall.
                self._wait(
                    lambda n: n.iterations < before.iterations or n.serial > asked.serial + 2
                )
            if self._members and missing:
                self._members.renew(missing)
                self._pause(was_paused)

    def settle(self) -> None:
        """Countermand an order that failed, since Gazebo may have it yet. Call this while idle."""
        if self._owed_pause is not None:
            with contextlib.suppress(SimrigError):
                self._order(_RECENT, pause=self._owed_pause)
                if self._gate:
                    self._gate.ask("state", "free")
                self._owed_pause = None

    def close(self) -> None:
        """Stop listening."""
        close_all([self._reports, *([self._members.poses] if self._members else [])])

    def _is_paused(self) -> bool:
        """Wait for a sign that Gazebo's loop turns, so that no order is given to a stalled one."""
        now = self._wait(lambda now: time.monotonic() - now.heard_at < _RECENT)
        return now.paused if self._owed_pause is None else self._owed_pause

    @contextlib.contextmanager
    def _on_failure(self, *, paused: bool) -> Iterator[None]:
        self._owed_pause = paused
        yield
        self._owed_pause = None

    def _pause(self, paused: bool) -> None:
        gate = self._gate if self.is_held else None
        if gate:
            gate.ask("state", "closed")
        self.held_state = None
        self._order(pause=paused)
        if gate:
            gate.ask("state", "free")
            gate.ask("turn", 1)  # Gazebo takes one change of speed in an iteration.
        self._limit_speed(is_unlimited=False)
        self._wait(lambda now: now.paused == paused)

    def _limit_speed(self, *, is_unlimited: bool) -> None:
        if self._pace.real_time_factor and is_unlimited != self._is_unlimited:
            factor = _NO_SPEED_LIMIT if is_unlimited else self._pace.real_time_factor
            request = message_type("Physics")(real_time_factor=factor)
            self._requests.order(f"/world/{self._world}/set_physics", request, self._patience)
            self._is_unlimited = is_unlimited

    def _wait(self, condition: Callable[[Statistics], bool]) -> Statistics:
        return wait_until(
            lambda: now if (now := self.statistics) and condition(now) else None,
            "Gazebo",
            self._patience,
            gap=0.001,
        )

    def _order(self, seconds: float | None = None, **fields: object) -> None:
        request = message_type("WorldControl")(**fields)
        self._requests.order(f"/world/{self._world}/control", request, seconds or self._patience)
