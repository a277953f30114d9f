"""Finds the height at which a walker can stand in a world, from the world's collision shapes.

A walker that starts inside the ground stays stuck there, and terrain is seldom at z = 0.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from trimesh import creation

from simrig_core.errors import InputError
from simrig_core.transforms import Transform, rotate
from simrig_core.xml_reader import Element
from simrig_description.elements import number_in, pose_of, text_in, vector
from simrig_gazebo.scene.images import read_heights
from simrig_walker.body import Body
from simrig_walker.mesh import read_triangles

HEIGHTMAP_MARGIN = 0.05
"""Metres above a heightmap's samples, between which the physics engine has its own surface."""


class _Crossing(NamedTuple):
    """Where the vertical line meets a surface."""

    z: float
    normal_z: float
    """Positive on top of a solid, and negative below it."""


def standing_height(world: Element, x: float, y: float, body: Body) -> float:
    """Return the z of the soles: on the floor nearest to z = 0 that has room above it, or else 0.

    The world's models must be flat, with absolute paths, as `world_of` leaves them.
    """
    crossings = [_Crossing(math.inf, -1)]
    for model in world.iterfind("model"):
        for link in model.iterfind("link"):
            for collision in link.iterfind("collision"):
                pose = pose_of(model) @ pose_of(link) @ pose_of(collision)
                for shape in collision.iterfind("geometry/*"):
                    try:
                        crossings += _crossings(shape, pose, x, y)
                    except InputError:
                        continue  # Gazebo reads more formats, and reports the files that it cannot.
    # Of two surfaces that touch, the top of the lower solid comes first.
    crossings.sort(key=lambda crossing: (round(crossing.z, 6), -crossing.normal_z))
    floors = (
        floor.z + body.radius * (1 / floor.normal_z - 1)  # On a slope the ball touches further up.
        for floor, ceiling in pairwise(crossings)
        if floor.normal_z > 0 > ceiling.normal_z and ceiling.z - floor.z >= body.height
    )
    return min(floors, key=abs, default=0.0)


def _crossings(shape: Element, pose: Transform, x: float, y: float) -> Iterator[_Crossing]:
    if shape.tag == "plane":
        normal = rotate(pose.rotation, vector(text_in(shape, "normal", "0 0 1"), shape))
        if abs(normal[2]) > 1e-6:
            z = np.dot(normal, np.subtract(pose.position, (x, y, 0))) / normal[2]
            yield _Crossing(float(z), normal[2] / math.hypot(*normal))
    elif shape.tag == "heightmap":
        yield from _heightmap_crossings(shape, pose, x, y)
    elif (triangles := _triangles(shape)) is not None:
        axes = np.array([rotate(pose.rotation, axis) for axis in np.eye(3).tolist()])
        yield from _triangle_crossings(triangles @ axes + np.subtract(pose.position, (x, y, 0)))


def _heightmap_crossings(
    shape: Element, pose: Transform, x: float, y: float
) -> Iterator[_Crossing]:
    width, depth, top = vector(text_in(shape, "size", "1 1 1"), shape)
    east, north, _ = pose.inverse().apply((x, y, 0))
    if abs(east) < width / 2 and abs(north) < depth / 2:
        heights = np.array(read_heights(_file_of(shape), top))
        row, column = (
            int(share * (count - 1))
            for share, count in zip(
                (0.5 - north / depth, 0.5 + east / width), heights.shape, strict=True
            )
        )
        highest = float(heights[row : row + 2, column : column + 2].max())
        yield _Crossing(pose.position[2] + highest + HEIGHTMAP_MARGIN, 1)


def _file_of(shape: Element) -> Path:
    return Path(text_in(shape, "uri").removeprefix("file://"))


def _triangles(shape: Element) -> Any:
    """Return an array of triangles, anticlockwise from outside, or None for another shape."""
    radius, length = number_in(shape, "radius", 1.0), number_in(shape, "length", 1.0)
    match shape.tag:
        case "mesh":
            return read_triangles(_file_of(shape)) * vector(text_in(shape, "scale", "1 1 1"), shape)
        case "box":
            return creation.box(vector(text_in(shape, "size", "1 1 1"), shape)).triangles
        case "cylinder":
            return creation.cylinder(radius, length).triangles
        case "sphere":
            return creation.icosphere(4, radius).triangles
    return None


def _triangle_crossings(triangles: Any) -> Iterator[_Crossing]:
    """Yield where the z axis meets the triangles."""
    # A corner's weight is the area, seen from above, between the axis and the opposite edge.
    a, b = np.roll(triangles, -1, axis=1), np.roll(triangles, -2, axis=1)
    weights = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    areas = weights.sum(axis=1)
    is_met = (weights * np.sign(areas)[:, None] >= -1e-12).all(axis=1) & (abs(areas) > 1e-9)
    for corners, weight, area in zip(
        triangles[is_met], weights[is_met], areas[is_met], strict=True
    ):
        normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
        yield _Crossing(float(weight @ corners[:, 2] / area), float(area / np.linalg.norm(normal)))
