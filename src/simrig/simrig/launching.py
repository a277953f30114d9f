"""The two ways to get a Simulation: starting a run, and attaching to one."""

import contextlib
import json
import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simrig.child import Child
from simrig.link import Link
from simrig.simulation import Simulation
from simrig.values import as_typed
from simrig_bringup.run_folders import live_folders
from simrig_core.errors import InputError, SimrigError
from simrig_core.values import parse_switch
from simrig_core.waiting import wait_until
from simrig_systems.lockstep import DESK, MANIFEST
from simrig_systems.run_folder import file_in

_DOMAINS = range(233)


def start(
    target: str | os.PathLike[str] = "roboy", /, *, domain_id: int | None = None, **arguments: Any
) -> Simulation:
    """Start a run, and return it standing still at time 0.

    Args:
        target: A scenario, a scenario file, a model file or a world, as for `simrig up`.
        domain_id: The ROS domain. By default it is one that no other run has.
        **arguments: Those of `simrig up`, as text or as Python values. None is the default.

    Raises:
        InputError: A file or an argument is faulty. Nothing has been started.
        SimrigError: The run has failed to start.
    """
    name = as_typed(target, "the target")
    given = {key: _word(key, value) for key, value in arguments.items() if value is not None}
    is_paused = parse_switch(given.get("paused", "true"), "paused")
    words = [name, *(f"{key}:={text}" for key, text in given.items())]
    child = Child(words, None if domain_id is None else _domain(domain_id))
    try:
        folder = child.wait_until_ready(name)
        manifest = _manifest(folder) or {}
        if not manifest:
            raise child.failure(name)
        simulation = Simulation(
            Link(folder, manifest, lambda: child.failure(name)), manifest, child
        )
        if not is_paused:
            simulation.run()
    except BaseException:
        child.stop()
        raise
    return simulation


def connect(domain_id: int | None = None, *, timeout: float = 10.0) -> Simulation:
    """Attach to a run of this user's on this machine, and return it standing still.

    Closing the simulation leaves the run going, and lets it run free if it was found so.

    Args:
        domain_id: The run's ROS domain; by default that of ROS_DOMAIN_ID.
        timeout: Wall-clock seconds to wait for a run that has only just been started.
    """
    wanted = os.environ.get("ROS_DOMAIN_ID") or "0" if domain_id is None else _domain(domain_id)

    def found() -> list[tuple[Path, dict[str, Any]]]:
        runs = ((f, _manifest(f)) for f in live_folders() if file_in(f, DESK, ".sock").exists())
        return [(folder, run) for folder, run in runs if run and run["domain_id"] == str(wanted)]

    runs = wait_until(found, f"a run of simrig in ROS domain {wanted}", timeout)
    if len(runs) > 1:
        raise SimrigError(f"{len(runs)} runs share ROS domain {wanted}; give each its own")
    ((folder, manifest),) = runs
    ended = SimrigError(f"the run '{manifest['name']}' has ended; its own output says why")
    return Simulation(Link(folder, manifest, lambda: ended), manifest, None)


def _word(name: str, value: Any) -> str:
    if name == "xacro_args" and isinstance(value, Mapping):
        return shlex.join(f"{key}:={as_typed(each, key)}" for key, each in value.items())
    if name == "parts" and isinstance(value, list | tuple):
        return os.pathsep.join(as_typed(each, name) for each in value)
    return as_typed(value, name)


def _domain(domain_id: int) -> int:
    if domain_id not in _DOMAINS:
        raise InputError(f"domain_id must be from 0 to {_DOMAINS[-1]}, not {domain_id!r}")
    return int(domain_id)


def _manifest(folder: Path) -> dict[str, Any] | None:
    with contextlib.suppress(OSError):  # The run may just have ended.
        return dict(json.loads((folder / MANIFEST).read_text()))
    return None
