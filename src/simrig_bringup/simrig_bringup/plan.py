"""The plan of one run. `simrig up` and the launch files only carry it out."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simrig_bringup.nodes import Node
from simrig_bringup.parts import Wait
from simrig_bringup.process import Process
from simrig_description.world_draft import World


@dataclass(frozen=True)
class Plan:
    """All that one run consists of."""

    name: str
    run_dir: Path
    """Private to the user, and removed after the run."""
    world: World
    world_file: Path
    nodes: tuple[Node, ...]
    processes: tuple[Process, ...]
    environment: Mapping[str, str]
    """Added to that of every process."""
    waits: tuple[Wait, ...]
    viewer: Mapping[str, Any]
    """What the browser viewer may offer; published as JSON on `/sim/scenario`."""
