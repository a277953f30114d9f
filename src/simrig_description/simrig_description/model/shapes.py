"""How large a link's shapes are."""

import functools
import itertools
import logging
import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from simrig_core.transforms import Quaternion, Transform, Vector
from simrig_core.xml_reader import Element
from simrig_description.elements import number_in, pose_of, text_in, vector

if TYPE_CHECKING:
    import trimesh

Bounds = tuple[Vector, Vector]
"""The lowest and the highest corner of a box that is aligned with the axes."""


def shape_bounds(shape: Element) -> Bounds | None:
    """Return the bounds of an SDF shape in its own frame, if it is finite and can be read."""
    radius, length = number_in(shape, "radius", 1.0), number_in(shape, "length", 1.0)
    match shape.tag:
        case "mesh":
            if not (bounds := _mesh_bounds(Path(text_in(shape, "uri").removeprefix("file://")))):
                return None
            scale = vector(text_in(shape, "scale", "1 1 1"), shape)
            return bounds_of([(c[0] * scale[0], c[1] * scale[1], c[2] * scale[2]) for c in bounds])
        case "box":
            x, y, z = (side / 2 for side in vector(text_in(shape, "size", "1 1 1"), shape))
        case "ellipsoid":
            x, y, z = vector(text_in(shape, "radii", "1 1 1"), shape)
        case "sphere":
            x = y = z = radius
        case "cylinder" | "cone":
            x, y, z = radius, radius, length / 2
        case "capsule":
            x, y, z = radius, radius, length / 2 + radius
        case _:
            return None
    return (-x, -y, -z), (x, y, z)


def bounds_of(points: list[Vector]) -> Bounds:
    """Return the bounds of some points."""
    xs, ys, zs = zip(*points, strict=True)
    return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))


def link_corners(link: Element) -> list[Vector]:
    """Return the corners of boxes round a link's collisions, or its visuals, in its frame."""
    return list(_corners(link, "collision")) or list(_corners(link, "visual"))


def lowest_point(model: Element, rotation: Quaternion) -> float:
    """Return the height of the lowest corner of a flat model above its origin, when so turned."""
    turned = Transform(rotation=rotation)
    heights = (
        (turned @ pose_of(link)).apply(corner)[2]
        for link in model.iterfind("link")
        for corner in link_corners(link)
    )
    return min(heights, default=0.0)


def corners_of(part: Element) -> list[Vector]:
    """Return the corners of a box round a collision or a visual, in its link's frame."""
    shape = part.find("geometry/*")
    if shape is None or not (bounds := shape_bounds(shape)):
        return []
    return list(map(pose_of(part).apply, itertools.product(*zip(*bounds, strict=True))))


def _corners(link: Element, tag: str) -> Iterator[Vector]:
    return itertools.chain.from_iterable(map(corners_of, link.iterfind(tag)))


def read_mesh(path: Path) -> "trimesh.Scene | None":
    """Return a mesh file's contents in metres, if it can be read and has finite bounds."""
    import trimesh  # Slow to import, and most robots never need it.

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)  # Textures do not matter here.
    try:
        scene = trimesh.load_scene(path, process=False, skip_materials=True)
        if path.suffix.lower() == ".dae" and scene.units:
            scene = scene.convert_units("meters")
        return scene if all(map(math.isfinite, itertools.chain(*scene.bounds))) else None
    except Exception:  # Each of trimesh's readers fails in its own way.
        return None


@functools.lru_cache(maxsize=256)
def _mesh_bounds(path: Path) -> Bounds | None:
    if (scene := read_mesh(path)) is None:
        return None
    return bounds_of([(float(x), float(y), float(z)) for x, y, z in scene.bounds])
