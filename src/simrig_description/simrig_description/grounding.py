"""Keeping a held robot off the ground. A mesh that touches it makes a step five times as dear."""

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element
from simrig_description.elements import set_text, switch_in
from simrig_description.model.shapes import lowest_point
from simrig_description.robot import Robot

CLEARANCE = 0.002
"""Metres left under a robot that had to be lifted."""

_MASK = "surface/contact/collide_bitmask"
# Two shapes collide if their masks share a bit, and Gazebo's default mask has all of these.
_BASE_BITS, _STATIC_BITS = 0x80, 0x7F


def lifted(robot: Robot, pose: Transform) -> Transform:
    """Return the pose, or a higher one if a free robot reaches below z = 0 or has meshes on it."""
    (x, y, z), model = pose.position, robot.model()
    has_meshes = model.find("link/collision/geometry/mesh") is not None
    least = CLEARANCE / 2 if has_meshes else -CLEARANCE / 2
    if robot.is_fixed_to_world or z + (lowest := lowest_point(model, pose.rotation)) >= least:
        return pose
    return pose._replace(position=(x, y, CLEARANCE - lowest))


def mask_fixed_base(robot: Robot, model: Element) -> None:
    """Let a base that is fixed to the world, and so cannot be lifted, touch only what can move.

    It takes `mask_static_models` too.
    """
    base = {robot.root_link}
    for joint in robot.joints:
        if joint.type == "fixed" and joint.parent in base:
            base.add(joint.child)
    for link in model.iterfind("link"):
        if link.get("name") in base:
            _set_masks(link, _BASE_BITS)


def mask_static_models(world: Element) -> None:
    """Let the bases that `mask_fixed_base` has marked pass through the world's static models."""
    if any(
        mask.text == str(_BASE_BITS) for mask in world.iterfind(f"model/link/collision/{_MASK}")
    ):
        for model in world.iterfind("model"):
            for link in model.iterfind("link") if switch_in(model, "static") else ():
                _set_masks(link, _STATIC_BITS)


def _set_masks(link: Element, bits: int) -> None:
    for collision in link.iterfind("collision"):
        if collision.find(_MASK) is None:
            set_text(collision, _MASK, bits)
