"""What both front ends do round a run: its private folder, its claim, and naming a failure."""

import os
import signal
import socket
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from simrig_bringup.plan import Plan
from simrig_bringup.process import Process
from simrig_bringup.run_folders import SHARED_MEMORY_LIST, private_folder
from simrig_bringup.scenario import Scenario
from simrig_core.claims import claim
from simrig_core.errors import SimrigError
from simrig_ros import shared_memory


@contextmanager
def planned_run(
    scenario: Scenario, given: Mapping[str, str], *, is_scripted: bool = False
) -> Iterator[Plan]:
    """Yield the plan, with its files in a private folder that is removed afterwards."""
    with ExitStack() as stack:
        run_dir = stack.enter_context(private_folder())
        plan = scenario.plan(given, run_dir, is_scripted=is_scripted)
        plan = replace(plan, environment={**plan.environment, **run_variables(run_dir)})
        if any(process.side == "sim" for process in plan.processes):
            stack.enter_context(claimed_partition({**os.environ, **plan.environment}))
        yield plan


def run_variables(run_dir: Path) -> dict[str, str]:
    """Return what makes a run's nodes note their shared memory, for its clearing."""
    return {shared_memory.VARIABLE: str(run_dir / SHARED_MEMORY_LIST)}


def claimed_partition(variables: Mapping[str, str]) -> socket.socket:
    """Claim the partition of a run with these variables. Raises SimrigError if another has it."""
    if holder := claim_partition(variables.get("GZ_PARTITION")):
        return holder
    raise SimrigError(
        "another simrig is running in this Gazebo partition. Stop it, or give this one "
        "its own ROS_DOMAIN_ID (and GZ_PARTITION, if you set that)"
    )


def claim_partition(partition: str | None) -> socket.socket | None:
    """Claim a Gazebo partition, or the user's default one. None means that a run has it."""
    return claim(f"partition {partition or os.getuid()}")


def failure(process: Process, status: int) -> SimrigError | None:
    """Return the error that a process's end means for the run, or None for a clean end."""
    if status == 0 and process.may_finish:
        return None
    if process.failure_file and process.failure_file.exists():
        return SimrigError(f"node '{process.failure_file.read_text()}' failed")
    how = f"exited with status {status}"
    if status < 0:
        how = f"was killed by signal {-status} ({signal.strsignal(-status)})"
    hint = f"; {process.hint}" if process.hint and status not in (0, -signal.SIGKILL) else ""
    if process.failure_file:
        hint += f"; it hosted {', '.join(node.label for node in process.nodes)}"
    return SimrigError(f"process '{process.name}' {how}{hint}")
