"""Runs trials on Dask: one at a time on each worker, for as long as there are any to do."""

import inspect
import logging
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import cloudpickle
import dask.config
import dask.system
import psutil
from distributed import Client, Future, KilledWorker, LocalCluster

from simrig.sweep import keeper, task
from simrig.sweep.grid import Values
from simrig_core.errors import SimrigError

MOST_DEFAULT_WORKERS = 32

_POLL = 0.5
"""Seconds between looks at which workers there are."""
_PATIENCE = 10.0
"""Seconds for the scheduler to answer."""
_NO_SCHEDULER = "lost the scheduler; the finished rows are saved, so run the sweep again"
_LOOPBACK = "127.0.0.1"
_LOCAL_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # Dask's watch on itself would take a twentieth of a core from the trials.
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.tick.interval": "1s",
    "distributed.scheduler.work-stealing": False,
    "distributed.worker.profile.enabled": False,
    # After Ctrl-Z or a laptop's sleep, the workers are late, not lost.
    "distributed.scheduler.worker-ttl": None,
}


def default_workers() -> int:
    """Return one for each physical core that this process may use."""
    usable: int = dask.system.CPU_COUNT
    return min(psutil.cpu_count(logical=False) or usable, usable, MOST_DEFAULT_WORKERS)


@contextmanager
def connected(scheduler: str | None, workers: int) -> Iterator[Client]:
    """Yield a client of that scheduler, or else of a new cluster with this many workers."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # It would bury the progress.
    with ExitStack() as stack:
        cluster = scheduler or stack.enter_context(_local_cluster(workers))
        try:
            client = stack.enter_context(Client(cluster, timeout=_PATIENCE, set_as_default=False))
        except (OSError, RuntimeError) as error:
            raise SimrigError(f"cannot reach the scheduler {cluster}: {error}") from None
        yield client


@contextmanager
def _local_cluster(workers: int) -> Iterator[LocalCluster]:
    with (
        dask.config.set(_LOCAL_SETTINGS),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=False,  # Each trial is a process already.
            memory_limit=0,
            host=_LOOPBACK,
            protocol="tls://",
            security=True,  # A scheduler runs what it is sent, and other users reach loopback too.
            dashboard_address=f"{_LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster


def run_trials(
    client: Client,
    job: dict[str, Any],
    trials: Sequence[Values],
    show_workers: Callable[[int], None],
) -> Iterator[tuple[Values, dict[str, Any]]]:
    """Yield each trial's values and report as it ends.

    Left to itself, Dask would start a trial on every thread of a worker, and hand one whose worker
    died to the next. So each is bound to a worker that has no other.
    """
    cloudpickle.register_pickle_by_value(task)
    program, run_trial = inspect.getsource(keeper), task.run_trial
    waiting = deque(trials)
    running: dict[str, tuple[Values, Future[Any]]] = {}
    # An adaptive cluster grows with the tasks that wait, so some stand for the trials that do.
    demand = [client.submit(int, key=_new_key(), workers=["simrig-none"]) for _ in trials[:100]]
    has_ended = threading.Event()
    while waiting or running:
        has_ended.clear()
        workers = _workers(client)
        show_workers(len(workers))
        for worker, (values, future) in list(running.items()):
            if report := _report(future, worker, is_there=worker in workers):
                del running[worker]
                yield values, report
        for worker in workers:
            if waiting and worker not in running:
                values = waiting.popleft()
                # Dask sends a lambda, and so `task`, by value: the cluster may lack simrig.
                future = client.submit(
                    lambda text=program, job=job | {"values": values}: run_trial(text, job),
                    key=_new_key(),
                    workers=[worker],
                )
                future.add_done_callback(lambda _: has_ended.set())
                running[worker] = values, future
        del demand[len(waiting) :]
        if waiting or running:
            has_ended.wait(_POLL)


def _new_key() -> str:
    return f"trial-{uuid.uuid4().hex}"


def _workers(client: Client) -> list[str]:
    with suppress(OSError):
        if scheduler := client.scheduler:
            return list(client.sync(scheduler.ncores, callback_timeout=6 * _PATIENCE))
    raise SimrigError(_NO_SCHEDULER)


def _report(future: Future[Any], worker: str, *, is_there: bool) -> dict[str, Any] | None:
    """Return a trial's report, or None while it is to come."""
    if is_there and not future.done():
        return None
    if is_there:
        try:
            return dict(future.result(_PATIENCE))
        except TimeoutError:  # The worker may have died since; the next look tells.
            return None
        except CancelledError:
            raise SimrigError(_NO_SCHEDULER) from None
        except KilledWorker:
            pass
        except Exception as error:  # Such as a full disk there.
            return {"failure": f"its worker {worker} could not run it: {error!r}"}
    return {"failure": f"lost its worker {worker}"}
