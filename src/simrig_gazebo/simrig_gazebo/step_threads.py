"""Keeps the threads that take turns in a step on one core, while Gazebo runs flat out.

Gazebo gives each system's PostUpdate a thread, which its loop wakes and waits for on every step.
The kernel spreads them over idle cores, and waking those takes longer than a light world's physics.
"""

import contextlib
import os
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from simrig_gazebo.statistics import Statistics

PID_FILE = "gazebo.pid"
"""In a run's folder."""

_REPORTS_A_LOOK = 2

_LIGHT = 0.0002
"""CPU seconds in a turn. A thread that works for longer, as a renderer does, keeps every core."""

_BUSY, _STILL_BUSY = 0.75, 0.6
"""Shares of a core, from which the threads are pinned and stay so. Two runs that have picked the
same core fall below the second, and so part again."""


class Use(NamedTuple):
    """What a thread has had of the processor."""

    seconds: float
    turns: int


def threads_to_pin(
    spent: dict[int, Use], loop: int, steps: int, seconds: float, *, is_pinned: bool
) -> set[int]:
    """Return the threads that belong on one core, by what each spent on so many steps."""
    stepping = {
        thread
        for thread, use in spent.items()
        if 0 < steps < 2 * use.turns and (thread == loop or use.seconds < _LIGHT * use.turns)
    }
    least = (_STILL_BUSY if is_pinned else _BUSY) * seconds
    is_busy = loop in stepping and sum(spent[thread].seconds for thread in stepping) > least
    return stepping if is_busy else set()


class StepThreads:
    """Those of one Gazebo server. Its first thread runs the loop."""

    def __init__(self, pid_file: Path) -> None:
        self._iterations = self._due_serial = 0
        self._is_due = threading.Event()
        threading.Thread(target=self._watch, args=(pid_file,), daemon=True).start()

    def report(self, statistics: Statistics) -> None:
        """Take one of Gazebo's reports. This returns at once."""
        if statistics.serial >= self._due_serial:
            self._due_serial = statistics.serial + _REPORTS_A_LOOK
            self._iterations = statistics.iterations
            self._is_due.set()

    def _watch(self, pid_file: Path) -> None:
        self._is_due.wait()
        # Without the kernel's accounts, or the right to move threads, Gazebo is only slower.
        with contextlib.suppress(OSError):
            pid = int(pid_file.read_text())
            cores = os.sched_getaffinity(pid)
            if len(cores) > 1 and os.sched_getscheduler(pid) == os.SCHED_OTHER:
                self._keep_placing(pid, cores)

    def _keep_placing(self, pid: int, cores: set[int]) -> None:
        then, steps_then, uses = time.monotonic(), self._iterations, _uses(pid)
        pinned: set[int] = set()
        while True:
            self._is_due.clear()
            self._is_due.wait()
            now, steps_now, before, uses = time.monotonic(), self._iterations, uses, _uses(pid)
            spent = {
                thread: Use(use.seconds - old.seconds, use.turns - old.turns)
                for thread, use in uses.items()
                if (old := before.get(thread))
            }
            was_pinned = bool(pinned)
            pinned = threads_to_pin(
                spent, pid, steps_now - steps_then, now - then, is_pinned=was_pinned
            )
            if pinned or was_pinned:
                _place(uses, pinned, _last_core(pid), cores)
            then, steps_then = now, steps_now


def _uses(pid: int) -> dict[int, Use]:
    uses = {}
    for thread in os.listdir(tasks := f"/proc/{pid}/task"):
        with (
            contextlib.suppress(OSError),  # It may have ended.
            open(f"{tasks}/{thread}/schedstat", "rb", buffering=0) as file,
        ):
            nanoseconds, _, turns = file.read(100).split()
            uses[int(thread)] = Use(int(nanoseconds) / 1e9, int(turns))
    return uses


def _last_core(pid: int) -> int:
    """Return where a process's first thread last ran: the kernel chose that for being free."""
    return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[36])


def _place(threads: Iterable[int], pinned: set[int], core: int, cores: set[int]) -> None:
    """Pin some threads to the core. Free the others on it, which may have inherited that."""
    for thread in threads:
        with contextlib.suppress(ProcessLookupError):
            if (os.sched_getaffinity(thread) == {core}) != (is_pinned := thread in pinned):
                os.sched_setaffinity(thread, {core} if is_pinned else cores)
                # A batch thread that is woken lets its waker go on, which still holds their lock.
                policy = os.SCHED_BATCH if is_pinned else os.SCHED_OTHER
                os.sched_setscheduler(thread, policy, os.sched_param(0))
