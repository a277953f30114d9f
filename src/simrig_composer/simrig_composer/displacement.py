"""What a vehicle displaces: a boat's two pontoons, or a submersible's box solved from its mass."""

import math
from functools import partial
from typing import NamedTuple

from simrig_composer import fields
from simrig_composer.fields import ZERO, Fields
from simrig_composer.flotation import Rest, find_rest
from simrig_composer.mass import MassProperties
from simrig_core.box_volume import Box
from simrig_core.errors import Faults, InputError, Place
from simrig_core.transforms import Vector
from simrig_core.yaml_reader import Value

SEA_WATER = 1025.0
"""kg/m^3"""
MAX_SEGMENTS = 64


class Hull(NamedTuple):
    """The boxes that float a vehicle, in its root frame."""

    boxes: dict[str, Box]
    segments: int
    """Into how many pieces each box is cut along x, for Gazebo's stock buoyancy."""
    density: float
    """Of the water, in kg/m^3."""
    rest: Rest | None
    """How a boat lies in calm water. None for a submersible."""

    @property
    def capacity(self) -> float:
        """The kilograms of water that the boxes displace when under it."""
        return self.density * sum(box.volume for box in self.boxes.values())


class Pontoons(NamedTuple):
    """The key `hull_displacement`."""

    port: Box
    segments: int
    place: Place

    def hull(self, mass: MassProperties, stock_buoyancy: bool) -> Hull:
        """Return both pontoons. Raises InputError if the boat would sink or capsize."""
        (x, y, z), size = self.port
        boxes = {"port": self.port, "stbd": Box((x, -y, z), size)}
        # The stock system lifts each segment at its centre, which loses some of the waterplane.
        pitch_share = 1 - 1 / self.segments**2 if stock_buoyancy else 1
        rest = find_rest(list(boxes.values()), SEA_WATER, mass, pitch_share, self.place)
        return Hull(boxes, self.segments, SEA_WATER, rest)


class Buoyancy(NamedTuple):
    """The key `buoyancy`."""

    net_buoyancy: float
    offset: Vector
    from_centre_of_mass: bool
    density: float
    footprint: tuple[float, ...]
    place: Place

    def hull(self, mass: MassProperties) -> Hull:
        """Return the one box. Raises InputError if the vehicle would turn over."""
        displaced = mass.total + self.net_buoyancy
        if displaced <= 0:
            raise InputError(
                f"net_buoyancy must be above {-mass.total:.4g} kg, at which nothing is displaced, "
                f"not {self.net_buoyancy:g}",
                self.place,
            )
        origin = mass.centre if self.from_centre_of_mass else ZERO
        x, y, z = (a + b for a, b in zip(origin, self.offset, strict=True))
        if z < mass.centre[2]:
            raise InputError(
                f"the vehicle would capsize: its centre of buoyancy (z = {z:.3f} m) is below its "
                f"centre of mass (z = {mass.centre[2]:.3f} m); raise cob_offset",
                self.place,
            )
        length, width = self.footprint
        size = (length, width, displaced / self.density / (length * width))
        return Hull({"body": Box((x, y, z), size)}, 1, self.density, None)


def read_pontoons(value: Value, faults: Faults) -> Pontoons:
    """Return the value of `hull_displacement`."""
    names = ("length", "width", "height", "x", "y", "z", "segments")
    keys = Fields(value, faults, names, names)
    length, width, height = (keys.get(name, fields.positive, math.nan) for name in names[:3])
    x, y, z = (keys.get(name, fields.number, math.nan) for name in names[3:6])
    if y < width / 2:
        problem = (
            f"the pontoons overlap: y must be at least half the width, {width / 2:g}, not {y:g}"
        )
        faults.add(InputError(problem, keys.place_of("y")))
    segments = keys.get("segments", partial(fields.count, most=MAX_SEGMENTS), 1)
    return Pontoons(Box((x, y, z), (length, width, height)), segments, value.place)


def read_buoyancy(value: Value, faults: Faults) -> Buoyancy:
    """Return the value of `buoyancy`."""
    names = ("net_buoyancy", "cob_offset", "cob_frame", "fluid_density", "footprint")
    keys = Fields(value, faults, names)
    frame = keys.get("cob_frame", lambda frame: frame.choice(("com", "base_link")), "com")
    return Buoyancy(
        net_buoyancy=keys.get("net_buoyancy", fields.number, 0.0),
        offset=keys.get("cob_offset", fields.vector, ZERO),
        from_centre_of_mass=frame == "com",
        density=keys.get("fluid_density", fields.positive, SEA_WATER),
        footprint=keys.get("footprint", _footprint, (0.457, 0.338)),
        place=value.place,
    )


def _footprint(value: Value) -> tuple[float, ...]:
    sides = value.numbers(2)
    if not all(fields.SMALLEST <= side <= fields.LARGEST for side in sides):
        raise value.error(f"footprint must be a length and a width above 0, not {sides}")
    return sides
