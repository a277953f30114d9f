"""The private folder in which a run's systems and nodes find each other."""

import hashlib
import os
from pathlib import Path

VARIABLE = "SIMRIG_RUN_DIR"


def system_name(kind: str, model: str) -> str:
    """Return the name under which a model's system is known, such as `puppet of roboy`."""
    return f"{kind} of {model}"


def model_of(system: str) -> str:
    """Undo `system_name`: return the model's name."""
    return system.partition(" of ")[2]


def is_in_a_run() -> bool:
    """Return whether there is such a folder."""
    return bool(os.environ.get(VARIABLE))


def run_file(name: str, suffix: str) -> Path | None:
    """Return the path of a system's socket or status file. None under a bare `gz sim`."""
    folder = os.environ.get(VARIABLE)
    return file_in(Path(folder), name, suffix) if folder else None


def spawned_file(model: str) -> Path | None:
    """Return where the world node keeps the SDF of a model that it has spawned."""
    return run_file(f"spawned {model}", ".sdf")


def file_in(folder: Path, name: str, suffix: str) -> Path:
    """Return the path of such a file in any run's folder."""
    # A digest, because a model's name can be anything and a socket's path at most 107 bytes.
    return folder / (hashlib.sha256(name.encode()).hexdigest()[:12] + suffix)
