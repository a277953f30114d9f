"""Collision shapes as coal has them, and the gap between two."""

import math
from pathlib import Path
from typing import NamedTuple

import coal
import numpy as np
import pinocchio as pin

from simrig_core.errors import InputError
from simrig_description.model.shapes import read_mesh
from simrig_puppet.reach.skeleton import Shape
from simrig_puppet.reach.tree import Floats

_CLOSE = 2e-3
"""Metres between two hulls, under which the meshes in them are looked at."""


class Gap(NamedTuple):
    """Between two solids."""

    width: float
    """Metres; negative if they overlap. Above a few millimetres it may be too small."""
    point: Floats
    """On the line between their nearest points."""
    normal: Floats
    """The way that the second must move to widen it."""


class Solid:
    """A shape in its own frame.

    Attributes:
        hull: The shape, or the convex hull of a mesh.
        surface: The shape, or the triangles of a mesh that is not convex.
        centre: Of a ball that holds it.
        radius: Of that ball.
    """

    def __init__(self, shape: Shape) -> None:
        self._triangles: Floats | None = None
        if shape.kind == "mesh":
            self._take_mesh(shape)
        else:
            self.hull = self.surface = _primitive(shape)
            self.centre, self.radius = np.zeros(3), math.hypot(*shape.size)
            self._own_point = self.centre

    def _take_mesh(self, shape: Shape) -> None:
        from scipy.spatial import ConvexHull  # Slow to import.

        if (scene := read_mesh(Path(shape.file))) is None:
            raise InputError(f"cannot read {shape.file}, a collision mesh of {shape.link}")
        triangles = np.asarray(scene.triangles) * shape.size
        points, faces = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
        self.centre = (points.min(axis=0) + points.max(axis=0)) / 2
        self.radius = float(np.linalg.norm(points - self.centre, axis=1).max())
        self._own_point = points[0]
        # A flat mesh has no hull, so it is given a micrometre's thickness.
        cloud = np.vstack([points, points[0] + 1e-6 * np.eye(3)])
        hull = ConvexHull(cloud, qhull_options="QJ")
        corners, sides = np.unique(hull.simplices, return_inverse=True)
        vertices, polygons = coal.StdVec_Vec3s(), coal.StdVec_Triangle()
        vertices.extend(cloud[corners])
        polygons.extend(coal.Triangle(*side) for side in sides.reshape(-1, 3).tolist())
        self.hull = self.surface = coal.Convex(vertices, polygons)
        volume = abs(np.linalg.det(triangles - self.centre).sum()) / 6
        if not math.isclose(volume, hull.volume, rel_tol=1e-3):
            self._triangles, self._planes = triangles, hull.equations
            self.surface = coal.BVHModelOBBRSS()
            self.surface.beginModel(len(triangles), len(points))
            self.surface.addVertices(points)
            self.surface.addTriangles(faces.reshape(-1, 3))
            self.surface.endModel()

    def bottom(self, pose: pin.SE3) -> float:
        """Return the z of its lowest point, in the frame that its pose is in."""
        ground = coal.Halfspace(np.array([0.0, 0.0, 1.0]), 0.0)
        return _gap(self.hull, pose, ground, pin.SE3.Identity()).width

    def holds(self, other: "Solid", own_from_other: pin.SE3) -> bool:
        """Whether a solid that does not cross this one's surface is inside it."""
        if self._triangles is None:
            return False  # coal knows the inside of whatever is convex.
        point = own_from_other.act(other._own_point)
        if (self._planes @ (*point, 1.0)).max() > 0:
            return False
        rays = self._triangles - point
        a, b, c = (rays / np.linalg.norm(rays, axis=2, keepdims=True)).transpose(1, 0, 2)
        # The triangles' solid angles add up to a whole sphere from inside, and to 0 from outside.
        halves = np.arctan2((a * np.cross(b, c)).sum(1), 1 + (a * b + b * c + c * a).sum(1))
        return bool(abs(halves.sum()) > math.pi)


def gap_between(first: Solid, first_pose: pin.SE3, second: Solid, second_pose: pin.SE3) -> Gap:
    """Return the gap between two solids, in the frame that their poses are in."""
    rough = _gap(first.hull, first_pose, second.hull, second_pose)
    if rough.width > _CLOSE or (first.hull is first.surface and second.hull is second.surface):
        return rough
    fine = _gap(first.surface, first_pose, second.surface, second_pose)
    first_from_second = first_pose.actInv(second_pose)
    is_overlapping = fine.width <= 0 or (
        rough.width < 0
        and (
            first.holds(second, first_from_second)
            or second.holds(first, first_from_second.inverse())
        )
    )
    # Triangles have no depth, so the hulls must show the way out.
    return rough if is_overlapping else fine


def _gap(first: object, first_pose: pin.SE3, second: object, second_pose: pin.SE3) -> Gap:
    result = coal.DistanceResult()
    width = coal.distance(first, first_pose, second, second_pose, coal.DistanceRequest(), result)
    return Gap(width, result.getNearestPoint1().copy(), result.normal.copy())


def _primitive(shape: Shape) -> coal.CollisionGeometry:
    x, y, z = shape.size
    match shape.kind:
        case "sphere":
            return coal.Sphere(x)
        case "ellipsoid":
            return coal.Ellipsoid(x, y, z)
        case "cylinder":
            return coal.Cylinder(x, 2 * z)
        case "cone":
            return coal.Cone(x, 2 * z)
        case "capsule":
            return coal.Capsule(x, 2 * (z - x))
    return coal.Box(2 * x, 2 * y, 2 * z)
