"""How a system shows that it lives, since Gazebo runs on in silence when one does not.

The status file is empty while all is well, and its time is the heartbeat. After an exception it
holds the traceback.
"""

import time

from simrig_core.errors import SimrigError
from simrig_core.files import write_file
from simrig_systems.run_folder import run_file

BEAT_PERIOD = 0.5
"""Wall-clock seconds."""

MISSED_CHECKS = 40
"""Reports without a beat that count as death. Gazebo's statistics come at 10 Hz."""


class Heartbeat:
    """The system's side."""

    def __init__(self, name: str) -> None:
        self._path = run_file(name, ".status")
        self._due = 0.0

    def beat(self) -> None:
        """Say that the system runs. Cheap enough to call on every step."""
        if (now := time.monotonic()) >= self._due and self._path:
            self._due = now + BEAT_PERIOD
            self._path.touch()

    def fail(self, reason: str) -> None:
        """Say why the system stopped."""
        if self._path:
            write_file(self._path, reason)


class Watch:
    """The side of the node that ends the run when a system fails."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._path = run_file(name, ".status")
        self._last_beat: int | None = None
        self._missed = 0

    def check(self, reports: int = 1) -> bool:
        """Return whether the system has started. Raises SimrigError if it failed or went silent.

        Call it only on a sign that Gazebo's loop turns, so that a stall is not taken for a death.
        `reports` counts those signs since the last call.
        """
        beat = None
        if self._path and self._path.exists():
            if reason := self._path.read_text():
                raise SimrigError(f"the Gazebo system '{self._name}' failed:\n{reason}")
            beat = self._path.stat().st_mtime_ns
        self._missed = self._missed + reports if beat == self._last_beat else 0
        self._last_beat = beat
        if self._missed >= MISSED_CHECKS:
            what = "stopped running" if beat else "failed to load; Gazebo's output above says why"
            raise SimrigError(f"the Gazebo system '{self._name}' {what}")
        return beat is not None
