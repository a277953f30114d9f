"""A script and Gazebo take turns, which is fastest on one core: see simrig_gazebo.step_threads."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def on_core_of(process: int) -> Iterator[None]:
    """Keep this thread on the core that a process is pinned to, if it is.

    That lasts only for a call, so the script's own code, threads and children have every core.
    """
    own, has_joined = os.sched_getaffinity(0), False
    try:
        with suppress(OSError):  # If the process has ended, the call will say so.
            its = os.sched_getaffinity(process)
            if has_joined := len(its) == 1 and its < own:
                os.sched_setaffinity(0, its)
        yield
    finally:
        if has_joined:
            os.sched_setaffinity(0, own)
