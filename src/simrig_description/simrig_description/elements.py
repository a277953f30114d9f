"""Reading and editing URDF and SDF elements, so that each keeps the file and line it came from."""

import math
from collections.abc import Container
from copy import deepcopy
from typing import cast

from lxml import etree

from simrig_core.errors import InputError, Place
from simrig_core.transforms import Transform, Vector
from simrig_core.values import parse_numbers, parse_switch
from simrig_core.xml_reader import Element, add_element, place_of, xml_value

PLACE_ATTRIBUTE = "simrig-place"
"""Holds `file:line` for an element that has left the document it was read from."""
FALLBACK_ATTRIBUTE = "simrig-fallback"
"""Marks a model of ours that stands in for one that a world includes."""
URDF_ATTRIBUTE = "simrig-urdf"
"""Marks a model that was a URDF, whose first link therefore is its root."""


def place(element: Element) -> Place:
    """Return where an element was read, or for a generated one, where its nearest ancestor was."""
    for holder in (element, *element.iterancestors()):
        if mark := holder.get(PLACE_ATTRIBUTE):
            path, _, line = mark.rpartition(":")
            return Place(path, int(line) if line.isdecimal() else None)
        if holder.sourceline:
            return place_of(holder)
    return place_of(element)


def error_at(element: Element, problem: str) -> InputError:
    """Return an error located at the element."""
    return InputError(problem, place(element))


def mark_places(root: Element) -> None:
    """Write each element's place on it, so that it can be moved to another document."""
    for element in root.iter("*"):
        mark_like(element, element)


def mark_like(element: Element, source: Element) -> Element:
    """Give `element` the place of `source`, and return it."""
    path, line = place(source)
    element.set(PLACE_ATTRIBUTE, f"{path}:{line or ''}")
    return element


def unmarked_copy(root: Element) -> Element:
    """Return a copy that is fit to be written out."""
    copy = deepcopy(root)
    etree.strip_attributes(copy, PLACE_ATTRIBUTE, FALLBACK_ATTRIBUTE, URDF_ATTRIBUTE)
    etree.cleanup_namespaces(copy)
    copy.tail = None
    return copy


def attribute(element: Element, name: str = "name") -> str:
    """Return an attribute that must be there."""
    if value := element.get(name, "").strip():
        return value
    raise error_at(element, f"<{element.tag}> needs the attribute {name!r}")


def child(element: Element, tag: str) -> Element:
    """Return a child that must be there."""
    found = element.find(tag)
    if found is None:
        name = f" {element.get('name')!r}" if element.get("name") else ""
        raise error_at(element, f"<{element.tag}>{name} needs a <{tag}>")
    return found


def select(element: Element, xpath: str) -> list[Element]:
    """Return the elements that an XPath expression finds."""
    return cast(list[Element], element.xpath(xpath))


def text_in(element: Element, path: str, default: str = "") -> str:
    """Return a descendant's text without the white space round it."""
    return (element.findtext(path) or "").strip() or default


def number_in(element: Element, path: str, default: float) -> float:
    """Return the number that a descendant holds."""
    if not (text := text_in(element, path)):
        return default
    return numbers(text, 1, child(element, path))[0]


def switch_in(element: Element, path: str, default: bool = False) -> bool:
    """Return the truth value that a descendant holds."""
    if not (text := text_in(element, path)):
        return default
    return parse_switch(text, f"<{path}>", place(child(element, path)))


def numbers(text: str, count: int, element: Element) -> tuple[float, ...]:
    """Return the `count` numbers of a text or attribute of `element`."""
    return parse_numbers(text.split(), count, f"<{element.tag}>", place(element))


def vector(text: str, element: Element) -> Vector:
    """Return three numbers."""
    x, y, z = numbers(text, 3, element)
    return (x, y, z)


def bound(text: str | None, default: float, element: Element) -> float:
    """Return a limit, which unlike other numbers may be infinite."""
    text = (text or "").strip()
    if text.lower().lstrip("+-") in ("inf", "infinity"):
        return float(text)
    return numbers(text, 1, element)[0] if text else default


def origin_of(element: Element) -> Transform:
    """Return the `<origin>` of a URDF element."""
    origin = element.find("origin")
    if origin is None:
        return Transform()
    xyz, rpy = (vector(origin.get(key, "").strip() or "0 0 0", origin) for key in ("xyz", "rpy"))
    return Transform.from_xyz_rpy(xyz, rpy)


def pose_of(element: Element) -> Transform:
    """Return the `<pose>` of an SDF element, in whichever frame that names."""
    pose, text = element.find("pose"), text_in(element, "pose")
    if pose is None or not text:
        return Transform()
    if pose.get("rotation_format") == "quat_xyzw":
        x, y, z, *rotation = numbers(text, 7, pose)
        if not (length := math.hypot(*rotation)):
            raise error_at(pose, "the quaternion of <pose> has length zero")
        qx, qy, qz, qw = (part / length for part in rotation)
        return Transform((x, y, z), (qx, qy, qz, qw))
    values = numbers(text, 6, pose)
    scale = math.pi / 180 if pose.get("degrees") in ("true", "1") else 1.0
    return Transform.from_xyz_rpy(values[:3], [angle * scale for angle in values[3:]])


def tidy(values: Vector) -> Vector:
    """Return values without the rounding noise that would be written as `1.2e-17`."""
    x, y, z = (round(value, 13) for value in values)
    return (x, y, z)


def set_pose(element: Element, pose: Transform) -> Element:
    """Replace an SDF element's `<pose>` by one in its default frame, and return that."""
    remove_all(element, "pose")
    written = add_element(element, "pose", (*tidy(pose.position), *tidy(pose.rpy)))
    element.insert(0, written)
    return written


def ensure(element: Element, path: str) -> Element:
    """Return the descendant at a path such as `a/b`, which is made if it is missing."""
    for tag in path.split("/"):
        found = element.find(tag)
        element = add_element(element, tag) if found is None else found
    return element


def set_text(element: Element, path: str, value: object) -> None:
    """Write a value into the descendant at a path, which is made if it is missing."""
    ensure(element, path).text = xml_value(value)


def remove(element: Element) -> None:
    """Take an element out of its parent."""
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def remove_all(element: Element, path: str) -> None:
    """Remove every descendant at a path."""
    for found in element.findall(path):
        remove(found)


def unused_name(name: str, taken: Container[str]) -> str:
    """Return the name, or if it is taken, the first free one of `name_2`, `name_3` and so on."""
    candidate, count = name, 1
    while candidate in taken:
        count += 1
        candidate = f"{name}_{count}"
    return candidate


def by_name(parent: Element, tag: str) -> dict[str, Element]:
    """Return the children of one kind by name. Two with the same name raise InputError."""
    named: dict[str, Element] = {}
    for element in parent.iterfind(tag):
        first = named.setdefault(name := attribute(element), element)
        if first is not element:
            raise error_at(element, f"a second {tag} named {name!r}; the first: {place(first)}")
    return named
