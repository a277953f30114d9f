"""Shows on stderr how far a sweep is: a line for each trial, and in a terminal a bar below them."""

import sys
from typing import Self

from tqdm import tqdm

from simrig.sweep.grid import Values


class Progress:
    """The progress of this many trials."""

    def __init__(self, total: int) -> None:
        self._bar = tqdm(total=total, unit="trial", disable=None, leave=False, smoothing=0)
        self._done, self._total = 0, total
        self._workers: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def show_workers(self, count: int) -> None:
        """Say how many workers there are, if that is news."""
        if count != self._workers:
            self._workers = count
            self._write(f"workers: {count}" if count else "waiting for a worker to join")

    def show_trial(self, values: Values, status: str, output: str) -> None:
        """Say how a trial ended, and what it printed."""
        self._done += 1
        self._bar.update()
        words = " ".join(f"{name}={value}" for name, value in values.items())
        lines = [f"[{self._done}/{self._total}] {words}: {status}", *output.splitlines()]
        self._write("\n    ".join(lines))

    def _write(self, text: str) -> None:
        self._bar.write(text, file=sys.stderr)
