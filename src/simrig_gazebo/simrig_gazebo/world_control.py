"""Pausing, stepping and resetting a running world. Each call returns once Gazebo has done it."""

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from simrig_core.errors import SimrigError
from simrig_core.waiting import wait_until
from simrig_gazebo.bindings import message_type
from simrig_gazebo.contact_records import ContactRecords
from simrig_gazebo.members import Members
from simrig_gazebo.requests import Requests
from simrig_gazebo.subscription import Subscription, close_all

_RECENT = 0.5
"""Wall-clock seconds for which a report shows that Gazebo's loop turns."""

_COUNTED_STEPS = 20
"""Gazebo never forgets a count of steps that it was given, not even at a reset, so no more than
these are asked for by count. They show the step's length, and the rest is asked for as a time."""

_SECOND_NS = 1_000_000_000


class Statistics(NamedTuple):
    """What Gazebo says of itself, ten times a second."""

    serial: int
    """Counts these reports."""
    heard_at: float
    """By `time.monotonic`."""
    iterations: int
    time_ns: int
    paused: bool

    @property
    def is_at_start(self) -> bool:
        """Whether the world is paused before its first step."""
        return self.paused and not self.iterations


class WorldControl:
    """The controls of one world. One thread at a time may give orders."""

    def __init__(
        self,
        world: str,
        file: Path | None,
        patience: float,
        render: Callable[[], None],
        on_statistics: Callable[[Statistics], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        """Prepare to control a world.

        Args:
            world: Its name.
            file: What it was loaded from. Without it, sensors miss what a reset adds and removes.
            patience: Wall-clock seconds that Gazebo may go without a sign of progress.
            render: Returns once Gazebo's renderer has caught up with the world.
            on_statistics: Gets each report, in Gazebo's receiving thread.
            on_error: Gets what goes wrong in that thread.
        """
        self.statistics: Statistics | None = None
        self._service, self._patience = f"/world/{world}/control", patience
        self._requests, self._on_statistics = Requests(), on_statistics
        self._owed_pause: bool | None = None
        """What the world must be left as, after an order that was reported as failed."""
        self._members = Members(world, file, patience, render, on_error) if file else None
        has_contacts = file and b"::Contact" in file.read_bytes()
        self._contacts = ContactRecords(world, patience) if has_contacts else None
        self._statistics_class = message_type("WorldStatistics", "world_stats")
        self._reports = Subscription(
            f"/world/{world}/stats", self._statistics_class, self._take_report, on_error
        )
        self._reports.listen()

    def _take_report(self, data: bytes) -> None:
        report = self._statistics_class.FromString(data)
        self.statistics = Statistics(
            self.statistics.serial + 1 if self.statistics else 0,
            time.monotonic(),
            report.iterations,
            report.sim_time.sec * _SECOND_NS + report.sim_time.nsec,
            report.paused,
        )
        self._on_statistics(self.statistics)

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

    def pause(self, paused: bool) -> Statistics:
        """Pause or resume. If that fails, the world stays as it was."""
        with self._on_failure(paused=self._is_paused()):
            return self._pause(paused)

    def step(self, steps: int, is_ended: Callable[[], bool]) -> int:
        """Pause, and take this many physics steps unless `is_ended`. Return how many were taken."""
        start = now = self.pause(True)
        with self._on_failure(paused=True):
            if counted := min(steps, _COUNTED_STEPS):
                now = self._count_steps(start, counted)
            if steps > counted == now.iterations - start.iterations and not is_ended():
                end_ns = start.time_ns + (now.time_ns - start.time_ns) // counted * steps
                sec, nsec = divmod(end_ns, _SECOND_NS)
                self._order(pause=False, run_to_sim_time={"sec": sec, "nsec": nsec})
                now = self._follow(now, start.iterations + steps, is_ended)
            return now.iterations - start.iterations

    def reset(self) -> None:
        """Put the world back to its start, and leave it paused or running as it was."""
        was_paused = self._is_paused()
        with self._on_failure(paused=was_paused):
            missing = self._members.prepare_reset() if self._members else {}
            recorded = self._contacts.recorded() if self._contacts else set()
            before = self._wait(lambda _: True)
            self._order(pause=was_paused or bool(missing or recorded), reset={"all": True})
            asked = self._wait(lambda _: True)
            # Close to the start, the count of steps need not be seen to fall.
            self._wait(lambda n: n.iterations < before.iterations or n.serial > asked.serial + 2)
            if self._members and missing:
                self._members.renew(missing)
            if self._contacts and recorded:
                self._contacts.record(recorded)
            if missing or recorded:
                self._pause(was_paused)

    def settle(self) -> None:
        """Countermand an order that failed, since Gazebo may have it yet. Call this while idle."""
        if self._owed_pause is not None:
            with contextlib.suppress(SimrigError):
                self._order(_RECENT, pause=self._owed_pause)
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

    def _pause(self, paused: bool) -> Statistics:
        self._order(pause=paused)
        return self._wait(lambda now: now.paused == paused)

    def _count_steps(self, start: Statistics, steps: int) -> Statistics:
        self._order(pause=True, multi_step=steps)
        return self._follow(start, start.iterations + steps, lambda: False)

    def _follow(self, start: Statistics, goal: int, is_ended: Callable[[], bool]) -> Statistics:
        """Wait until the steps that were asked for have ended, at `goal` or otherwise."""
        now = start
        while not (now.paused and now.iterations != start.iterations):
            # Gazebo's own window can resume or reset the world too.
            if is_ended() or not start.iterations <= now.iterations <= goal:
                return self._halt()
            now = self._progress(now, is_ended)
        return now

    def _halt(self) -> Statistics:
        self._order(pause=True)
        # A report that says "paused" may still be from before the steps began.
        asked = self._wait(lambda _: True)
        return self._wait(lambda now: now.paused and now.serial > asked.serial + 1)

    def _progress(self, last: Statistics, is_ended: Callable[[], bool]) -> Statistics:
        return self._wait(
            lambda now: now.iterations != last.iterations or now.paused != last.paused or is_ended()
        )

    def _wait(self, condition: Callable[[Statistics], bool]) -> Statistics:
        return wait_until(
            lambda: now if (now := self.statistics) and condition(now) else None,
            "Gazebo",
            self._patience,
        )

    def _order(self, seconds: float | None = None, **fields: object) -> None:
        request = message_type("WorldControl")(**fields)
        self._requests.order(self._service, request, seconds or self._patience)
