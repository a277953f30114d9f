"""The walker as an SDF model. Its frame lies between the soles, with x forward and z up."""

from collections.abc import Sequence
from pathlib import Path

from lxml import etree

from simrig_core.xml_reader import Element, add_element
from simrig_walker.body import Body, Solid
from simrig_walker.control import hinge_torque_limit
from simrig_walker.figure import Block
from simrig_walker.names import FOOT, HINGE, MODEL, TORSO

FOOT_FRICTION = 2.0
"""A step of a quarter of the radius takes 0.9 in theory, but 1.4 in DART from a standstill.

DART bounds friction by the normal force of a frictionless first pass, in which the foot gives way
under the torso. A contact has the lesser friction of its two surfaces.
"""


def walker_sdf(body: Body, visual: Path | Sequence[Block]) -> Element:
    """Return the `<sdf>` document. The visual is blocks, or a mesh file in the model's frame."""
    root = etree.Element("sdf", version="1.9")
    model = add_element(root, "model", name=MODEL, canonical_link=TORSO)
    add_element(model, "self_collide", False)

    torso = add_element(model, "link", name=TORSO)
    _add_inertial(torso, body.torso, body.torso.centre_height)
    # With no friction the torso slides along a wall instead of catching on it.
    _add_collision(torso, body.radius, body.capsule_length, body.torso.centre_height, friction=0)
    if isinstance(visual, Path):
        geometry = add_element(add_element(torso, "visual", name="mesh"), "geometry")
        add_element(add_element(geometry, "mesh"), "uri", f"file://{visual}")
    else:
        for block in visual:
            _add_block(torso, block)

    foot = add_element(model, "link", name=FOOT)
    _add_pose(foot, (0, 0, body.radius))
    _add_inertial(foot, body.foot, 0)
    _add_collision(foot, body.radius, 0, 0, friction=FOOT_FRICTION)

    hinge = add_element(model, "joint", name=HINGE, type="revolute")
    add_element(hinge, "parent", TORSO)
    add_element(hinge, "child", FOOT)
    axis = add_element(hinge, "axis")
    add_element(axis, "xyz", (0, 1, 0))
    add_element(add_element(axis, "limit"), "effort", hinge_torque_limit(body))
    return root


def _add_pose(parent: Element, position: Sequence[float]) -> None:
    add_element(parent, "pose", (*position, 0, 0, 0))


def _add_inertial(link: Element, solid: Solid, height: float) -> None:
    inertial = add_element(link, "inertial")
    _add_pose(inertial, (0, 0, height))
    add_element(inertial, "mass", solid.mass)
    inertia = add_element(inertial, "inertia")
    add_element(inertia, "ixx", solid.tilt_inertia)
    add_element(inertia, "iyy", solid.tilt_inertia)
    add_element(inertia, "izz", solid.yaw_inertia)


def _add_collision(
    link: Element, radius: float, length: float, height: float, *, friction: float
) -> None:
    """Add a capsule; one with no length is a sphere."""
    collision = add_element(link, "collision", name="collision")
    _add_pose(collision, (0, 0, height))
    shape = add_element(add_element(collision, "geometry"), "capsule" if length else "sphere")
    add_element(shape, "radius", radius)
    if length:
        add_element(shape, "length", length)
    ode = add_element(add_element(add_element(collision, "surface"), "friction"), "ode")
    add_element(ode, "mu", friction)
    add_element(ode, "mu2", friction)


def _add_block(link: Element, block: Block) -> None:
    visual = add_element(link, "visual", name=block.name)
    _add_pose(visual, block.centre)
    add_element(add_element(add_element(visual, "geometry"), "box"), "size", block.size)
    material = add_element(visual, "material")
    add_element(material, "ambient", (*block.colour, 1))
    add_element(material, "diffuse", (*block.colour, 1))
