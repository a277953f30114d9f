"""A part's shape: the inertial, visuals and collisions that its xacro macro gives one link."""

from pathlib import Path
from typing import NamedTuple

from simrig_composer.expansion import expand
from simrig_composer.fields import LARGEST, SMALLEST
from simrig_composer.mass import Inertial
from simrig_core.errors import InputError, Place, unknown_choice
from simrig_core.files import MEBIBYTE, read_bytes
from simrig_core.transforms import Transform
from simrig_core.values import parse_numbers
from simrig_core.xml_reader import Element

MACRO_FILE = "part.xacro"
MESH_FOLDER = "meshes"
MAX_MESH_BYTES = 64 * MEBIBYTE

_LINK_TAGS = ("inertial", "visual", "collision")


class Shape(NamedTuple):
    """What a part's link holds."""

    elements: tuple[Element, ...]
    inertial: Inertial
    files: dict[str, bytes]
    """All that is in the part's mesh folder, by its path from the part's folder."""


def read_shape(folder: Path) -> Shape:
    """Expand the macro that is named after the folder, and check what it makes."""
    place = Place(folder / MACRO_FILE)
    link = expand(folder / MACRO_FILE, call=folder.name)
    files = {
        path.relative_to(folder).as_posix(): read_bytes(path, MAX_MESH_BYTES)
        for path in sorted((folder / MESH_FOLDER).rglob("*"))
        if path.is_file()
    }
    for element in link:
        if element.tag not in _LINK_TAGS:
            raise unknown_choice("element of a part's link", element.tag, _LINK_TAGS, place)
        origin_of(element, place)
    for reference in local_references(link):
        if reference.get("filename") not in files:
            raise unknown_choice("file", reference.get("filename"), files, place)
    return Shape(tuple(link), _read_inertial(link, place), files)


def local_references(element: Element) -> list[Element]:
    """Return the meshes and textures that name a file of the part, as opposed to a URI."""
    return [
        found for found in element.iter("mesh", "texture") if "://" not in found.get("filename", "")
    ]


def origin_of(element: Element, place: Place | None = None) -> Transform:
    """Return the pose in an element's `origin`."""
    origin = element.find("origin")
    if origin is None:
        return Transform()
    xyz, rpy = (_numbers(origin, key, 3, place, "0 0 0") for key in ("xyz", "rpy"))
    return Transform.from_xyz_rpy(xyz, rpy)


def _read_inertial(link: Element, place: Place) -> Inertial:
    inertials = link.findall("inertial")
    mass, inertia = link.find("inertial/mass"), link.find("inertial/inertia")
    if len(inertials) != 1 or mass is None or inertia is None:
        raise InputError("the macro must make one <inertial>, with <mass> and <inertia>", place)
    (kilograms,) = _numbers(mass, "value", 1, place)
    if kilograms < SMALLEST:
        raise InputError(f"mass must be at least {SMALLEST:g} kg, not {kilograms:g}", place)
    xx, yy, zz = (_numbers(inertia, key, 1, place)[0] for key in ("ixx", "iyy", "izz"))
    xy, xz, yz = (_numbers(inertia, key, 1, place)[0] for key in ("ixy", "ixz", "iyz"))
    if min(xx, yy, zz) <= 0 or 2 * max(xx, yy, zz) > (xx + yy + zz) * (1 + 1e-9):
        raise InputError(
            f"no body has the inertia {xx:g}, {yy:g}, {zz:g}: each of ixx, iyy and izz must be "
            "above 0, and at most the sum of the other two",
            place,
        )
    return Inertial(kilograms, origin_of(inertials[0]), ((xx, xy, xz), (xy, yy, yz), (xz, yz, zz)))


def _numbers(
    element: Element, key: str, count: int, place: Place | None, default: str = ""
) -> tuple[float, ...]:
    text, what = element.get(key, default), f"{key} of <{element.tag}>"
    numbers = parse_numbers(text.split(), count, what, place)
    if max(map(abs, numbers)) > LARGEST:
        raise InputError(f"{what} must be within +-{LARGEST:g}, not {text!r:.60}", place)
    return numbers
