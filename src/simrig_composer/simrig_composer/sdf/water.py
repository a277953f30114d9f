"""What water and wind act on: the hull's links, hydrostatics and hydrodynamics."""

from collections.abc import Iterable

from lxml import etree

from simrig_composer.assembly import HULL_LINK, WINDAGE_LINK
from simrig_composer.displacement import Hull
from simrig_composer.fields import ZERO
from simrig_composer.hydrodynamics import ADDED_MASS, LINEAR, QUADRATIC
from simrig_composer.sdf.elements import add_children, add_marker_link, add_stock_system
from simrig_composer.sdf.thrusters import add_thrusters
from simrig_composer.vehicle import Vehicle
from simrig_core.box_volume import Box
from simrig_core.transforms import Vector
from simrig_core.xml_reader import Element, add_element
from simrig_description.systems import python_system

GZ_NAMESPACE = "http://gazebosim.org/schema"
VESSEL_MODULE = "simrig_marine.vessel_system"
AIR_DENSITY = 1.0
"""kg/m^3, for the stock buoyancy system."""


def add_water_forces(model: Element, vehicle: Vehicle) -> None:
    """Add the links and systems, those of the propellers too. With no hull it only has its drag."""
    hull, centre = vehicle.hull, vehicle.hydrodynamics.centre
    if hull:
        _add_links(model, vehicle.root, hull, centre)
    if hull and vehicle.has_own_system:
        add_thrusters(model, vehicle, _add_own_system(model, vehicle, hull))
        return
    add_stock_system(
        model,
        "Hydrodynamics",
        # The system acts at a link's origin, and the hull's link has its origin at the centre.
        link_name=HULL_LINK if hull and centre != ZERO else vehicle.root,
        # Two of these terms have the wrong sign before Gazebo 8.12.
        disable_coriolis=True,
        **vehicle.hydrodynamics.terms,
    )
    add_thrusters(model, vehicle, None)


def stock_buoyancy_system(names: Iterable[str], density: float) -> Element:
    """Return the world's system for the vehicles that have `hydrostatics: gazebo`."""
    plugin = add_stock_system(etree.Element("world"), "Buoyancy")
    # Before Gazebo 8.12 the layers are lost unless they come first.
    layers = add_children(add_element(plugin, "graded_buoyancy"), default_density=density)
    add_children(add_element(layers, "density_change"), above_depth=0, density=AIR_DENSITY)
    for name in names:
        add_element(plugin, "enable", f"{name}::{HULL_LINK}")
    return plugin


def _add_links(model: Element, root: str, hull: Hull, centre: Vector) -> None:
    floats = add_marker_link(model, HULL_LINK, frame=root, body=root, offset=centre)
    windage = add_marker_link(model, WINDAGE_LINK, frame=root, body=root)
    for name, box in hull.boxes.items():
        (x, y, z), (length, width, height) = box
        step = length / hull.segments
        for index in range(hull.segments):
            segment = Box((x - length / 2 + (index + 0.5) * step, y, z), (step, width, height))
            _add_box(floats, f"{name}_{index + 1}", segment, root)
        _add_box(windage, name, box, root).set(f"{{{GZ_NAMESPACE}}}wind", "true")


def _add_box(link: Element, name: str, box: Box, root: str) -> Element:
    collision = add_element(link, "collision", name=name)
    add_element(collision, "pose", (*box.centre, 0, 0, 0), relative_to=root)
    add_element(add_element(add_element(collision, "geometry"), "box"), "size", box.size)
    # Contact is left to the parts' own shapes.
    add_element(add_element(add_element(collision, "surface"), "contact"), "collide_bitmask", 0)
    return collision


def _add_own_system(model: Element, vehicle: Vehicle, hull: Hull) -> Element:
    """Add simrig's system. It is told the boxes, since Python cannot read a link's shapes."""
    model.append(plugin := python_system(VESSEL_MODULE))
    add_children(
        plugin,
        link_name=vehicle.root,
        fluid_density=hull.density,
        boxes=[(*box.centre, *box.size) for box in hull.boxes.values()],
        mass=vehicle.mass.total,
        thrust_lag=vehicle.config.thrust_lag,
    )
    drag = vehicle.hydrodynamics
    add_children(
        add_element(plugin, "drag"),
        centre=drag.centre,
        linear=drag.values(LINEAR),
        quadratic=drag.values(QUADRATIC),
        added_mass=drag.values(ADDED_MASS),
        inertia=drag.inertias(vehicle.mass),
    )
    return plugin
