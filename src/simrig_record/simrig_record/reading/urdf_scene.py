"""A URDF's visuals as `/scene`, for a bag that has none."""

from collections.abc import Callable
from pathlib import Path

from visualization_msgs.msg import MarkerArray

from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_core.values import parse_numbers
from simrig_core.xml_reader import Element, place_of
from simrig_description.reading.uris import Resolver
from simrig_gazebo.scene.drawn import Shape, marker_of
from simrig_record.names import WORLD_FRAME

_GREY = (0.7, 0.7, 0.7, 1.0)
_FLOOR = Shape("CUBE", (200.0, 200.0, 0.001), colour=(0.8, 0.8, 0.8))


def urdf_scene(
    robot: Element, name: str, floor: float, file: Path, remark: Callable[[str], object]
) -> MarkerArray:
    """Return the robot's markers, and a floor at a height. Meshes are looked for from `file`."""
    resolver = Resolver()
    ground = marker_of(_FLOOR, Transform((0.0, 0.0, floor - 0.001)))
    ground.header.frame_id, ground.ns = WORLD_FRAME, "floor"
    markers = [ground]
    for link in robot.iterfind("link"):
        for visual in link.iterfind("visual"):
            try:
                shape = _shape(visual, robot, lambda uri: resolver.find(uri, file))
            except InputError as error:
                remark(f"a part of {link.get('name')} is not drawn: {error}")
                continue
            markers.append(marker := marker_of(shape, Transform()))
            marker.header.frame_id = marker.text = link.get("name", "")
            marker.ns, marker.id, marker.frame_locked = name, len(markers), True
    return MarkerArray(markers=markers)


def _numbers(element: Element | None, key: str, *default: float) -> tuple[float, ...]:
    if element is None or key not in element.attrib:
        return default
    return parse_numbers(element.get(key, "").split(), len(default), key, place_of(element))


def _shape(visual: Element, robot: Element, find: Callable[[str], Path | None]) -> Shape:
    origin, solid = visual.find("origin"), visual.find("geometry/*")
    pose = Transform.from_xyz_rpy(*(_numbers(origin, key, 0, 0, 0) for key in ("xyz", "rpy")))
    paint = _paint(visual, robot)
    r, g, b, a = _numbers(paint, "rgba", *_GREY)
    (radius,), (length,) = (_numbers(solid, key, 0.0) for key in ("radius", "length"))
    match None if solid is None else solid.tag:
        case "box":
            x, y, z = _numbers(solid, "size", 0.0, 0.0, 0.0)
            return Shape("CUBE", (x, y, z), pose, colour=(r, g, b), opacity=a)
        case "cylinder":
            size = (2 * radius, 2 * radius, length)
            return Shape("CYLINDER", size, pose, colour=(r, g, b), opacity=a)
        case "sphere":
            size = (2 * radius, 2 * radius, 2 * radius)
            return Shape("SPHERE", size, pose, colour=(r, g, b), opacity=a)
        case "mesh":
            assert solid is not None
            if not (mesh := find(uri := solid.get("filename", ""))):
                raise InputError(f"cannot find {uri}; give model:= the file beside its meshes")
            x, y, z = _numbers(solid, "scale", 1.0, 1.0, 1.0)
            # As in RViz, a mesh's own materials come first.
            colour = (r, g, b) if mesh.suffix.lower() == ".stl" else None
            return Shape("MESH_RESOURCE", (x, y, z), pose, mesh=mesh, colour=colour, opacity=a)
    raise InputError("its geometry is no box, cylinder, sphere or mesh")


def _paint(visual: Element, robot: Element) -> Element | None:
    """Return a visual's `<color>`, which may stand in any material of the same name."""
    if (own := visual.find("material")) is None:
        return None
    namesakes = (each for each in robot.iter("material") if each.get("name") == own.get("name"))
    colours = (material.find("color") for material in (own, *namesakes))
    return next((colour for colour in colours if colour is not None), None)
