"""What a footprint leaves open: the names, heights, wheels and masses of a tug and its carts."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import shapely
import shapely.ops

from simrig_core.errors import Faults, InputError
from simrig_core.names import ros_name
from simrig_description.elements import unused_name
from simrig_footprint import Body, Footprint, Hitch
from simrig_footprint.shapes import filled
from simrig_tug.names import ROOT_LINK, WORLD_FRAME

MAX_REACH = 50.0
"""Metres, from an axle to the furthest point of its bodies or to a pivot."""

# Of a tug of scale 1, in metres and kilograms.
_AREA = 0.7 * 0.5
_HEIGHT = 0.6
_WHEEL_RADIUS = 0.1
_TUG_MASS, _CART_MASS = 60.0, 20.0

_SCALES = (0.1, 4.0)
_LEAST_WHEEL_RADIUS = 0.005


class Part(NamedTuple):
    """A footprint's body in the model."""

    body: Body
    name: str
    """Of its collision: the body's own, as far as SDF and ROS allow."""
    number: int
    """Its place in the footprint, from 0."""


@dataclass(frozen=True)
class Vehicle:
    """The tug or one cart. Its frame is on the floor, under the middle of its axle."""

    link: str
    parts: tuple[Part, ...]
    outline: shapely.Geometry
    """All its bodies, without the padding, which is a margin and not matter."""
    x: float
    """Of its axle in the tug's frame, with the carts in line."""
    hitch: Hitch | None
    hitch_joint: str
    wheels: tuple[str, str]
    """The links of the left and the right one. Each one's joint has `_joint` added."""
    wheel_radius: float
    half_track: float
    mass: float


@dataclass(frozen=True)
class Layout:
    """A tug and its carts, in towing order."""

    vehicles: tuple[Vehicle, ...]
    scale: float
    """Of its heights, beside those of a tug of 0.7 by 0.5 m."""

    @property
    def height(self) -> float:
        """Of the load, in metres above the floor."""
        return round(_HEIGHT * self.scale, 9)


def lay_out(footprint: Footprint) -> Layout:
    """Return the layout, or raise InputError at each body that cannot be built."""
    if all(body.hitch for body in footprint.bodies):
        problem = "nothing tows this trailer: a tug needs a body with no hitch"
        raise InputError(problem, footprint.bodies[0].place)
    groups: list[list[Part]] = [[] for _ in range(len(footprint.hitches) + 1)]
    part_names = {WORLD_FRAME}
    for number, (body, link) in enumerate(zip(footprint.bodies, footprint.links, strict=True)):
        part_names.add(name := unused_name(ros_name(body.name), part_names))
        groups[link].append(Part(body, name, number))
    area = _outline(groups[0]).convex_hull.area
    scale = round(min(max(math.sqrt(area / _AREA), _SCALES[0]), _SCALES[1]), 3)

    vehicles, faults, x = [], Faults(), 0.0
    taken = {WORLD_FRAME}
    for number, parts in enumerate(groups):
        hitch = parts[0].body.hitch
        x += hitch.x - hitch.drawbar if hitch else 0.0
        link_name, hitch_joint, left, right = _claim_names(number, parts[0].name, taken)
        # However many the carts, they are lighter than the tug, whose wheels must not slip.
        mass = _CART_MASS * min(1.0, 2 / len(footprint.hitches)) if hitch else _TUG_MASS
        with faults.gather():
            _check_reach(parts)
            outline = _outline(parts)
            radius, half_track = _fit_wheels(outline, _WHEEL_RADIUS * scale, parts[0].body)
            vehicles.append(
                Vehicle(
                    link=link_name,
                    parts=tuple(parts),
                    outline=outline,
                    x=x,
                    hitch=hitch,
                    hitch_joint=hitch_joint,
                    wheels=(left, right),
                    wheel_radius=radius,
                    half_track=half_track,
                    mass=mass * scale**3,
                )
            )
    faults.raise_any()
    return Layout(tuple(vehicles), scale)


def spot_within(outline: shapely.Geometry, x: float, margin: float) -> tuple[float, float]:
    """Return the point nearest to (x, 0) that is at least `margin` inside an outline."""
    spot = shapely.ops.nearest_points(outline.buffer(-margin), shapely.Point(x, 0))[0]
    return spot.x, spot.y


def _claim_names(number: int, wanted: str, taken: set[str]) -> tuple[str, str, str, str]:
    """Return the names of a vehicle's link, hitch and wheels. SDF wants them all different."""
    link = wanted if number else ROOT_LINK
    while True:
        prefix = f"{link}_" if number else ""
        hitch = "hitch" if number == 1 else f"{link}_hitch"
        left, right = f"{prefix}left_wheel", f"{prefix}right_wheel"
        names = [link, hitch, left, right, f"{left}_joint", f"{right}_joint"]
        # The URDF has a frame at each hinge.
        names += [f"{hitch}_frame", *(prefix + end for end in ("coupling", "pitch", "pitch_frame"))]
        if len(set(names) - taken) == len(names):
            taken.update(names)
            return link, hitch, left, right
        link += "_cart"


def _outline(parts: list[Part]) -> shapely.Geometry:
    shapes = (part.body.shape for part in parts)
    return shapely.union_all([filled(shape.points).buffer(shape.radius) for shape in shapes])


def _check_reach(parts: list[Part]) -> None:
    for body, *_ in parts:
        lengths = [math.hypot(*point) + body.shape.radius for point in body.shape.points]
        if body.hitch:
            lengths += [body.hitch.drawbar, abs(body.hitch.x)]
        if (reach := max(lengths)) > MAX_REACH:
            problem = f"{body.name} reaches {reach:g} m from an axle; a tug may reach {MAX_REACH:g}"
            raise InputError(f"{problem} (lengths are metres)", body.place)


def _fit_wheels(outline: shapely.Geometry, radius: float, body: Body) -> tuple[float, float]:
    """Return the radius and half the track of the largest and widest pair within the outline.

    Wheels collide as spheres, and one that stuck out would hit what the checker has cleared.
    """
    while radius >= _LEAST_WHEEL_RADIUS:
        room = outline.buffer(-radius)
        room &= shapely.transform(room, lambda points: points * (1, -1))
        axle = room & shapely.LineString([(0, radius), (0, MAX_REACH)])
        if not axle.is_empty:
            return radius, axle.bounds[3]
        radius *= 0.8
    raise InputError(
        f"{body.name} has no room for wheels: it must cover two spots of "
        f"{200 * _LEAST_WHEEL_RADIUS:g} cm on its axle (x = 0), equally far to the left and right",
        body.place,
    )
