"""A world's collision shapes, seen from above, as the footprint checker's obstacles."""

import copy
import itertools
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import shapely
from lxml import etree

from simrig_core.transforms import Transform, rotate
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import attribute, error_at, pose_of, text_in, unused_name, vector
from simrig_description.model.frames import pose_frame
from simrig_description.model.shapes import shape_bounds
from simrig_footprint import names

_FLOOR = 0.01
"""Metres. What ends below this height is driven over."""
_ROUND_WHEN_UPRIGHT = ("cylinder", "capsule", "cone")


class Obstacle(NamedTuple):
    """One collision shape, named after its model."""

    name: str
    shape: Element
    pose: Transform
    """In the world."""
    is_fixed: bool
    outline: dict[str, Any]
    """A circle or a polygon, as an obstacle file has them."""


def world_obstacles(world: Element, height: float) -> list[Obstacle]:
    """Return all that stands between the floor and this height.

    Spheres and upright round shapes become circles; any other shape, the outline of the box round
    it. What cannot be outlined raises InputError, since leaving it out could hide a collision.
    """
    for other in world.iterchildren("include", "population"):
        raise error_at(other, f"the checker cannot see into this <{other.tag}>; use local models")
    found: dict[str, Obstacle] = {}
    for model in world.iterfind("model"):
        is_fixed = text_in(model, "static", "false").lower() in ("true", "1")
        for shape, pose in _collision_shapes(model):
            if outline := _outline(shape, pose, height):
                name = unused_name(attribute(model), found)
                found[name] = Obstacle(name, shape, pose, is_fixed, outline)
    return list(found.values())


def obstacle_file(obstacles: list[Obstacle]) -> str:
    """Return the text of the checker's obstacle file."""
    content: dict[str, list[dict[str, Any]]] = {"circles": [], "polygons": []}
    for obstacle in obstacles:
        kind = "circles" if "radius" in obstacle.outline else "polygons"
        content[kind].append({"name": obstacle.name, **obstacle.outline})
    return json.dumps(content, ensure_ascii=False)


def feelers_model(obstacles: list[Obstacle]) -> Element:
    """Return the SDF of an invisible copy of the fixed obstacles, with a contact sensor on each."""
    document = etree.Element("sdf", version="1.11")
    model = add_element(document, "model", name=names.FEELERS)
    add_element(model, "static", "true")
    for number, (name, shape, pose, is_fixed, _) in enumerate(obstacles):
        if is_fixed:
            link = add_element(model, "link", name=f"link_{number}")
            add_element(link, "pose", (*pose.position, *pose.rpy))
            collision = add_element(link, "collision", name=name)
            add_element(collision, "geometry").append(copy.deepcopy(shape))
            sensor = add_element(link, "sensor", name=f"{name}_contact", type="contact")
            contact = add_element(sensor, "contact")
            add_element(contact, "collision", name)
            add_element(contact, "topic", names.CONTACTS_TOPIC)
    return document


def _collision_shapes(model: Element) -> Iterator[tuple[Element, Transform]]:
    """Yield each shape of a flat model, and its pose in the world."""
    if pose_frame(model) not in ("", "world"):
        raise error_at(model, "the checker needs this model's pose in the world's own frame")
    for link in model.iterfind("link"):
        for collision in link.iterfind("collision"):
            for shape in collision.iterfind("geometry/*"):
                yield shape, pose_of(model) @ pose_of(link) @ pose_of(collision)


def _outline(shape: Element, pose: Transform, height: float) -> dict[str, Any] | None:
    if shape.tag == "plane":
        normal = vector(text_in(shape, "normal", "0 0 1"), shape)
        if _is_vertical(rotate(pose.rotation, normal)) and pose.position[2] <= _FLOOR:
            return None
    if not (bounds := shape_bounds(shape)):
        raise error_at(shape, f"the checker cannot outline this <{shape.tag}>; use boxes")
    corners = [pose.apply(corner) for corner in itertools.product(*zip(*bounds, strict=True))]
    if max(z for *_, z in corners) <= _FLOOR or min(z for *_, z in corners) > height:
        return None
    is_upright = _is_vertical(rotate(pose.rotation, (0, 0, 1)))
    if shape.tag == "sphere" or (shape.tag in _ROUND_WHEN_UPRIGHT and is_upright):
        return {"x": pose.position[0], "y": pose.position[1], "radius": bounds[1][0]}
    hull = shapely.MultiPoint([(round(x, 9), round(y, 9)) for x, y, _ in corners]).convex_hull
    if not hull.area:
        hull = hull.buffer(1e-6, cap_style="square")
    return {"points": shapely.get_coordinates(hull)[:-1].tolist()}


def _is_vertical(direction: tuple[float, float, float]) -> bool:
    return abs(direction[0]) + abs(direction[1]) < 1e-4 * abs(direction[2])
