"""What a Dask worker does for one trial. It is sent whole, so it imports nothing of simrig."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from typing import Any

from distributed import Status, get_worker

MAX_OUTPUT = 16_384
"""Bytes, from the end of what a trial printed."""

_START = "import json; exec(json.loads(input()))  # simrig sweep"


def run_trial(keeper: str, job: dict[str, Any]) -> dict[str, Any]:
    """Give a job to the text of `keeper.py`. Returns `results` or `failure`, and `output`."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with tempfile.TemporaryFile() as reports, tempfile.TemporaryFile() as output:
        # In a session of its own, it outlives a signal to the worker's group, and can tidy up.
        with subprocess.Popen(
            [sys.executable, "-uP", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=reports,
            stderr=output,
            text=True,
            start_new_session=True,
        ) as process:
            print(json.dumps(keeper), json.dumps(job), sep="\n", file=process.stdin, flush=True)
            # Dask cannot stop a task: it only marks one whose client has left.
            while process.returncode is None and task.state != "cancelled":
                if worker.status in (Status.closing, Status.closed):
                    break
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
        report = {"failure": f"lost the process that ran it (status {process.returncode})"}
        if process.returncode == 0:
            reports.seek(0)
            report = json.loads(reports.readlines()[-1])
        output.seek(max(0, output.seek(0, os.SEEK_END) - MAX_OUTPUT))
        return report | {"output": output.read().decode(errors="replace")}
