"""Runs a plan's processes until one ends or a signal comes, and then leaves nothing running."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import IO

from simrig_bringup.lifetime import failure
from simrig_bringup.process import Process
from simrig_bringup.tether import tethered

SHUTDOWN = ((signal.SIGINT, 5.0), (signal.SIGTERM, 2.0), (signal.SIGKILL, 10.0))
"""Each signal, and the seconds that the processes get to obey it. Gazebo may need the last: its
handler logs, and so hangs if the signal came during a malloc."""

Child = subprocess.Popen[bytes]


def supervise(processes: Sequence[Process], environment: Mapping[str, str]) -> None:
    """Run these, with further variables. Raises SimrigError, naming the process, if one fails."""
    ends: queue.SimpleQueue[tuple[Process, int] | None] = queue.SimpleQueue()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a closed terminal must not end the run.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: ends.put(None))

    # Children inherit this, so that none is interrupted before its tether has been tied.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    children: list[Child] = []
    relays: list[threading.Thread] = []
    try:
        for process in processes:
            # In a group of its own, a child gets Ctrl-C from us alone, not from the terminal too.
            child = subprocess.Popen(
                tethered(process.command, holds_interrupt=process.is_own_node),
                env={**os.environ, **environment, **process.environment},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                process_group=0,
            )
            children.append(child)
            relays.append(_start(_relay, process, child.stdout))
            _start(lambda p, c: ends.put((p, c.wait())), process, child)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
        first_end = ends.get()
    finally:
        _shut_down(dict(zip(children, processes, strict=False)))
        for relay in relays:
            relay.join(1.0)
    if first_end and (error := failure(*first_end)):
        raise error


def _start(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread


def _relay(process: Process, output: IO[bytes]) -> None:
    """Pass a process's output on to stderr under its name. The `ready` line alone is stdout."""
    for line in output:
        is_ready = process.is_monitor and line.startswith(b"ready")
        # Whoever read our output may have gone; the child must still be able to write.
        with contextlib.suppress(OSError):
            if is_ready:
                os.write(sys.stdout.fileno(), line)
            elif line.strip():
                os.write(sys.stderr.fileno(), f"[{process.name}] ".encode() + line)


def _shut_down(children: dict[Child, Process]) -> None:
    for number, patience in SHUTDOWN:
        for child, process in children.items():
            # Gazebo obeys both alike, but its launcher answers an early SIGINT with a backtrace.
            is_gazebos = number == signal.SIGINT and not process.is_node
            if child.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGTERM if is_gazebos else number)
        deadline = time.monotonic() + patience
        for child in children:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(max(0.0, deadline - time.monotonic()))
