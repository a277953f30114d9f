"""The program that runs one trial in a child, and then ends every process that it started.

A worker gets it as text, so it imports nothing of simrig. Its input is a line of JSON, the job, and
the end of its input calls the trial off: that comes too when the worker is killed. The last line of
its output is the report, as JSON. What the trial prints goes to stderr.
"""

import contextlib
import ctypes
import json
import linecache
import os
import select
import signal
import sys
import time
import traceback
import types
from collections.abc import Mapping
from typing import Any, NoReturn

import psutil

GRACE = 3.0
"""The seconds that a trial has to tidy up, once it has returned or has been interrupted."""

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_POLL = 0.02


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy's arrays and scalars.
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a result must be a number, a text or a list, not {type(value).__name__}")


def _call(path: str, source: str, values: dict[str, Any]) -> str:
    """Return the report of a trial that succeeds."""
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))
    # Tracebacks quote the text that ran, though the file be changed or on another machine.
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    module = sys.modules["__trial__"] = types.ModuleType("__trial__")
    module.__file__ = path
    exec(compile(source, path, "exec"), vars(module))
    results = module.trial(**values)
    if not isinstance(results, Mapping):
        raise TypeError(f"trial() must return a dict, not {results!r:.60}")
    return json.dumps({"results": dict(results)}, default=_plain)


def _be_trial(job: dict[str, Any]) -> NoReturn:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    # A worker that was started in the background hands it down as ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with open(os.dup(1), "w") as reports:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        with contextlib.suppress(OSError):
            os.chdir(job["folder"])
        try:
            report = _call(job["path"], job["source"], job["values"])
        except BaseException as error:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_globals is globals():
                frames = frames.tb_next
            traceback.print_exception(type(error), error, frames)
            reason = ": ".join(filter(None, [type(error).__name__, str(error).strip()]))
            report = json.dumps({"failure": reason.splitlines()[0][:500]})
        print(report, file=reports)
    sys.exit()


def _has_ended(pid: int) -> bool:
    return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def _watch(pid: int, timeout: float | None) -> str:
    """Wait for the trial's report or its end. Returns why it must be interrupted, if it must."""
    start = time.monotonic()
    while not (os.fstat(1).st_size or _has_ended(pid)):
        if select.select([0], [], [], _POLL)[0]:
            return "lost its worker, which was closed"
        if timeout and time.monotonic() - start > timeout:
            return f"timed out after {timeout:g} s"
    return ""


def _end_all(pid: int) -> int:
    """End the trial and all below it. Returns its exit status, or minus its signal."""
    deadline = time.monotonic() + GRACE
    while not _has_ended(pid) and time.monotonic() < deadline:
        time.sleep(_POLL)
    os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    while children := psutil.Process().children():
        for child in children:
            child.kill()
            child.wait()
    return status


def main() -> None:
    """Run the job."""
    job = json.loads(input())
    # Orphans become children of this process, so not even a daemon gets away.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    if (pid := os.fork()) == 0:
        _be_trial(job)
    if failure := _watch(pid, job["timeout"]):
        os.kill(pid, signal.SIGINT)
    status = _end_all(pid)
    if not (failure or os.fstat(1).st_size):
        failure = f"exited with status {status} before it returned"
        if status < 0:
            failure = f"killed by signal {-status} ({signal.strsignal(-status)})"
    if failure:
        print("\n" + json.dumps({"failure": failure}))


if __name__ == "__main__":
    main()
