"""The visuals of a tug and its carts. Heights are those of a tug of scale 1, in metres."""

import math
from collections.abc import Sequence
from pathlib import Path

import shapely.ops

from simrig_core.xml_reader import Element, add_element
from simrig_footprint.palette import Colour, body_colour
from simrig_tug.layout import Layout, Vehicle, spot_within
from simrig_tug.solids import add_numbers, add_prism, add_solid

_STEEL: Colour = (0.2, 0.2, 0.22)
_RUBBER: Colour = (0.08, 0.08, 0.09)
_WOOD: Colour = (0.62, 0.47, 0.3)
_LAMP: Colour = (1.0, 0.95, 0.7)
_BEACON: Colour = (1.0, 0.45, 0.05)

_DECK = 0.3
_DRAWBAR = 0.33


def dress_vehicle(link: Element, layout: Layout, number: int, folder: Path) -> None:
    """Give the link of the tug (number 0) or of a cart its visuals."""
    vehicle, scale = layout.vehicles[number], layout.scale
    bottom = vehicle.wheel_radius * (1.6 if vehicle.hitch else 0.8)
    for order, (body, name, place) in enumerate(vehicle.parts):
        # Overlapping bodies of one height would flicker.
        top = _DECK * scale * (1 + 0.01 * order / len(vehicle.parts))
        visual = _visual(link, f"{name}-body", body_colour(place))
        add_prism(visual, body.shape, bottom, top, folder / f"{name}.stl")
    if vehicle.hitch:
        _add_load(link, vehicle, layout)
        _add_bar(link, "drawbar", vehicle, vehicle.hitch.drawbar, _DRAWBAR * scale, scale)
    else:
        _add_cab(link, vehicle, layout)
    for cart in layout.vehicles[number + 1 :][:1]:
        assert cart.hitch
        _add_bar(link, "tow_bar", vehicle, cart.hitch.x, (_DECK - 0.03) * scale, scale)
        pose = (cart.hitch.x, 0, (_DECK + 0.01) * scale)
        _add(link, "pivot", _STEEL, "cylinder", pose, radius=0.05 * scale, length=0.12 * scale)


def dress_wheel(link: Element, radius: float, side: int) -> None:
    """Give a wheel its tyre, just proud of the body. `side` is 1 for the left, -1 for the right."""
    pose = (0, 0, side * 0.78 * radius)
    _add(link, "tyre", _RUBBER, "cylinder", pose, radius=radius, length=radius / 2)
    _add(link, "hub", _LAMP, "box", pose, size=(radius, radius / 4, 0.52 * radius))


def _add_cab(link: Element, vehicle: Vehicle, layout: Layout) -> None:
    """Add a lamp and a beacon at the front, where no drawbar swings."""
    size, deck = vehicle.wheel_radius, _DECK * layout.scale
    x, y = spot_within(vehicle.outline, vehicle.outline.bounds[2], 0.8 * size)
    _add(link, "lamp", _LAMP, "box", (x, y, deck), size=(0.6 * size, 1.4 * size, 0.6 * size))
    top = layout.height - 0.6 * size
    pose = (x, y, (deck + top) / 2)
    _add(link, "pole", _STEEL, "cylinder", pose, radius=0.15 * size, length=top - deck)
    pose = (x, y, top + 0.3 * size)
    _add(link, "beacon", _BEACON, "cylinder", pose, radius=0.4 * size, length=0.6 * size)


def _add_load(link: Element, vehicle: Vehicle, layout: Layout) -> None:
    """Add a crate where the bed is widest."""
    outline, deck = vehicle.outline, _DECK * layout.scale
    spot = shapely.ops.polylabel(outline, vehicle.wheel_radius / 10)
    if (middle := outline.centroid).within(outline):
        spot = max(middle, spot, key=lambda each: round(outline.boundary.distance(each), 3))
    side = math.sqrt(2) * outline.boundary.distance(spot)
    pose = (spot.x, spot.y, (deck + layout.height) / 2)
    _add(link, "crate", _WOOD, "box", pose, size=(side, side, layout.height - deck))


def _add_bar(link: Element, name: str, vehicle: Vehicle, x: float, z: float, scale: float) -> None:
    """Add a bar from the body to a pivot at (x, 0), unless that is on the body."""
    start_x, start_y = spot_within(vehicle.outline, x, vehicle.wheel_radius / 2)
    if length := math.hypot(x - start_x, start_y):
        pose = ((start_x + x) / 2, start_y / 2, z - 0.015 * scale)
        yaw = math.atan2(-start_y, x - start_x)
        size = (length, 0.05 * scale, 0.03 * scale)
        _add(link, name, _STEEL, "box", (*pose, 0, 0, yaw), size=size)


def _add(
    link: Element,
    name: str,
    colour: Colour,
    kind: str,
    pose: Sequence[float],
    **sizes: float | Sequence[float],
) -> None:
    add_solid(_visual(link, f"{name}-look", colour), kind, pose, **sizes)


def _visual(link: Element, name: str, colour: Colour) -> Element:
    """Add an empty visual. A hyphen in its name keeps it apart from the bodies' collisions."""
    visual = add_element(link, "visual", name=name)
    material = add_element(visual, "material")
    for tag in ("ambient", "diffuse"):
        add_numbers(material, tag, *colour, 1)
    return visual
