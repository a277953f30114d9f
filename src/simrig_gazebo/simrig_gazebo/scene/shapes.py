"""An SDF visual as the shapes that a marker can hold."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from simrig_core.errors import InputError, unknown_choice
from simrig_core.transforms import Transform, Vector, about_axis
from simrig_gazebo.scene import images, triangles
from simrig_gazebo.scene.drawn import Shape
from simrig_gazebo.scene.world import Visual

FindFile = Callable[[str], Path]
"""Returns the file that a URI names, or raises InputError."""

MESH_SUFFIXES = (".dae", ".glb", ".gltf", ".obj", ".stl")

_GAZEBO_GREY = (0.7, 0.7, 0.7)
_PLANE_THICKNESS = 0.001


def shapes_of(visual: Visual, find_file: FindFile) -> list[Shape]:
    """Return a visual's shapes, posed in its link. Raises InputError if a file lets it down."""
    opacity = (1 - visual.transparency) * (visual.material.diffuse.a if visual.material else 1)
    if opacity <= 0:
        return []
    colour = _colour(visual, find_file)
    return [
        replace(shape, pose=visual.link_from_visual @ shape.pose, colour=colour, opacity=opacity)
        for shape in _geometry_shapes(visual.geometry, find_file)
    ]


def _xyz(vector: Any, factor: float = 1.0) -> Vector:
    return (vector.x * factor, vector.y * factor, vector.z * factor)


def _geometry_shapes(geometry: Any, find_file: FindFile) -> list[Shape]:
    match geometry.type:
        case geometry.BOX:
            return [Shape("CUBE", _xyz(geometry.box.size))]
        case geometry.SPHERE:
            return [_sphere(geometry.sphere.radius)]
        case geometry.ELLIPSOID:
            return [Shape("SPHERE", _xyz(geometry.ellipsoid.radii, 2))]
        case geometry.CYLINDER:
            return [_cylinder(geometry.cylinder)]
        case geometry.CAPSULE:
            radius, end = geometry.capsule.radius, geometry.capsule.length / 2
            return [_cylinder(geometry.capsule), _sphere(radius, end), _sphere(radius, -end)]
        case geometry.CONE:
            corners = triangles.cone(geometry.cone.radius, geometry.cone.length)
            return [Shape("TRIANGLE_LIST", corners=corners)]
        case geometry.PLANE:
            return [_plane(geometry.plane)]
        case geometry.POLYLINE:
            outlines = [[(each.x, each.y) for each in line.point] for line in geometry.polyline]
            corners = triangles.extrusion(outlines, geometry.polyline[0].height)
            return [Shape("TRIANGLE_LIST", corners=corners)]
        case geometry.HEIGHTMAP:
            return [_heightmap(geometry.heightmap, find_file)]
        case geometry.MESH:
            path = find_file(geometry.mesh.filename)
            if path.suffix.lower() not in MESH_SUFFIXES:
                raise unknown_choice("mesh format", path.suffix, MESH_SUFFIXES)
            return [Shape("MESH_RESOURCE", _xyz(geometry.mesh.scale), mesh=path)]
    return []


def _sphere(radius: float, z: float = 0.0) -> Shape:
    return Shape("SPHERE", (2 * radius, 2 * radius, 2 * radius), Transform((0.0, 0.0, z)))


def _cylinder(size: Any) -> Shape:
    return Shape("CYLINDER", (2 * size.radius, 2 * size.radius, size.length))


def _plane(plane: Any) -> Shape:
    """Return a thin slab whose upper face is the plane."""
    x, y, z = _xyz(plane.normal)
    tilt = about_axis((-y, x, 0) if x or y else (1, 0, 0), math.atan2(math.hypot(x, y), z))
    pose = Transform(rotation=tilt) @ Transform((0.0, 0.0, -_PLANE_THICKNESS / 2))
    return Shape("CUBE", (plane.size.x, plane.size.y, _PLANE_THICKNESS), pose)


def _heightmap(heightmap: Any, find_file: FindFile) -> Shape:
    width, depth, top = _xyz(heightmap.size)
    corners = triangles.terrain(
        images.read_heights(find_file(heightmap.filename), top), width, depth
    )
    return Shape("TRIANGLE_LIST", pose=Transform(_xyz(heightmap.origin)), corners=corners)


def _colour(visual: Visual, find_file: FindFile) -> Vector | None:
    """Return the visual's one colour: a marker has no texture, so that is averaged."""
    geometry, material = visual.geometry, visual.material
    if geometry.heightmap.texture:
        return _texture_colour(geometry.heightmap.texture[0].diffuse, find_file) or _GAZEBO_GREY
    if material is None:
        return None if geometry.type == geometry.MESH else _GAZEBO_GREY
    texture = _texture_colour(material.pbr.albedo_map, find_file) or (1.0, 1.0, 1.0)
    diffuse, emissive = material.diffuse, material.emissive
    return (
        min(1.0, diffuse.r * texture[0] + emissive.r),
        min(1.0, diffuse.g * texture[1] + emissive.g),
        min(1.0, diffuse.b * texture[2] + emissive.b),
    )


def _texture_colour(uri: str, find_file: FindFile) -> Vector | None:
    try:
        return images.mean_colour(find_file(uri)) if uri else None
    except InputError:
        return None  # Gazebo reports a missing texture, and the shape is still worth drawing.
