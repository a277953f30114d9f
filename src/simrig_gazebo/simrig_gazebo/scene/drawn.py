"""A shape, and its marker. This much needs no Gazebo."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from geometry_msgs.msg import Point
from visualization_msgs.msg import Marker

from simrig_core.transforms import Transform, Vector
from simrig_ros.conversions import to_pose


@dataclass(frozen=True)
class Shape:
    """One marker's worth of a visual. `kind` is the name of a marker type."""

    kind: Literal["CUBE", "SPHERE", "CYLINDER", "TRIANGLE_LIST", "MESH_RESOURCE"]
    scale: Vector = (1.0, 1.0, 1.0)
    pose: Transform = Transform()  # noqa: RUF009 (immutable)
    corners: Sequence[Vector] = ()
    mesh: Path | None = None
    colour: Vector | None = None
    """None for a mesh that keeps its own materials."""
    opacity: float = 1.0


def marker_of(shape: Shape, frame_from_link: Transform) -> Marker:
    """Return a shape's marker, which still needs its frame and its names."""
    marker = Marker(type=getattr(Marker, shape.kind), pose=to_pose(frame_from_link @ shape.pose))
    marker.scale.x, marker.scale.y, marker.scale.z = shape.scale
    # Neighbouring triangles share their corners, and a Point is slow to make.
    points = {(x, y, z): Point(x=x, y=y, z=z) for x, y, z in set(shape.corners)}
    marker.points = [points[corner] for corner in shape.corners]
    if shape.mesh:
        marker.mesh_resource = shape.mesh.as_uri()
        marker.mesh_use_embedded_materials = shape.colour is None
    # RViz tints a mesh's own materials with any colour but all zeros.
    if shape.colour or shape.opacity < 1:
        colour = marker.color
        colour.r, colour.g, colour.b = shape.colour or (1.0, 1.0, 1.0)
        colour.a = float(shape.opacity)
    return marker
