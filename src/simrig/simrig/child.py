"""The process that runs a script's scenario: `simrig_bringup.scripted`."""

import contextlib
import json
import subprocess
import sys
import threading
import weakref
from collections import deque
from pathlib import Path
from typing import IO, Any

from simrig_core.errors import InputError, SimrigError

MOST_LINES = 10_000
_ENDING_SECONDS = 30.0
"""More than it gives the run's processes to end."""


class Child:
    """It ends with `stop`, when it is garbage, or with this process, however that ends."""

    def __init__(self, words: list[str], domain_id: int | None) -> None:
        """Start it, with the words of an `up` command."""
        # In a session of its own, it outlives a Ctrl-C that is meant for one cell of a notebook.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "simrig_bringup.scripted"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self._lines: deque[str] = deque(maxlen=MOST_LINES)
        self._news: dict[str, Any] = {}
        self._is_ready = threading.Event()
        self._readers = [
            threading.Thread(target=_read_log, args=(self._process.stderr, self._lines)),
            threading.Thread(
                target=_read_news, args=(self._process.stdout, self._news, self._is_ready)
            ),
        ]
        for reader in self._readers:
            reader.daemon = True
            reader.start()
        self.stop = weakref.finalize(self, _stop, self._process, self._readers)
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):
            request = json.dumps({"words": words, "domain_id": domain_id})
            self._process.stdin.write(f"{request}\n".encode())
            self._process.stdin.flush()

    @property
    def log(self) -> str:
        """What the run has printed."""
        return "".join(self._lines.copy())

    def wait_until_ready(self, name: str) -> Path:
        """Return the run's folder. The run's `ready_timeout` bounds the wait."""
        self._is_ready.wait()
        if "ready" not in self._news:
            raise self.failure(name)
        return Path(self._news["folder"])

    def failure(self, name: str) -> SimrigError:
        """Return why a run that has begun to end does so."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_ENDING_SECONDS)
        self.stop()
        if self._news.get("is_input"):
            return InputError(self._news["error"])
        status = self._process.returncode
        reason = self._news.get("error") or (
            f"exit status {status}" if status else "it was stopped"
        )
        error = SimrigError(f"the run '{name}' has ended: {reason}")
        if "folder" in self._news or "error" not in self._news:
            error.add_note("Its last output:\n" + "".join(list(self._lines)[-30:]))
        return error


def _read_log(output: IO[bytes], lines: deque[str]) -> None:
    with output:
        lines.extend(line.decode(errors="replace") for line in output)


def _read_news(output: IO[bytes], news: dict[str, Any], is_ready: threading.Event) -> None:
    with output:
        for line in output:
            if line.startswith(b"ready"):
                news["ready"] = True
                is_ready.set()
            elif line.startswith(b"{"):
                with contextlib.suppress(ValueError):  # A xacro file may print too.
                    news |= json.loads(line)
    is_ready.set()


def _stop(process: "subprocess.Popen[bytes]", readers: list[threading.Thread]) -> None:
    process.terminate()
    try:
        process.wait(_ENDING_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()  # The run's processes are tethered to it.
        process.wait()
    with contextlib.suppress(BrokenPipeError):
        assert process.stdin
        process.stdin.close()
    for reader in readers:
        if reader is not threading.current_thread():
            reader.join(1.0)
