"""The answer to a check."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Outcome: TypeAlias = Literal["free", "collision", "jackknife", "undecided"]


@dataclass(frozen=True)
class Contact:
    """The first place at which a path is not free."""

    distance: float
    """Metres that the robot's origin has travelled."""
    pose: tuple[float, float, float]
    hitch_angles: tuple[float, ...]
    body: str
    obstacle: str | None = None
    """What the body touches; None unless the outcome is a collision."""
    point: tuple[float, float] | None = None
    """Where it touches; None unless the outcome is a collision."""


@dataclass(frozen=True)
class Verdict:
    """Whether a pose or a motion is free, by how much, and where it stops being so."""

    outcome: Outcome
    clearance: float | None
    """The least gap in metres before any contact: infinite with no obstacle, None if not asked."""
    heading: str
    """The heading mode that was used: `given` or `tangent`."""
    contact: Contact | None = None
    hitch_angles: tuple[float, ...] = ()
    """Where the motion ends: at the end of the path, or at the contact."""

    @property
    def collision(self) -> bool:
        """True for every outcome but `free`, so that nothing unproved passes for free."""
        return self.outcome != "free"

    def __str__(self) -> str:
        """Return the answer as one line for people."""
        mode = f"({self.heading} heading)"
        if self.contact is None:
            if self.clearance is None or math.isinf(self.clearance):
                return f"free {mode}"
            return f"free: the least clearance is {self.clearance:.3f} m {mode}"
        event = {
            "collision": f"{self.contact.body} touches {self.contact.obstacle}",
            "jackknife": f"the turn is too tight for {self.contact.body}, which swings further "
            "round than its hitch allows (max_angle),",
            "undecided": f"the motion of {self.contact.body} cannot be bounded within the "
            "tolerance, as in a long reverse,",
        }[self.outcome]
        x, y, yaw = self.contact.pose
        return (
            f"{self.outcome}: {event} after {self.contact.distance:.3f} m, with the robot at "
            f"x {x:z.3f}, y {y:z.3f}, yaw {math.degrees(yaw):z.1f} degrees {mode}"
        )


class EdgeVerdicts(NamedTuple):
    """Two of a Verdict's fields, for each of N edges."""

    collision: NDArray[np.bool_]
    hitch_angles: NDArray[np.float64]
    """N x trailers."""
