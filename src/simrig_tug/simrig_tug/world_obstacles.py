"""A world's collision shapes, seen from above, as the footprint checker's obstacles."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element
from simrig_description.elements import attribute, error_at, pose_of, unused_name
from simrig_description.model.frames import pose_frame
from simrig_description.model.outlines import Outline, link_shapes, outlines


class Obstacle(NamedTuple):
    """One collision shape, named after its model."""

    name: str
    outline: Outline


def world_obstacles(
    world: Element, height: float, *, floor: float = 0.0, leave_out: str = ""
) -> list[Obstacle]:
    """Return all that stands between a floor and this height above it, but the model left out.

    What cannot be outlined raises InputError, since leaving it out could hide a collision.
    """
    found: dict[str, Obstacle] = {}
    lowered = Transform((0.0, 0.0, -floor))
    for model_name, model, placement in _models(world):
        if model_name == leave_out:
            continue
        poses = ((shape, lowered @ placement @ pose) for shape, pose in _collision_shapes(model))
        each = (outline for shape, pose in poses for outline in outlines(shape, pose, height))
        for number, outline in enumerate(each, 1):
            name = unused_name(f"{model_name}_{number}" if number > 1 else model_name, found)
            found[name] = Obstacle(name, outline)
    return list(found.values())


def obstacle_file(obstacles: list[Obstacle]) -> str:
    """Return the text of the checker's obstacle file."""
    content: dict[str, list[Outline]] = {"circles": [], "polygons": []}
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
        for shape, pose in link_shapes(link):
            yield shape, pose_of(link) @ pose
