"""A world's collision shapes, seen from above, as the footprint checker's obstacles."""

import itertools
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import shapely

from simrig_core.transforms import Transform, rotate
from simrig_core.xml_reader import Element
from simrig_description.elements import attribute, error_at, pose_of, text_in, unused_name, vector
from simrig_description.model.frames import pose_frame
from simrig_description.model.shapes import shape_bounds

_FLOOR = 0.01
"""Metres. What ends this little above the floor is driven over."""
_ROUND_WHEN_UPRIGHT = ("cylinder", "capsule", "cone")


class Obstacle(NamedTuple):
    """One collision shape, named after its model."""

    name: str
    outline: dict[str, Any]
    """A circle or a polygon, as an obstacle file has them."""


def world_obstacles(
    world: Element, height: float, *, floor: float = 0.0, leave_out: str = ""
) -> list[Obstacle]:
    """Return all that stands between a floor and this height above it, but the model left out.

    Spheres and upright round shapes become circles; any other shape, the outline of the box round
    it. What cannot be outlined raises InputError, since leaving it out could hide a collision.
    """
    found: dict[str, Obstacle] = {}
    lowered = Transform((0.0, 0.0, -floor))
    for model_name, model, placement in _models(world):
        if model_name == leave_out:
            continue
        poses = ((shape, lowered @ placement @ pose) for shape, pose in _collision_shapes(model))
        outlines = filter(None, (_outline(shape, pose, height) for shape, pose in poses))
        for number, outline in enumerate(outlines, 1):
            name = unused_name(f"{model_name}_{number}" if number > 1 else model_name, found)
            found[name] = Obstacle(name, outline)
    return list(found.values())


def obstacle_file(obstacles: list[Obstacle]) -> str:
    """Return the text of the checker's obstacle file."""
    content: dict[str, list[dict[str, Any]]] = {"circles": [], "polygons": []}
    for obstacle in obstacles:
        kind = "circles" if "radius" in obstacle.outline else "polygons"
        content[kind].append({"name": obstacle.name, **obstacle.outline})
    return json.dumps(content, ensure_ascii=False)


def _models(world: Element) -> Iterator[tuple[str, Element, Transform]]:
    """Yield the name, the flat model and the pose of each member that may collide."""
    for member in world.iterchildren("model", "include", "population"):
        if member.tag != "model":  # Reading a world has made a model of each local include.
            problem = f"the checker cannot see into this <{member.tag}>; use local models"
            raise error_at(member, problem)
        if pose_frame(member) not in ("", "world"):
            raise error_at(member, "the checker needs this model's pose in the world's own frame")
        yield attribute(member), member, pose_of(member)


def _collision_shapes(model: Element) -> Iterator[tuple[Element, Transform]]:
    """Yield each shape of a flat model, and its pose in the model."""
    for nested in model.iterchildren("model", "include"):
        raise error_at(nested, f"the checker cannot see into this nested <{nested.tag}>")
    for link in model.iterfind("link"):
        for collision in link.iterfind("collision"):
            for shape in collision.iterfind("geometry/*"):
                yield shape, pose_of(link) @ pose_of(collision)


def _outline(shape: Element, pose: Transform, height: float) -> dict[str, Any] | None:
    """Return the outline of a shape, if it is in the way. Its pose's z counts from the floor."""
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
