"""The forces of still water and of wind on a hull of boxes. The water lies below z = 0."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simrig_core.box_volume import Box, volume_below
from simrig_core.transforms import Transform, Vector, conjugate, rotate

AIR_DENSITY = 1.225
"""kg/m^3"""
DRAG_COEFFICIENT = 1.0
"""Of a box's face in the wind."""


class Hull(NamedTuple):
    """Boxes in a body's frame, which lift it by the water that they displace."""

    boxes: Sequence[Box]
    water_weight: float
    """N/m^3"""

    def wrench(self, pose: Transform, apparent_wind: Vector) -> tuple[Vector, Vector]:
        """Return the force in N, and the torque about the body's origin in N m.

        These, and the air's velocity relative to the body in m/s, are in the world's axes.
        """
        to_body = conjugate(pose.rotation)
        up, depth = rotate(to_body, (0.0, 0.0, 1.0)), -pose.position[2]
        air = rotate(to_body, apparent_wind)
        pressure = 0.5 * AIR_DENSITY * DRAG_COEFFICIENT * math.hypot(*air)
        loads = []
        for box in self.boxes:
            wet, centre = volume_below((box,), up, depth)
            lift = self.water_weight * wet
            loads.append((centre, (lift * up[0], lift * up[1], lift * up[2])))
            whole = box.volume
            if pressure and (dry := whole - wet) > 1e-9 * whole:
                (x, y, z), (length, width, height) = box
                share = wet / dry
                dry_centre = (
                    x + share * (x - centre[0]),
                    y + share * (y - centre[1]),
                    z + share * (z - centre[2]),
                )
                # Along each axis the wind meets the mean cross-section of what is above water.
                push = pressure * dry
                drag = (push * air[0] / length, push * air[1] / width, push * air[2] / height)
                loads.append((dry_centre, drag))
        force, torque = _resultant(loads)
        return rotate(pose.rotation, force), rotate(pose.rotation, torque)


def _resultant(loads: Sequence[tuple[Vector, Vector]]) -> tuple[Vector, Vector]:
    """Return the sum of forces that each act at a point, and of their torques."""
    force_x = force_y = force_z = torque_x = torque_y = torque_z = 0.0
    for (x, y, z), (along_x, along_y, along_z) in loads:
        force_x += along_x
        force_y += along_y
        force_z += along_z
        torque_x += y * along_z - z * along_y
        torque_y += z * along_x - x * along_z
        torque_z += x * along_y - y * along_x
    return (force_x, force_y, force_z), (torque_x, torque_y, torque_z)
