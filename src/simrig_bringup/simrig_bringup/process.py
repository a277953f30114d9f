"""A program of a run, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from simrig_bringup.nodes import Node, Side


@dataclass(frozen=True)
class Process:
    """A program of the run. When it ends, the run ends."""

    name: str
    command: tuple[str, ...]
    side: Side = "nodes"
    may_finish: bool = False
    """Whether an exit with status 0 is a clean end of the run, as when a window is closed."""
    hint: str = ""
    """What to try if it dies."""
    environment: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Overrides the plan's."""
    nodes: tuple[Node, ...] = field(default=(), hash=False)
    """The ROS nodes in it."""
    failure_file: Path | None = None
    """For a host: where it writes the label of a node that failed."""

    @property
    def is_node(self) -> bool:
        """Whether it runs ROS nodes."""
        return bool(self.nodes)

    @property
    def is_own_node(self) -> bool:
        """Whether those are simrig's, which unblock SIGINT themselves."""
        return any(node.is_own for node in self.nodes)

    @property
    def is_monitor(self) -> bool:
        """Whether this is the process that prints `ready`."""
        return any(node.program == "simrig_bringup/monitor" for node in self.nodes)
