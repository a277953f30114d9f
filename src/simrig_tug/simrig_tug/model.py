"""The SDF of a tug and its carts, from their layout."""

import math
from pathlib import Path

from lxml import etree

from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import by_name
from simrig_tug.layout import Layout, Vehicle, spot_within
from simrig_tug.looks import dress_vehicle, dress_wheel
from simrig_tug.names import WORLD_FRAME, Names
from simrig_tug.solids import add_numbers, add_prism, add_solid, prism_mesh

TOP_SPEED = 1.5
"""m/s."""

_CLEARANCE = 0.015
"""Metres under the bodies, which from there to the load's height collide as their outlines."""
_WHEEL_SHARE = 1 / 30
"""Of a vehicle's mass."""


def tug_model(layout: Layout, names: Names, folder: Path) -> Element:
    """Return the flat `<model>`, at the origin. It expects `mesh_files(layout)` in the folder."""
    model = etree.Element("model", name=names.model)
    for number, vehicle in enumerate(layout.vehicles):
        link = _add_body(model, vehicle, layout, folder)
        _add_inertia(link, vehicle.mass, vehicle.wheel_radius / 2, _gyration(vehicle))
        dress_vehicle(link, layout, number, folder)
        if number:
            _add_hitch(model, layout.vehicles[number - 1], vehicle, 0.35 * layout.scale)
        else:
            _add_skids(link, vehicle)
        for wheel, side in zip(vehicle.wheels, (1, -1), strict=True):
            _add_wheel(model, vehicle, wheel, side)
    _add_systems(model, layout.vehicles[0], names)
    return model


def add_contact_sensors(model: Element, layout: Layout, names: Names) -> None:
    """Let each body feel. All report on one of Gazebo's topics, which only the tug reads."""
    links = by_name(model, "link")
    for vehicle in layout.vehicles:
        name = f"{vehicle.link}-contact"  # No part's name has a hyphen.
        sensor = add_element(links[vehicle.link], "sensor", name=name, type="contact")
        contact = add_element(sensor, "contact")
        for part in vehicle.parts:
            add_element(contact, "collision", part.name)
        add_element(contact, "topic", names.gz_contacts)


def mesh_files(layout: Layout) -> dict[str, bytes]:
    """Return by file name the meshes of the bodies that are neither rectangles nor circles."""
    parts = (part for vehicle in layout.vehicles for part in vehicle.parts)
    return {f"{part.name}.stl": mesh for part in parts if (mesh := prism_mesh(part.body.shape))}


def _add_body(model: Element, vehicle: Vehicle, layout: Layout, folder: Path) -> Element:
    link = add_element(model, "link", name=vehicle.link)
    add_numbers(link, "pose", vehicle.x, 0, 0, 0, 0, 0)
    for body, name, _ in vehicle.parts:
        collision = add_element(link, "collision", name=name)
        add_prism(collision, body.shape, _CLEARANCE, layout.height, folder / f"{name}.stl")
    return link


def _gyration(vehicle: Vehicle) -> float:
    """Return the radius of gyration, in metres: small enough for the wheels to turn it."""
    return min(1.4 * vehicle.half_track, vehicle.hitch.drawbar / 2 if vehicle.hitch else math.inf)


def _add_inertia(link: Element, mass: float, height: float, gyration: float) -> None:
    """Put the mass low and over the axle, so that no outline makes a vehicle tip."""
    inertial = add_element(link, "inertial")
    add_numbers(inertial, "pose", 0, 0, height, 0, 0, 0)
    add_element(inertial, "mass", f"{mass:.4g}")
    inertia = add_element(inertial, "inertia")
    for tag in ("ixx", "iyy", "izz"):
        add_element(inertia, tag, f"{mass * gyration**2:.4g}")


def _add_skids(link: Element, vehicle: Vehicle) -> None:
    """Add a frictionless ball at each end, just clear of the floor to leave the wheels the load."""
    radius = 0.4 * vehicle.wheel_radius
    rear, _, front, _ = vehicle.outline.bounds
    for name, end in (("front-skid", front), ("rear-skid", rear)):
        skid = add_element(link, "collision", name=name)
        spot = spot_within(vehicle.outline, end, 1.5 * radius)
        add_solid(skid, "sphere", (*spot, 1.025 * radius), radius=radius)
        friction = add_element(add_element(add_element(skid, "surface"), "friction"), "ode")
        add_element(friction, "mu", 0)
        add_element(friction, "mu2", 0)


def _add_wheel(model: Element, vehicle: Vehicle, name: str, side: int) -> None:
    radius = vehicle.wheel_radius
    link = add_element(model, "link", name=name)
    add_numbers(link, "pose", vehicle.x, side * vehicle.half_track, radius, -math.pi / 2, 0, 0)
    _add_inertia(link, _WHEEL_SHARE * vehicle.mass, 0, 0.6 * radius)
    # A sphere touches the floor at one point, and so turns without scrubbing.
    add_solid(add_element(link, "collision", name="tread"), "sphere", (0, 0, 0), radius=radius)
    dress_wheel(link, radius, side)
    _add_joint(model, f"{name}_joint", "continuous", vehicle.link, name)


def _add_hitch(model: Element, ahead: Vehicle, cart: Vehicle, height: float) -> None:
    assert cart.hitch
    pivot = (cart.hitch.drawbar, 0, height, 0, 0, 0)
    if ahead.hitch:
        # In a long rigid train, some wheels would carry no load, and slide sideways.
        coupling = add_element(model, "link", name=f"{cart.link}_coupling")
        add_numbers(coupling, "pose", cart.x + cart.hitch.drawbar, *pivot[1:])
        _add_inertia(coupling, _WHEEL_SHARE * cart.mass, 0, cart.wheel_radius)
        joint = _add_joint(model, cart.hitch_joint, "revolute", ahead.link, f"{cart.link}_coupling")
        pitch = _add_joint(
            model, f"{cart.link}_pitch", "continuous", f"{cart.link}_coupling", cart.link, "0 1 0"
        )
        add_numbers(pitch, "pose", *pivot)
    else:
        joint = _add_joint(model, cart.hitch_joint, "revolute", ahead.link, cart.link)
        add_numbers(joint, "pose", *pivot)
    limit = add_element(joint.findall("axis")[0], "limit")
    add_numbers(limit, "lower", -cart.hitch.max_angle)
    add_numbers(limit, "upper", cart.hitch.max_angle)


def _add_joint(
    model: Element, name: str, kind: str, parent: str, child: str, axis: str = "0 0 1"
) -> Element:
    joint = add_element(model, "joint", name=name, type=kind)
    add_element(joint, "parent", parent)
    add_element(joint, "child", child)
    add_element(add_element(joint, "axis"), "xyz", axis)
    return joint


def _add_systems(model: Element, tug: Vehicle, names: Names) -> None:
    _add_system(
        model,
        "diff-drive",
        left_joint=f"{tug.wheels[0]}_joint",
        right_joint=f"{tug.wheels[1]}_joint",
        wheel_separation=round(2 * tug.half_track, 9),
        wheel_radius=round(tug.wheel_radius, 9),
        max_linear_velocity=TOP_SPEED,
        min_linear_velocity=-TOP_SPEED,
        max_angular_velocity=2,
        min_angular_velocity=-2,
        max_linear_acceleration=2,
        min_linear_acceleration=-4,
        topic=names.drive,
        odom_topic=names.wheel_odometry,
    )
    # The true pose, where the wheels' odometry would drift.
    _add_system(
        model,
        "odometry-publisher",
        odom_frame=WORLD_FRAME,
        robot_base_frame=names.root_frame,
        dimensions=3,
        odom_publish_frequency=50,
        odom_topic=names.odometry,
    )


def _add_system(model: Element, words: str, **settings: object) -> None:
    name = f"gz::sim::systems::{words.title().replace('-', '')}"
    plugin = add_element(model, "plugin", filename=f"gz-sim-{words}-system", name=name)
    for tag, value in settings.items():
        add_element(plugin, tag, value)
