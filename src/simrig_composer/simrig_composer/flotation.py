"""How a boat lies in calm water, and whether it floats upright at all."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simrig_composer.mass import MassProperties
from simrig_core.box_volume import Box, volume_below
from simrig_core.errors import InputError, Place
from simrig_core.transforms import Transform, Vector, conjugate, from_rpy, rotate

MAX_TILT = math.radians(45)
"""A boat that finds no balance before this has capsized."""

_LONGEST_TURN = math.radians(2)
_BALANCED = 1e-6
"""Metres between the lines of weight and buoyancy."""
_MOST_TURNS = 1000


class Rest(NamedTuple):
    """A boat in balance, with the water at z = 0."""

    pose: Transform
    """Of the root link."""
    draft: float
    """Amidships, in metres."""
    metacentric_heights: tuple[float, float]
    """Upright, for roll and for pitch, in metres."""


def find_rest(
    pontoons: Sequence[Box], density: float, mass: MassProperties, pitch_share: float, place: Place
) -> Rest:
    """Return the balance of equal pontoons that lie side by side, mirrored about y = 0.

    `pitch_share` is how much of the waterplane's stiffness in pitch the simulator will model.
    Raises InputError, with the figures, for a boat that would sink or capsize.
    """
    (x, y, z), (length, width, height) = pontoons[0]
    capacity = density * sum(box.volume for box in pontoons)
    if mass.total >= capacity:
        raise InputError(
            f"the boat would sink: it weighs {mass.total:.2f} kg, and its pontoons displace at "
            f"most {capacity:.2f} kg; take parts off, or enlarge hull_displacement",
            place,
        )
    level_draft, keel = height * mass.total / capacity, z - height / 2
    gravity_above_buoyancy = mass.centre[2] - (keel + level_draft / 2)
    heights = (
        (y**2 + width**2 / 12) / level_draft - gravity_above_buoyancy,
        pitch_share * length**2 / 12 / level_draft - gravity_above_buoyancy,
    )
    figures = (
        "it weighs {:.2f} kg, with its centre of mass at ({:.3f}, {:.3f}, {:.3f}) m and "
        "metacentric heights of {:.3f} m in roll and {:.3f} m in pitch"
    ).format(mass.total, *mass.centre, *heights)
    if min(heights) <= 0:
        more = ", or give it more segments" if pitch_share < 1 and heights[1] <= 0 else ""
        raise InputError(
            f"the boat would capsize: {figures}, which must both be above 0; lower the load or "
            f"enlarge hull_displacement{more}",
            place,
        )
    pose = _balance(pontoons, mass.total / density, mass.centre, heights)
    if pose is None:
        raise InputError(
            f"the boat would capsize: {figures}, and finds no balance within "
            f"{math.degrees(MAX_TILT):g} degrees; move the load towards x = {x:g}, y = 0",
            place,
        )
    return Rest(pose, -pose.apply((x, 0, keel))[2], heights)


def _balance(
    boxes: Sequence[Box], volume: float, centre_of_mass: Vector, heights: tuple[float, float]
) -> Transform | None:
    """Let the boat lean from upright, a little at a time, until buoyancy is under its weight."""
    tilt, gains, last_levers = [0.0, 0.0], [1 / heights[0], 1 / heights[1]], (0.0, 0.0)
    for _ in range(_MOST_TURNS):
        rotation = from_rpy(tilt[0], tilt[1], 0)
        level, centre = _waterline(boxes, rotate(conjugate(rotation), (0, 0, 1)), volume)
        ahead, aside, _ = rotate(rotation, [centre[i] - centre_of_mass[i] for i in range(3)])
        levers = (aside, -ahead)
        if math.hypot(*levers) < _BALANCED:
            return Transform((0.0, 0.0, -level), rotation)
        for axis, lever in enumerate(levers):
            # It slows down after overshooting, and speeds up where the boat has grown tender.
            gains[axis] *= 0.5 if lever * last_levers[axis] < 0 else 1.1 if last_levers[axis] else 1
            tilt[axis] += max(-_LONGEST_TURN, min(_LONGEST_TURN, gains[axis] * lever))
        last_levers = levers
        if math.hypot(*tilt) > MAX_TILT:
            break
    return None


def _waterline(boxes: Sequence[Box], up: Vector, volume: float) -> tuple[float, Vector]:
    """Return the level below which the boxes have `volume`, and that volume's centroid."""
    high = max(math.hypot(*box.centre) + math.hypot(*box.size) for box in boxes)
    low = -high
    for _ in range(40):
        level = (low + high) / 2
        found, centroid = volume_below(boxes, up, level)
        low, high = (level, high) if found < volume else (low, level)
    return level, centroid
