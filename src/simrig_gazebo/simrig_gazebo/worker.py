"""A helper process that answers each line of JSON with one, and ends when its input does."""

import contextlib
import json
import os
import select
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

_READ_SIZE = 1 << 20


class Worker:
    """The caller's side, for one thread at a time. The process starts with the first call."""

    def __init__(self, module: str) -> None:
        """Take the name of a module that calls `serve` when it is run."""
        self._module = module
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def is_started(self) -> bool:
        """Whether there is a process to `end`."""
        return self._process is not None

    def call(self, arguments: list[Any], seconds: float) -> Any:
        """Return the answer. If the process dies or takes longer, end it and return None."""
        if self._process is None:
            # In a group of its own, it gets no Ctrl-C while it starts.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", self._module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                process_group=0,
            )
        to_worker, from_worker = self._process.stdin, self._process.stdout
        assert to_worker
        assert from_worker
        deadline, answer, poller = time.monotonic() + seconds, bytearray(), select.poll()
        poller.register(from_worker, select.POLLIN)
        with contextlib.suppress(BrokenPipeError):
            to_worker.write(f"{json.dumps(arguments)}\n".encode())
            to_worker.flush()
            while poller.poll(1000 * max(0.0, deadline - time.monotonic())) and (
                chunk := os.read(from_worker.fileno(), _READ_SIZE)
            ):
                answer += chunk
                if answer.endswith(b"\n"):
                    return json.loads(answer)
        self.end()
        return None

    def end(self) -> None:
        """End the process. The next call starts another."""
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(BrokenPipeError), process:
                process.kill()


def serve(answer: Callable[..., Any]) -> None:
    """Be the process: call `answer` with the arguments of each call."""
    threading.Thread(target=_end_with_the_caller, daemon=True).start()
    # What a library prints must not be taken for an answer.
    with open(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        for line in sys.stdin:
            print(json.dumps(answer(*json.loads(line))), file=answers, flush=True)


def _end_with_the_caller() -> None:
    """End the process once its input is closed, even in the middle of a long answer."""
    hang_up = select.poll()
    hang_up.register(sys.stdin, select.POLLHUP)
    hang_up.poll()
    os._exit(0)
