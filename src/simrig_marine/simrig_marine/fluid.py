"""A fluid in layers, and how it lifts a body of any shapes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simrig_core.transforms import Transform, Vector, conjugate, rotate
from simrig_marine.axes import Plane, times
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
        self,
        pose: Transform,
        solids: Sequence[tuple[Transform, Solid]],
        surfaces: Sequence[Plane] = (),
    ) -> tuple[float, Vector]:
        """Return the mass that a body's solids displace, and its moment about the body's origin.

        The body's pose and the moment are in the world, and each solid's pose is in the body.
        In waves, `surfaces` has the boundary at z = 0 as each solid meets it, in its own frame.
        """
        mass, moment = 0.0, (0.0, 0.0, 0.0)
        turn = Transform(rotation=pose.rotation)
        for index, (offset, solid) in enumerate(solids):
            placed, density = turn @ offset, self.density
            up = rotate(conjugate(placed.rotation), (0.0, 0.0, 1.0))
            # Each boundary adds, for all that is below it, the drop in density across it.
            for height, above in (*self.layers, (_ABOVE_ALL, 0.0)):
                if drop := density - above:
                    plane = Plane(up, height - pose.position[2] - placed.position[2])
                    if surfaces and not height:
                        scale = 1 / math.hypot(*surfaces[index].up)
                        plane = Plane(
                            times(scale, surfaces[index].up), scale * surfaces[index].level
                        )
                    volume, centre = solid.below(*plane)
                    x, y, z = placed.apply(centre)
                    part = drop * volume
                    mass += part
                    moment = (moment[0] + part * x, moment[1] + part * y, moment[2] + part * z)
                density = above
        return mass, moment
