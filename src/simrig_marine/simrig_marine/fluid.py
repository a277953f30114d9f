"""A still fluid in level layers, and how it lifts a body of any shapes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from simrig_core.transforms import Transform, Vector, conjugate, rotate
from simrig_marine.solids import Solid

KIND = "buoyancy"
"""Of the Gazebo system in MODULE."""
MODULE = "simrig_marine.buoyancy_system"

_ABOVE_ALL = 1e9


class Fluid(NamedTuple):
    """Densities are kg/m^3, and heights are along the world's z."""

    density: float
    """Of the lowest layer."""
    layers: Sequence[tuple[float, float]]
    """From the bottom up: a height, and the density above it."""

    def displaced(
        self, pose: Transform, solids: Iterable[tuple[Transform, Solid]]
    ) -> tuple[float, Vector]:
        """Return the mass that a body's solids displace, and its moment about the body's origin.

        The body's pose and the moment are in the world, and each solid's pose is in the body.
        """
        mass, moment = 0.0, (0.0, 0.0, 0.0)
        turn = Transform(rotation=pose.rotation)
        for offset, solid in solids:
            placed, density = turn @ offset, self.density
            up = rotate(conjugate(placed.rotation), (0.0, 0.0, 1.0))
            # Each boundary adds, for all that is below it, the drop in density across it.
            for height, above in (*self.layers, (_ABOVE_ALL, 0.0)):
                if drop := density - above:
                    volume, centre = solid.below(up, height - pose.position[2] - placed.position[2])
                    x, y, z = placed.apply(centre)
                    part = drop * volume
                    mass += part
                    moment = (moment[0] + part * x, moment[1] + part * y, moment[2] + part * z)
                density = above
        return mass, moment
