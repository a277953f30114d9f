"""The planner's answer."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from simrig_core.errors import InputError
from simrig_core.files import write_file
from simrig_footprint import Contact
from simrig_footprint.shapes import Floats

Outcome: TypeAlias = Literal[
    "found", "start_collides", "goal_collides", "no_way", "boxed_in", "time_ran_out"
]


@dataclass(frozen=True, eq=False)
class Plan:
    """A path that the checker has called free, or why there is none. It is true if there is one."""

    outcome: Outcome
    message: str
    """The answer as one line for people."""
    planner: str = ""
    """The one that was used: `rrt`, `rrt-star` or `hybrid`."""
    seconds: float = 0.0
    """Of the wall clock, without any compiling."""
    poses: Floats = field(default_factory=lambda: np.empty((0, 3)), repr=False)
    """N x 3: x, y and yaw."""
    hitch_angles: Floats = field(default_factory=lambda: np.empty((0, 0)), repr=False)
    """N x trailers."""
    length: float = 0.0
    """Metres that the robot's origin travels."""
    direction_changes: int = 0
    clearance: float | None = None
    """The least gap in metres; infinite with no obstacle, and None with no path."""
    contact: Contact | None = None
    """What the start or the goal touches."""
    is_repeatable: bool = True
    """False if the time limit ended the work, so that the same seed may give another answer."""
    searched: tuple[Floats, ...] = field(default=(), repr=False)
    """Each search tree's branches, as N x 2 x 2 points, to draw them."""

    def __bool__(self) -> bool:
        return self.outcome == "found"

    def __str__(self) -> str:
        return self.message

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the poses as a CSV file, with every digit: a trailer in reverse feels them."""
        if not self:
            raise InputError(f"there is no path to write; {self.message}")
        rows = (",".join(map(repr, pose)) for pose in self.poses.tolist())
        write_file(Path(path), "\n".join(["x,y,yaw", *rows, ""]))
