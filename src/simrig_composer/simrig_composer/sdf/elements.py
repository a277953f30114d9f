"""Pieces that several of the model's emitters need."""

from simrig_composer.vehicle import MARKER_INERTIA, MARKER_MASS
from simrig_core.transforms import Vector
from simrig_core.xml_reader import Element, add_element


def add_children(parent: Element, /, **texts: object) -> Element:
    """Give `parent` one child for each keyword, and return it."""
    for tag, text in texts.items():
        add_element(parent, tag, text)
    return parent


def add_stock_system(parent: Element, name: str, /, **settings: object) -> Element:
    """Add one of Gazebo's systems whose class has a name of one word."""
    plugin = add_element(
        parent, "plugin", filename=f"gz-sim-{name.lower()}-system", name=f"gz::sim::systems::{name}"
    )
    return add_children(plugin, **settings)


def add_marker_link(
    model: Element, name: str, *, frame: str, body: str, offset: Vector = (0.0, 0.0, 0.0)
) -> Element:
    """Add a near-massless link at `frame`, fixed to the link `body`. Gazebo does not lump it."""
    link = add_element(model, "link", name=name)
    add_element(link, "pose", (*offset, 0, 0, 0), relative_to=frame)
    inertial = add_children(add_element(link, "inertial"), mass=MARKER_MASS)
    moments = dict.fromkeys(("ixx", "iyy", "izz"), MARKER_INERTIA)
    add_children(add_element(inertial, "inertia"), **moments)
    joint = add_element(model, "joint", name=f"{name}_joint", type="fixed")
    add_children(joint, parent=body, child=name)
    return link
