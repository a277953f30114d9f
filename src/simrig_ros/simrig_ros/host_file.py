"""The file that tells a host its nodes, and the one in which it names a node that failed."""

import json
from pathlib import Path
from typing import NamedTuple

from simrig_core.files import write_file


class Guest(NamedTuple):
    """One node of a host."""

    label: str
    """Its name in messages."""
    node_class: str
    """As `module:Class`. The class hands its keyword arguments on to rclpy's Node."""
    arguments: list[str]
    """The command line that it would have alone."""


def write_host_file(path: Path, guests: list[Guest], *, sends_large_messages: bool) -> None:
    """Write the file that `python -m simrig_ros.host` takes."""
    write_file(path, json.dumps({"nodes": guests, "large": sends_large_messages}, indent=1))


def read_host_file(path: Path) -> tuple[list[Guest], bool]:
    """Return the nodes, and whether they send large messages."""
    content = json.loads(path.read_text())
    return [Guest(*fields) for fields in content["nodes"]], content["large"]


def failure_file(host_file: Path) -> Path:
    """Return where the host writes the label of a node that failed."""
    return host_file.with_suffix(".failed")
