"""The forces of the water's pressure and of the wind on a hull of boxes."""

import math
from collections.abc import Sequence

from simrig_core.box_volume import Box, volume_below
from simrig_core.transforms import Vector
from simrig_marine.axes import Load, Plane, times

AIR_DENSITY = 1.225
"""kg/m^3"""
DRAG_COEFFICIENT = 1.0
"""Of a box's face in the wind."""


def hull_loads(
    boxes: Sequence[Box], planes: Sequence[Plane], lift: Vector, air: Vector
) -> tuple[float, list[Load], list[Load]]:
    """Return the wet volume, the water's loads and the wind's. All is in the body's frame.

    Args:
        boxes: They lift it by the water that they displace.
        planes: The surface at each.
        lift: The newtons on a cubic metre that is wet.
        air: The wind's velocity relative to the body, in m/s.
    """
    pressure = 0.5 * AIR_DENSITY * DRAG_COEFFICIENT * math.hypot(*air)
    volume, lifts, pushes = 0.0, [], []
    for box, plane in zip(boxes, planes, strict=True):
        wet, centre = volume_below((box,), *plane)
        volume += wet
        lifts.append((centre, times(wet, lift)))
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
            pushes.append((dry_centre, drag))
    return volume, lifts, pushes
