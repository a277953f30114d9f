"""Which of a robot's links a headset's controllers move, and which joints their triggers close."""

import math
import re
from collections.abc import Collection, Sequence
from typing import Any

from simrig_bringup.kinds.control import is_gripper_name
from simrig_core.errors import unknown_choice
from simrig_description.model.kinematics import Joint, link_poses

_WORDS = ("hand", "palm", "tool", "tcp", "ee", "gripper", "wrist")
"""In the name of a hand's link, the surest first."""

_FULL_FREEDOM = 6
"""Joints that it takes to give a link any rotation as well as any position."""


def hands_of(
    root: str,
    joints: Sequence[Joint],
    passive: Collection[str],
    *,
    named: Sequence[str] | None,
    gripper: str | None,
    is_arm: bool,
) -> list[dict[str, Any]]:
    """Return the viewer's `HandOffer`s: a right hand, and a left one if there are two.

    Args:
        root: The robot's root link.
        joints: All of its joints, parents first.
        passive: The names of those that take no commands.
        named: The user's choice of links: the left and the right, or just one.
        gripper: The user's choice of a gripper's joint.
        is_arm: Whether its farthest link will do, if no name tells.
    """
    chains: dict[str, list[Joint]] = {root: []}
    for joint in joints:
        chains[joint.child] = [*chains[joint.parent], joint]
    free = [j for j in joints if j.is_movable and not (j.mimic or j.name in passive)]
    fingers = [j for j in free if (j.name == gripper if gripper else is_gripper_name(j.name))]
    free_names, finger_names = ({joint.name for joint in each} for each in (free, fingers))
    limbs = {
        link: moving
        for link, chain in chains.items()
        if (moving := [joint for joint in chain if joint.name in free_names])
        and not any(joint.name in finger_names or joint.mimic for joint in chain)
    }
    for link in named or ():
        if link not in limbs:
            raise unknown_choice("hand link", link, limbs)
    links = list(named or _guess(limbs, is_arm))
    if not named and len(links) > 1:
        poses = link_poses(root, joints, {})
        links.sort(key=lambda link: ("left" not in link.lower(), -poses[link].position[1]))
        links = [links[0], links[-1]]

    def offer(link: str, side: str) -> dict[str, Any]:
        shared = [joint for other in links if other != link for joint in limbs[other]]
        own = [joint for joint in limbs[link] if joint not in shared] or limbs[link]
        bones = chains[link][chains[link].index(own[0]) + 1 :]
        slides = (min(j.upper - j.lower, 2.0) for j in own if j.type == "prismatic")
        return {
            "side": side,
            "link": link,
            "reach": sum(math.hypot(*j.parent_from_child().position) for j in bones) + sum(slides),
            "can_turn": len(own) >= _FULL_FREEDOM,
            "fingers": [
                _finger(joint)
                for joint in fingers
                if own[-1] in chains[joint.child] and math.isfinite(joint.upper - joint.lower)
            ],
        }

    return list(map(offer, links[::-1], ("right", "left")))


def _guess(limbs: dict[str, list[Joint]], is_arm: bool) -> list[str]:
    """Return the last link of each limb that has the surest word in its name."""
    for word in _WORDS:
        found = [link for link in limbs if word in _words_in(link)]
        ends = {limbs[link][-1].name: link for link in reversed(found)}
        inner = {joint.name for link in found for joint in limbs[link][:-1]}
        if outermost := [link for joint, link in ends.items() if joint not in inner]:
            return outermost
    return [max(reversed(limbs), key=lambda link: len(limbs[link]))] if is_arm and limbs else []


def _words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def _finger(joint: Joint) -> dict[str, Any]:
    """A jaw that slides is closed near zero, and a finger that turns curls away from zero."""
    near, far = sorted((joint.lower, joint.upper), key=abs)
    is_sliding = joint.type == "prismatic"
    return {
        "joint": joint.name,
        "open": far if is_sliding else near,
        "closed": near if is_sliding else far,
    }
