"""A ROS node of a run, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Side = Literal["sim", "nodes", "both"]
"""Where something belongs when a run is split over two machines."""


@dataclass(frozen=True)
class Node:
    """What to start, and with which settings. Which process hosts it is decided later."""

    package: str
    executable: str
    parameters: Mapping[str, object] = field(default_factory=dict)
    name: str = ""
    """Empty for the executable's."""
    namespace: str = ""
    """Without outer slashes."""
    remappings: Mapping[str, str] = field(default_factory=dict)
    arguments: tuple[str, ...] = ()
    follows_clock: bool = False
    """Whether it reads the time, and so obeys `use_sim_time`."""
    side: Side = "nodes"
    """`sim` for one that steers a robot, or shares a socket with a Gazebo system."""
    may_finish: bool = False
    """Whether an exit with status 0 is a clean end of the run."""

    @property
    def label(self) -> str:
        """Its full name, without the first slash."""
        return f"{self.namespace}/{self.name or self.executable}".strip("/")

    @property
    def program(self) -> str:
        """As `package/executable`."""
        return f"{self.package}/{self.executable}"

    @property
    def is_own(self) -> bool:
        """Whether it is one of simrig's, and not a stock node."""
        return self.package.startswith("simrig_")
