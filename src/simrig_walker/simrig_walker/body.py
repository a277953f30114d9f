"""The walker's physical body: a ball for the feet and a capsule for the torso.

Heights are measured from the soles. Both parts are solids of uniform density.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from simrig_core.errors import InputError

DEFAULT_MASS = 70.0
FOOT_SHARE = 1 / 3
"""The part of the mass that is in the foot: about that of a person's legs."""

MASS_RANGE = (0.1, 10_000.0)
HEIGHT_RANGE = (0.1, 10.0)
MOST_SLENDER = 20.0
"""The greatest height, in foot diameters."""


class Size(NamedTuple):
    """The extents of a bounding box in metres, along x (forward), y (left) and z (up)."""

    depth: float
    width: float
    height: float

    def __str__(self) -> str:
        """Return the extents as people write them."""
        return f"{self.depth:.4g} x {self.width:.4g} x {self.height:.4g} m"

    def check(self) -> None:
        """Raise InputError if no walker could have this size."""
        if not HEIGHT_RANGE[0] <= self.height <= HEIGHT_RANGE[1]:
            raise InputError(
                f"a walker must be {HEIGHT_RANGE[0]:g} to {HEIGHT_RANGE[1]:g} m tall, "
                f"and this one measures {self}"
            )
        least = self.height / MOST_SLENDER
        if not (self.depth >= least and self.width >= least):
            raise InputError(
                f"a walker of {self} is too thin to stand on its foot: "
                f"its depth and width must be at least {least:.3g} m"
            )


class Solid(NamedTuple):
    """A part that is symmetric about the vertical, with inertias about its centre in kg m^2."""

    mass: float
    centre_height: float
    tilt_inertia: float
    yaw_inertia: float


@dataclass(frozen=True)
class Body:
    """A ball, and on top of it a capsule of the same radius that reaches up to `height`."""

    radius: float
    height: float
    mass: float

    @classmethod
    def fitting(cls, size: Size, mass: float = DEFAULT_MASS) -> "Body":
        """Return the body for a bounding box. Raises InputError if no walker could have it.

        A box that is too squat for its foot and a capsule gets two smaller balls, one on the other.
        """
        if not MASS_RANGE[0] <= mass <= MASS_RANGE[1]:
            raise InputError(
                f"mass must be {MASS_RANGE[0]:g} to {MASS_RANGE[1]:g} kg, not {mass:g}"
            )
        size.check()
        return cls(min(size.depth / 2, size.width / 2, size.height / 4), size.height, mass)

    @property
    def capsule_length(self) -> float:
        """The length of the capsule's cylinder, between its two caps."""
        return self.height - 4 * self.radius

    @property
    def foot(self) -> Solid:
        """The ball."""
        mass = self.mass * FOOT_SHARE
        inertia = 0.4 * mass * self.radius**2
        return Solid(mass, self.radius, inertia, inertia)

    @property
    def torso(self) -> Solid:
        """The capsule."""
        mass, radius, length = self.mass * (1 - FOOT_SHARE), self.radius, self.capsule_length
        cylinder = mass * length / (length + 4 / 3 * radius)
        caps = mass - cylinder
        tilt = cylinder * (length**2 / 12 + radius**2 / 4)
        tilt += caps * (0.4 * radius**2 + length**2 / 4 + 3 / 8 * length * radius)
        yaw = (cylinder / 2 + 0.4 * caps) * radius**2
        return Solid(mass, self.height / 2 + radius, tilt, yaw)

    @property
    def whole(self) -> Solid:
        """Foot and torso as one."""
        parts = (self.foot, self.torso)
        centre = math.fsum(part.mass * part.centre_height for part in parts) / self.mass
        tilt = sum(p.tilt_inertia + p.mass * (p.centre_height - centre) ** 2 for p in parts)
        return Solid(self.mass, centre, tilt, sum(part.yaw_inertia for part in parts))
