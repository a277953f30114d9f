"""A world as a MarkerArray."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from geometry_msgs.msg import Point
from visualization_msgs.msg import Marker, MarkerArray

from simrig_core.errors import InputError
from simrig_core.names import ros_name
from simrig_core.transforms import Transform
from simrig_core.xml_reader import parse_xml
from simrig_gazebo.scene.shapes import FindFile, Shape, shapes_of
from simrig_gazebo.scene.world import Link, World
from simrig_ros.conversions import to_pose

FIXED_FRAME = "world"


@dataclass
class Scene:
    """A world's markers, and what they need."""

    message: MarkerArray = field(default_factory=MarkerArray)
    loose_links: dict[str, Link] = field(default_factory=dict)
    """The links that can move and that nobody else puts in TF, by the frame they are drawn in."""
    problems: list[str] = field(default_factory=list)
    """Why a visual is not drawn."""


def robot_frames(model: str, urdf: str, frame_prefix: str) -> dict[str, str]:
    """Return the TF frame of each `model::link` that a robot's URDF has."""
    robot = parse_xml(urdf, f"the description of {model}")
    names = (link.get("name", "") for link in robot.iterfind("link"))
    return {f"{model}::{name}": frame_prefix + name for name in names}


def build_scene(world: World, frames: Mapping[str, str], find_file: FindFile) -> Scene:
    """Return the scene. `frames` gives the TF frame of each `model::link` that has one."""
    scene = Scene()
    markers = [Marker(action=Marker.DELETEALL)]
    markers[0].header.frame_id = FIXED_FRAME
    for link in world.links:
        frame, frame_from_link = frames.get(f"{link.model}::{link.name}"), Transform()
        if frame is None and link.is_static:
            frame, frame_from_link = FIXED_FRAME, world.world_from(link)
        elif frame is None:
            frame = f"scene/{ros_name(link.model)}/{ros_name(link.name)}"
            if frame in scene.loose_links:  # Names such as "a b" and "a_b" become one.
                frame += f"_{link.chain[-1]}"
            scene.loose_links[frame] = link
        for shape in _drawable_shapes(link, find_file, scene):
            marker = _marker(shape, frame_from_link)
            marker.header.frame_id, marker.frame_locked = frame, frame != FIXED_FRAME
            marker.ns, marker.id, marker.text = link.model, len(markers), link.name
            markers.append(marker)
    scene.message.markers = markers
    return scene


def _drawable_shapes(link: Link, find_file: FindFile, scene: Scene) -> list[Shape]:
    drawable = []
    for visual in link.visuals:
        try:
            drawable += shapes_of(visual, find_file)
        except InputError as error:
            scene.problems.append(f"{link.model}::{link.name}::{visual.name} is not drawn: {error}")
    return drawable


def _marker(shape: Shape, frame_from_link: Transform) -> Marker:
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
