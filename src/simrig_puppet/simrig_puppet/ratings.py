"""What each motor can do, worked out from the description, so that there are no gains to tune."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element
from simrig_description.elements import by_name, number_in, pose_of
from simrig_description.model.kinematics import Joint
from simrig_description.robot import Robot
from simrig_puppet.body import Rating

EFFORT_PER_KILOGRAM = 100.0
"""N m or N for each kilogram of the robot, where a joint has no effort limit."""

TURNING_SPEED, SLIDING_SPEED = 2 * math.pi, 1.0
"""rad/s and m/s, on the way to a position, where a joint has no velocity limit."""

_RAMP = 0.1
"""Least seconds from rest to full speed. A jerk would fling what a gripper holds."""

_FOLLOWER_RESERVE = 2.0
"""A mimic joint is this much stronger and faster than its leader needs, so that it keeps up."""


def geared_to(robot: Robot, chosen: Collection[str]) -> set[str]:
    """Return these joints, and all that lead or follow them: they share a motor."""
    leaders = {j.name: j.mimic.joint if j.mimic else j.name for j in robot.movable_joints}
    wanted = {leaders[name] for name in chosen}
    return {name for name, leader in leaders.items() if leader in wanted}


def rate_motors(
    robot: Robot, model: Element, motors: Collection[str], gravity: float
) -> dict[str, Rating]:
    """Return the ratings by joint. `gravity` is in m/s²."""
    links, elements = by_name(model, "link"), by_name(model, "joint")
    below = defaultdict(list)
    for joint in robot.joints:
        below[joint.parent].append(joint)
    mass = sum(number_in(link, "inertial/mass", 1.0) for link in links.values())
    ratings: dict[str, Rating] = {}
    chosen = (joint for joint in robot.movable_joints if joint.name in motors)
    for joint in sorted(chosen, key=lambda joint: joint.mimic is not None):
        effort = joint.effort if math.isfinite(joint.effort) else EFFORT_PER_KILOGRAM * mass
        top_speed = joint.velocity
        if joint.mimic:
            leader, gear = ratings[joint.mimic.joint], abs(joint.mimic.multiplier) or 1.0
            effort = _FOLLOWER_RESERVE * leader.effort / gear
            top_speed = _FOLLOWER_RESERVE * leader.top_speed * gear
        usual = SLIDING_SPEED if joint.type == "prismatic" else TURNING_SPEED
        speed = top_speed if math.isfinite(top_speed) else usual
        inertia, moment = _worst_load(joint, below, links)
        # It must be able to brake with its weight against it, and with an unknown payload.
        spare = max(effort - gravity * moment, effort / 4) / 2
        dynamics = (
            number_in(elements[joint.name], f"axis/dynamics/{tag}", 0.0)
            for tag in ("damping", "friction", "spring_stiffness", "spring_reference")
        )
        acceleration = min(speed / _RAMP, spare / inertia)
        limits = (joint.lower, joint.upper)
        ratings[joint.name] = Rating(*limits, effort, top_speed, speed, acceleration, *dynamics)
    return ratings


def _worst_load(
    joint: Joint, below: dict[str, list[Joint]], links: dict[str, Element]
) -> tuple[float, float]:
    """Return the inertia about a joint, and its mass times its lever, with all stretched out."""
    inertia = moment = 0.0
    for link, lever in _levers(joint, below, links):
        mass = number_in(link, "inertial/mass", 1.0)
        own = max(number_in(link, f"inertial/inertia/i{axis}{axis}", 1.0) for axis in "xyz")
        is_sliding = joint.type == "prismatic"
        inertia += mass if is_sliding else own + mass * lever**2
        moment += mass if is_sliding else mass * lever
    return inertia, moment


def _levers(
    top: Joint, below: dict[str, list[Joint]], links: dict[str, Element]
) -> Iterator[tuple[Element, float]]:
    """Yield each link that a joint moves, and how far from the joint its centre can get."""
    # Each is a link, its pose in the last joint that can move, and that joint's distance.
    waiting: list[tuple[str, Transform, float]] = [(top.child, top.joint_from_child, 0.0)]
    while waiting:
        name, pose, distance = waiting.pop()
        if (link := links.get(name)) is not None:
            inertial = link.find("inertial")
            centre = pose if inertial is None else pose @ pose_of(inertial)
            yield link, distance + math.hypot(*centre.position)
        for joint in below[name]:
            if joint.is_movable:
                gap = math.hypot(*(pose @ joint.parent_from_joint).position)
                travel = max(-joint.lower, joint.upper) if joint.type == "prismatic" else 0.0
                gap += travel if math.isfinite(travel) else 0.0
                waiting.append((joint.child, joint.joint_from_child, distance + gap))
            else:
                waiting.append((joint.child, pose @ joint.parent_from_child(), distance))
