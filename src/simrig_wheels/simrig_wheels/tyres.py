"""How a base meets the floor. Each function changes a run's `<model>`."""

import copy

from lxml import etree

from simrig_core.transforms import Quaternion, conjugate, rotate
from simrig_core.xml_reader import Element, xml_value
from simrig_description.elements import (
    attribute,
    by_name,
    ensure,
    number_in,
    pose_of,
    remove_all,
    set_text,
    unused_name,
)
from simrig_wheels.chassis import Wheel
from simrig_wheels.layout import Layout

_GZ = "http://gazebosim.org/schema"
_FRICTION = "surface/friction/ode"
_RADIUS, _WIDTH = "geometry/cylinder/radius", "geometry/cylinder/length"

_TREAD, _SHOULDERS = 0.02, 0.98
"""Of a crowned wheel: the share of its width that has the whole radius, and the rest's radius."""


def crown(model: Element, wheel: Wheel, layout: Layout) -> bool:
    """Let a cylinder stand on its middle, as a tyre does. Return whether the wheel has one.

    Gazebo stands it on an edge. That widens the track, so that the base turns too slowly.
    """
    axis = layout.axis(layout.joint(wheel.joint))

    def is_coaxial(link: Element, collision: Element) -> bool:
        own = rotate((layout.poses[attribute(link)] @ pose_of(collision)).rotation, (0, 0, 1))
        return abs(sum(a * b for a, b in zip(own, axis, strict=True))) > 0.99

    cylinders = [
        (link, collision)
        for link in _links_of(wheel, model, layout)
        for collision in link.iterfind("collision[geometry]")
        if collision.find(_RADIUS) is not None and is_coaxial(link, collision)
    ]
    radii = [number_in(collision, _RADIUS, 0.0) for _, collision in cylinders]
    if not radii or radii.count(max(radii)) > 1:  # Twin tyres are meant to be wide.
        return False
    link, tread = cylinders[radii.index(max(radii))]
    shoulders = copy.deepcopy(tread)
    shoulders.set("name", unused_name(f"{attribute(tread)}_shoulders", by_name(link, "collision")))
    set_text(shoulders, _RADIUS, _SHOULDERS * max(radii))
    set_text(tread, _WIDTH, _TREAD * number_in(tread, _WIDTH, 1.0))
    tread.addnext(shoulders)
    return True


def add_rollers(
    model: Element, wheel: Wheel, layout: Layout, root: str, root_rotation: Quaternion
) -> bool:
    """Let a mecanum wheel grip only along its rollers' axes. Return whether its file did not."""
    links, is_changed = by_name(model, "link"), False
    # Rollers that are links of their own need no help.
    if any(layout.carriers(name)[1:2] == [layout.joint(wheel.joint)] for name in links):
        return False
    for link in _links_of(wheel, model, layout):
        for collision in link.iterfind("collision"):
            given = collision.find(f"{_FRICTION}/fdir1")
            if given is not None and given.get(f"{{{_GZ}}}expressed_in") in links:
                continue
            is_changed = True
            _set_friction(collision, 1.0, 0.0)
            remove_all(collision, f"{_FRICTION}/fdir1")
            direction = etree.SubElement(ensure(collision, _FRICTION), "fdir1", nsmap={"gz": _GZ})
            direction.set(f"{{{_GZ}}}expressed_in", root)
            along = (1.0, float(wheel.roller), 0.0)
            direction.text = xml_value(rotate(conjugate(root_rotation), along))
    return is_changed


def remove_grip(model: Element, layout: Layout) -> None:
    """Take the friction from the links that the robot stands on."""
    links = by_name(model, "link")
    for name in layout.links_on_the_floor():
        for collision in links[name].iterfind("collision"):
            _set_friction(collision, 0.0, 0.0)


def _links_of(wheel: Wheel, model: Element, layout: Layout) -> list[Element]:
    joint, links = layout.joint(wheel.joint), by_name(model, "link")
    return [link for name, link in links.items() if layout.carriers(name)[:1] == [joint]]


def _set_friction(collision: Element, first: float, second: float) -> None:
    set_text(collision, f"{_FRICTION}/mu", first)
    set_text(collision, f"{_FRICTION}/mu2", second)
