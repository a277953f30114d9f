"""A script and Gazebo take turns, which is fastest on one core: see `step_threads`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def on_core_of(process: int) -> Iterator[None]:
    """Keep this thread on the core that a process is pinned to, if it is.

    That lasts only for a call, so the script's own code, threads and children have every core.
    """
    own: set[int] = set()
    try:
        try:
            if len(its := os.sched_getaffinity(process)) == 1:
                cores = os.sched_getaffinity(0)
                if its < cores:
                    own = cores
                    os.sched_setaffinity(0, its)
        except OSError:
            own = set()  # It has ended, which the call will report.
        yield
    finally:
        if own:
            os.sched_setaffinity(0, own)
