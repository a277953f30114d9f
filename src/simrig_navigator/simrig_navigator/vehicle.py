"""What the navigator knows of its robot, and says of its goal, as plain data."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from simrig_core.goals import Progress

KIND = "navigator"

Goal = Sequence[float]
"""x and y of the model's frame in the world, and optionally its yaw."""


class Vehicle(NamedTuple):
    """The system's one setting. Units are metres, radians and seconds."""

    drive: str
    """The kind of the model's system that takes `("drive", speed, turn_rate)`."""
    speed: float
    reverse_speed: float
    """0 if it cannot reverse."""
    turn_rate: float = 1.0
    turning_radius: float = 0.0
    """Of the tightest turn that it can make at all."""
    axle: Sequence[float] = (0.0, 0.0)
    """The point that never slides sideways, in the model's frame. Plans are of this point."""
    footprint: str = ""
    """A file; or none, for the outline of its collision shapes."""
    hitches: Sequence[str] = ()
    """The joints of the footprint's hitches."""
    solids: str = ""
    """An SDF file of the world as it starts. See `simrig_navigator.survey`."""
    first_goal: Goal = ()

    def text(self) -> str:
        """Return it as JSON."""
        return json.dumps(self)

    @classmethod
    def from_text(cls, text: str) -> "Vehicle":
        """Undo `text`."""
        return cls(*json.loads(text))


NEW_GOAL = Progress("planning", "planning a way to the goal")
