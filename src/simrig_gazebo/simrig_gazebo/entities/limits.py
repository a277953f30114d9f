"""What a spawned model may hold. Beyond these limits Gazebo is liable to abort or to stall."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from simrig_core.files import MEBIBYTE
from simrig_core.xml_reader import Element
from simrig_description.elements import (
    child,
    error_at,
    number_in,
    place,
    pose_of,
    remove,
    select,
    switch_in,
    text_in,
)
from simrig_description.model.inertia import MOMENTS
from simrig_description.model.shapes import link_corners, shape_bounds
from simrig_description.report import Report
from simrig_gazebo.entities.model_folders import ModelFolders
from simrig_gazebo.entities.refusal import RefusalError

MOST_LINKS = 200
MOST_SHAPES = 2000
MOST_MOVING_COLLISIONS = 100
"""The time that a step takes grows with the cube of a model's contacts."""

MOST_ASSET_BYTES = 64 * MEBIBYTE
MOST_TEXTURE_SIDE = 8192
LONGEST = 1e4
"""Metres."""

_LEAST_GYRATION = 1e-4
"""A link's least radius of gyration, as a part of how far its collisions reach."""

_MESHES = (".stl", ".obj", ".dae", ".glb", ".gltf")
_SHAPES = ("box", "sphere", "cylinder", "capsule", "ellipsoid", "cone", "plane", "mesh")
_KEPT = {
    "model": ("pose", "static", "link", "joint", "frame", "enable_wind"),
    "link": ("pose", "inertial", "collision", "visual", "gravity", "enable_wind"),
    "inertial": ("pose", "mass", "inertia", "density"),
    "collision": ("pose", "geometry", "surface", "density", "laser_retro", "max_contacts"),
    "visual": (
        *("pose", "geometry", "material", "transparency", "cast_shadows"),
        *("laser_retro", "visibility_flags"),
    ),
    "material": ("ambient", "diffuse", "specular", "emissive", "pbr", "lighting", "double_sided"),
    "mesh": ("uri", "scale", "submesh"),
    "joint": ("pose", "parent", "child", "axis", "axis2", "thread_pitch", "screw_thread_pitch"),
}
_RANGES = {
    ".//pose": (-LONGEST, LONGEST),
    ".//geometry/*/*[self::size or self::radius or self::radii]": (1e-5, LONGEST),
    ".//geometry/*[not(self::capsule)]/length": (1e-5, LONGEST),
    ".//geometry/capsule/length": (0, LONGEST),
    ".//mass | .//density": (1e-9, 1e9),
    "link[collision]/inertial/mass": (1e-6, 1e7),
    ".//ixx | .//iyy | .//izz": (1e-15, 1e15),
    ".//limit/lower": (-math.inf, LONGEST),
    ".//limit/upper": (-LONGEST, math.inf),
    ".//dynamics/*[not(self::spring_reference)]": (0, 1e9),
    ".//spring_reference | .//thread_pitch | .//screw_thread_pitch": (-LONGEST, LONGEST),
    ".//surface//*[not(self::fdir1)]": (0, 1e20),
    ".//restitution_coefficient": (0, 1),
    ".//*[not(parent::limit or self::parent or self::child or self::name)]": (-1e20, 1e20),
    ".//limit/*": (-math.inf, math.inf),
}
"""The range of every number in the elements that each XPath finds."""


def keep_passive_parts(model: Element, report: Report) -> None:
    """Take all but the links, shapes and joints out of a flat model, and report each."""
    for element in list(model.iter("{*}*")):
        parent = element.getparent()
        if element is model or parent is None or model not in element.iterancestors():
            continue
        if "}" in element.tag or element.tag not in _KEPT.get(parent.tag, (element.tag,)):
            if element.tag != "self_collide" or switch_in(element, "."):
                name = f" {element.get('name')!r}" if element.get("name") else ""
                report.warn(element, f"the <{element.tag}>{name} of a spawned model is left out")
            remove(element)
    for mesh in model.iterfind(".//mesh[@optimization]"):
        report.warn(mesh, "the optimization of a spawned mesh is left out: it would stall Gazebo")
        del mesh.attrib["optimization"]


def check_numbers(model: Element) -> None:
    """Raise InputError if a flat model has no link, too many parts or a number out of range."""
    child(model, "link")
    counts = [("links", "link", MOST_LINKS), ("shapes", "link/*/geometry", MOST_SHAPES)]
    if not switch_in(model, "static"):
        counts.append(("collisions that move", "link/collision", MOST_MOVING_COLLISIONS))
        for plane in model.iterfind("link/collision/geometry/plane"):
            raise error_at(plane, "only a static model can collide as a <plane>")
    for what, path, most in counts:
        if (count := len(model.findall(path))) > most:
            raise error_at(model, f"a spawned model may have {most} {what}, not {count}")
    for xpath, (least, greatest) in _RANGES.items():
        for element in select(model, xpath):
            for number in _numbers(element):
                if not least <= number <= greatest:
                    problem = f"<{element.tag}> must be {least:g} to {greatest:g}, not {number:g}"
                    raise error_at(element, problem)
    for element in select(model, ".//plane/normal | .//axis/xyz | .//axis2/xyz"):
        if math.hypot(*_numbers(element)) < 1e-6:
            raise error_at(element, f"<{element.tag}> must be a direction, and not zero")
    for link in select(model, "link[collision and inertial/inertia]"):
        _check_inertia(link)


def _check_inertia(link: Element) -> None:
    """The contact solver aborts on a link that is far easier to turn than to push."""
    xx, xy, xz, yy, yz, zz = (
        number_in(link, f"inertial/inertia/{name}", float(name[1] == name[2])) for name in MOMENTS
    )
    least = np.linalg.eigvalsh([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]])[0]
    centre = pose_of(child(link, "inertial")).position
    reach = max((math.dist(corner, centre) for corner in link_corners(link)), default=0.0)
    needed = number_in(link, "inertial/mass", 1.0) * (_LEAST_GYRATION * reach) ** 2
    if least < needed:
        problem = f"needs moments of inertia of at least {needed:.3g}, not {least:.3g}"
        raise error_at(link, f"for its mass and size, link {link.get('name')!r} {problem}")


def _numbers(element: Element) -> list[float]:
    numbers = []
    for word in (element.text or "").split():
        try:
            numbers.append(float(word))
        except ValueError:
            # Gazebo would read the number that it starts with, unchecked.
            if word[0] in "+-.0123456789" and element.tag not in ("parent", "child", "name"):
                raise error_at(element, f"{word!r:.60} in <{element.tag}> is no number") from None
    return numbers


def check_assets(model: Element, folders: ModelFolders) -> None:
    """Refuse a flat model unless each shape, mesh and texture is one that Gazebo can load."""
    for geometry in model.iterfind("link/*/geometry"):
        if len(geometry) != 1 or geometry[0].tag not in _SHAPES:
            raise _unsupported(geometry, f"a <geometry> must hold one of: {', '.join(_SHAPES)}")
    files: dict[Path, Element] = {}
    for element in select(model, ".//uri | .//pbr//*[contains(name(), '_map')]"):
        file = folders.find(text_in(element, "."), Path(place(element).path))
        if not file.is_file():
            raise _unsupported(element, f"<{element.tag}> names no file")
        element.text, files[file] = str(file), element
        if element.tag == "uri" and file.suffix.lower() not in _MESHES:
            raise _unsupported(element, f"a mesh must be one of: {', '.join(_MESHES)}")
        if element.tag != "uri":
            _check_texture(file, element)
    if sum(file.stat().st_size for file in files) > MOST_ASSET_BYTES:
        raise _unsupported(
            model, f"meshes and textures may take {MOST_ASSET_BYTES // MEBIBYTE} MiB"
        )
    for file, element in files.items():
        try:
            if element.tag == "uri":
                folders.check_references(file)
        except (ValueError, AttributeError, TypeError):
            raise _unsupported(element, f"cannot read the mesh {file}") from None
    for mesh in model.iterfind("link/*/geometry/mesh"):
        if not (bounds := shape_bounds(mesh)):
            raise _unsupported(mesh, f"cannot read the mesh {text_in(mesh, 'uri')}")
        scales = [number for scale in mesh.iterfind("scale") for number in _numbers(scale)]
        if max(abs(n) for corner in bounds for n in corner) > LONGEST or 0 in scales:
            raise _unsupported(mesh, f"a mesh must have a scale, and be within {LONGEST:g} m")


def _check_texture(file: Path, element: Element) -> None:
    try:
        with Image.open(file, formats=("PNG", "JPEG")) as image:
            if max(image.size) > MOST_TEXTURE_SIDE:
                raise _unsupported(element, f"a texture's side may be {MOST_TEXTURE_SIDE} pixels")
            image.load()
    except (OSError, Image.DecompressionBombError):
        raise _unsupported(element, f"cannot read {file} as a PNG or JPEG") from None


def _unsupported(element: Element, problem: str) -> RefusalError:
    return RefusalError("UNSUPPORTED_ASSETS", f"{place(element)}: {problem}")
