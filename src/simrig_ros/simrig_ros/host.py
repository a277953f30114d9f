"""Runs several nodes in one process, which is one participant of DDS.

    python -m simrig_ros.host HOST_FILE [--ros-args ...]

The ROS arguments follow each node's own, as `ros2 launch` would put them for a node alone.

Each node has a thread and an executor of its own. So a callback that waits holds up no other node,
and a message costs the same however many nodes there are.
"""

import contextlib
import gc
import pkgutil
import queue
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import NamedTuple

import rclpy
from rclpy.node import Node

from simrig_core.command import run_command
from simrig_core.errors import SimrigError
from simrig_ros.dds import make_room_for_large_messages
from simrig_ros.executor import LeanExecutor
from simrig_ros.host_file import Guest, failure_file, read_host_file
from simrig_ros.node import making_nodes, ros_started

_PATIENCE = 1.0
"""Seconds that running callbacks get to return, before their nodes are destroyed."""


class _End(NamedTuple):
    """Why the host must end."""

    label: str
    """Of the node; empty if it is not known."""
    cause: BaseException | None


class _Host:
    """Ends as soon as one of its nodes does."""

    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes
        self._labels: dict[Node | threading.Thread, str] = {}
        self._ends: queue.SimpleQueue[_End | threading.ExceptHookArgs] = queue.SimpleQueue()
        self._spinning: dict[LeanExecutor, threading.Thread] = {}
        threading.excepthook = self._ends.put

    def run(self, guests: list[Guest], shared_arguments: list[str]) -> _End:
        """Make the nodes, and spin them until one ends."""
        with making_nodes():
            for guest in guests:
                try:
                    self._make(guest, shared_arguments)
                except Exception as error:
                    return _End(guest.label, error)
        # What exists now lasts. Going through it for garbage would stall every node for 0.1 s.
        gc.freeze()
        gc.enable()
        try:
            for node in self._nodes:
                self._start(node)
            end = self._ends.get()
            return end if isinstance(end, _End) else self._blame(end)
        finally:
            self._stop()

    def _make(self, guest: Guest, shared_arguments: list[str]) -> None:
        earlier_threads = set(threading.enumerate())
        node = pkgutil.resolve_name(guest.node_class)(
            cli_args=[*guest.arguments, *shared_arguments], use_global_arguments=False
        )
        self._nodes.append(node)
        for part in (node, *set(threading.enumerate()) - earlier_threads):
            self._labels[part] = guest.label

    def _start(self, node: Node) -> None:
        executor, label = LeanExecutor(node), self._labels[node]

        def spin() -> None:
            cause = None
            try:
                executor.spin()
            except BaseException as error:
                cause = error
            self._ends.put(_End(label, cause))

        self._spinning[executor] = threading.Thread(target=spin, name=label, daemon=True)
        self._spinning[executor].start()

    def _stop(self) -> None:
        for executor in self._spinning:
            executor.stop()
        deadline = time.monotonic() + _PATIENCE
        for thread in self._spinning.values():
            if thread.is_alive():
                thread.join(max(0.0, deadline - time.monotonic()))

    def _blame(self, death: threading.ExceptHookArgs) -> _End:
        """Find a dead thread's node: the one whose method it ran, or whose constructor made it."""
        selves = (frame.f_locals.get("self") for frame, _ in traceback.walk_tb(death.exc_traceback))
        suspects = [*(each for each in selves if isinstance(each, Node)), death.thread]
        labels = (self._labels[each] for each in suspects if each in self._labels)
        return _End(next(labels, ""), death.exc_value)


def _report(end: _End, host_file: Path) -> int:
    """Say which node failed, here and for whoever started the host, and return the exit status."""
    if isinstance(end.cause, SystemExit) and not end.cause.code:
        return 0
    reason = str(end.cause)
    if not isinstance(end.cause, SimrigError):
        traceback.print_exception(end.cause)
        reason = f"{type(end.cause).__name__}: {reason}"
    who = f"node '{end.label}'" if end.label else f"a thread of '{host_file.stem}'"
    print(f"error: {who} failed: {reason}", file=sys.stderr, flush=True)
    if end.label:
        with contextlib.suppress(OSError):
            failure_file(host_file).write_text(end.label)
    return 1


def main() -> int:
    """Run the nodes until SIGINT or SIGTERM, or until one fails or finishes."""
    host_file = Path(sys.argv[1])
    guests, sends_large_messages = read_host_file(host_file)
    if sends_large_messages:
        make_room_for_large_messages()
    gc.disable()
    for guest in guests:
        # Imports come before ROS, as they do for a node alone. `_make` reports one that fails.
        with contextlib.suppress(Exception):
            pkgutil.resolve_name(guest.node_class)
    with ros_started() as nodes:
        end = _Host(nodes).run(guests, sys.argv[2:])
        # A signal shuts the context down under whatever is running.
        if rclpy.ok():
            return _report(end, host_file)
    return 0


if __name__ == "__main__":
    sys.exit(run_command(main))
