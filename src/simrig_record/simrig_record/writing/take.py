"""One recording, from its start to its end, on a thread of its own."""

import contextlib
import threading
import time
from collections.abc import Callable
from pathlib import Path

from rclpy.node import Node

from simrig_core.errors import SimrigError
from simrig_record.names import SECOND
from simrig_record.writing.recording import Recording
from simrig_record.writing.selection import Selection
from simrig_record.writing.tap import Tap

_ROUND = 0.05
"""Seconds between two batches. Waking for each message would cost several times the CPU."""

_LOOKS, _WRITES = 5, 10
"""Rounds between two looks at the graph, and between two chunks of the file."""

_QUIET, _MOST_SETTLING = 0.5, 5.0
"""Seconds."""


class Take:
    """Starts recording at once. `on_end` is called when the file is closed, from any thread."""

    def __init__(
        self, node: Node, path: Path, selection: Selection, on_end: Callable[["Take"], None]
    ) -> None:
        """Raises SimrigError if the file cannot be made."""
        self.path, self.problem = path, ""
        self._node, self._on_end, self._log = node, on_end, node.get_logger()
        try:
            self._recording = Recording(path, self._log.warning)
        except OSError as error:
            raise SimrigError(f"cannot make {path}: {error.strerror}") from None
        self._tap = Tap(node, selection, self._log.warning)
        self._news_at = self._looked_at = 0.0
        self._has_turned = threading.Condition()
        self._is_ending = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def settle(self) -> None:
        """Wait until it listens to all topics, and has all that a still world has to say."""
        asked_at = time.monotonic()

        def is_settled() -> bool:
            is_quiet = self._looked_at > max(asked_at, self._news_at) + _QUIET
            return is_quiet or self._is_ending.is_set()

        with self._has_turned:
            self._has_turned.wait_for(is_settled, _MOST_SETTLING)

    def stop(self) -> None:
        """Return once the file is whole."""
        self._is_ending.set()
        self._thread.join()

    def _run(self) -> None:
        file = self._recording.file
        try:
            self._record()
            self._recording.finish()
        except OSError as error:
            file.abandon()
            self.problem = f"recording has stopped, as {self.path} cannot grow: {error.strerror}"
        self._is_ending.set()
        self._tap.close()
        self._report()
        self._on_end(self)
        with self._has_turned:
            self._has_turned.notify_all()

    def _record(self) -> None:
        rounds, is_last = 0, False
        try:
            while not is_last:
                is_last = self._is_ending.wait(_ROUND if rounds else 0)
                if rounds % _LOOKS == 0 and not is_last:
                    self._tap.look()
                    self._looked_at = time.monotonic()
                if sum(self._recording.add(*each) for each in self._tap.take()):
                    self._news_at = time.monotonic()
                if rounds % _WRITES == 0:
                    self._recording.write(time.time_ns())
                with self._has_turned:
                    self._has_turned.notify_all()
                rounds += 1
        except Exception as error:
            # A signal shuts ROS down under this thread, and the file must still be finished.
            if isinstance(error, OSError) or self._node.context.ok():
                raise

    def _report(self) -> None:
        file = self._recording.file
        if file.start is None:
            with contextlib.suppress(OSError):
                self.path.unlink()  # It would stand in the way of the next attempt.
            self.problem = self.problem or "nothing was recorded, as /clock has said nothing"
        if self.problem:
            print(f"error: {self.problem}", flush=True)
            return
        # Not ROS's log, which may have been shut down.
        print(
            f"recorded {(file.end - (file.start or 0)) / SECOND:.1f} s in {self.path}", flush=True
        )
        for pattern in self._tap.unmatched:
            print(f"warning: record_topics has {pattern}, and no topic had such a name", flush=True)
