"""Keeping a held robot off the ground. A mesh that touches it makes a step five times as dear."""

import sys

from simrig_core.xml_reader import Element
from simrig_description import Robot
from simrig_description.elements import set_text, switch_in

CLEARANCE = 0.002
"""Metres left under a robot that had to be lifted."""

_MASK = "surface/contact/collide_bitmask"
# Two shapes collide if their masks share a bit, and Gazebo's default mask has all of these.
_BASE_BITS, _STATIC_BITS = 0x80, 0x7F


def stand_on_ground(robot: Robot) -> None:
    """Lift a free robot that reaches below z = 0, as most with legs do, or has meshes on it."""
    x, y, z = robot.pose.position
    has_meshes = robot.model().find("link/collision/geometry/mesh") is not None
    least = CLEARANCE / 2 if has_meshes else -CLEARANCE / 2
    if not robot.is_fixed_to_world and z + (lowest := robot.lowest_point()) < least:
        robot.pose = robot.pose._replace(position=(x, y, CLEARANCE - lowest))
        print(f"note: {robot.name} is lifted to z = {CLEARANCE - lowest:.3f} m", file=sys.stderr)


def pass_base_through_scenery(robot: Robot, world: Element) -> None:
    """Let a base that is fixed to the world, and so cannot be lifted, touch only what can move."""
    base = {robot.root_link}
    for joint in robot.joints:
        if joint.type == "fixed" and joint.parent in base:
            base.add(joint.child)
    for model in world.iterfind("model"):
        for link in model.iterfind("link"):
            if switch_in(model, "static"):
                _set_masks(link, _STATIC_BITS)
            elif model.get("name") == robot.name and link.get("name") in base:
                _set_masks(link, _BASE_BITS)


def _set_masks(link: Element, bits: int) -> None:
    for collision in link.iterfind("collision"):
        if collision.find(_MASK) is None:
            set_text(collision, _MASK, bits)
