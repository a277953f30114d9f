"""A world as a MarkerArray."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from visualization_msgs.msg import Marker, MarkerArray

from simrig_core.errors import InputError
from simrig_core.names import ros_name
from simrig_core.transforms import Transform
from simrig_core.xml_reader import parse_xml
from simrig_gazebo.scene.drawn import Shape, marker_of
from simrig_gazebo.scene.shapes import FindFile, shapes_of
from simrig_gazebo.scene.world import Link, Visual, World

FIXED_FRAME = "world"

_SEE_THROUGH: dict[str, Any] = {"colour": (0.9, 0.05, 0.8), "opacity": 0.4}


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


def build_scene(
    world: World, frames: Mapping[str, str], find_file: FindFile, *, of_collisions: bool = False
) -> Scene:
    """Return the visuals, or the collision shapes in their place.

    `frames` gives the TF frame of each `model::link` that has one.
    """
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
        visuals = link.collisions if of_collisions else link.visuals
        for shape in _drawable_shapes(link, visuals, find_file, scene):
            shape = replace(shape, **_SEE_THROUGH) if of_collisions else shape
            marker = marker_of(shape, frame_from_link)
            marker.header.frame_id, marker.frame_locked = frame, frame != FIXED_FRAME
            marker.ns, marker.id, marker.text = link.model, len(markers), link.name
            markers.append(marker)
    scene.message.markers = markers
    return scene


def _drawable_shapes(
    link: Link, visuals: Iterable[Visual], find_file: FindFile, scene: Scene
) -> list[Shape]:
    drawable = []
    for visual in visuals:
        try:
            drawable += shapes_of(visual, find_file)
        except InputError as error:
            scene.problems.append(f"{link.model}::{link.name}::{visual.name} is not drawn: {error}")
    return drawable
