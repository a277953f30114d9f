"""A skeleton as Pinocchio's model, and the joints of it that may move for a goal."""

import math
from collections.abc import Collection, Mapping

import numpy as np
import pinocchio as pin
from numpy.typing import NDArray

from simrig_core.errors import unknown_choice
from simrig_core.transforms import Transform
from simrig_description.model.kinematics import Joint, Mimic
from simrig_puppet.commands import FARTHEST, index_by_name
from simrig_puppet.reach.skeleton import Skeleton

Floats = NDArray[np.float64]


def to_se3(pose: Transform) -> pin.SE3:
    """Return a transform as Pinocchio has it."""
    return pin.XYZQUATToSE3(np.array([*pose.position, *pose.rotation], float))


class Tree:
    """Poses are in the root link. A continuous joint is one number, like any other.

    Attributes:
        model: It has a frame for each link.
        joints: The movable ones, in the order of a configuration `q`.
    """

    def __init__(self, skeleton: Skeleton) -> None:
        self.model = pin.Model()
        self.joints: list[Joint] = []
        self._passive = set(skeleton.passive)
        self._places = {skeleton.root: (0, pin.SE3.Identity())}
        for joint in _depth_first(skeleton):
            self._add(joint)
        for link, (body, pose) in self._places.items():
            self.model.addFrame(pin.Frame(link, body, pose, pin.FrameType.BODY), False)
        self._links = list(self._places)
        self._spellings = index_by_name(self._links)
        self.index = {joint.name: index for index, joint in enumerate(self.joints)}

    def _add(self, joint: Joint) -> None:
        body, pose = self._places[joint.parent]
        if not joint.is_movable:
            self._places[joint.child] = (body, pose * to_se3(joint.parent_from_child()))
            return
        is_sliding = joint.type == "prismatic"
        kind = pin.JointModelPrismaticUnaligned if is_sliding else pin.JointModelRevoluteUnaligned
        placement = pose * to_se3(joint.parent_from_joint)
        body = self.model.addJoint(body, kind(*map(float, joint.axis)), placement, joint.name)
        self._places[joint.child] = (body, to_se3(joint.joint_from_child))
        self.joints.append(joint)

    def link(self, name: str) -> str:
        """Return a link's own name, which may have spaces where ROS has `_`."""
        if name not in self._spellings:
            raise unknown_choice("link", name, self._links)
        return self._links[self._spellings[name]]

    def place(self, link: str) -> tuple[int, pin.SE3]:
        """Return the body that a link is part of, by its joint's number, and its pose in it."""
        return self._places[link]

    def chain(self, body: int) -> list[int]:
        """Return the joints from the root to a body, as indexes of `q`."""
        return [number - 1 for number in self.model.supports[body] if number]

    def limb(self, body: int) -> list[int]:
        """Return the end of a body's chain, after the last joint that carries another limb."""
        chain = self.chain(body)
        forks = [n for n, index in enumerate(chain[:-1]) if len(self.model.children[index + 1]) > 1]
        return chain[forks[-1] + 1 :] if forks else chain

    def rule(self, joint: Joint) -> Mimic | None:
        """Return how a joint follows from a command, or None if it takes none."""
        rule = joint.mimic or Mimic(joint.name)
        is_still = joint.name in self._passive or rule.joint in self._passive
        return None if is_still or not rule.multiplier else rule

    def configuration(self, positions: Mapping[str, float]) -> Floats:
        """Return `q`. A joint that is not named is at 0, and a mimic follows its leader."""
        rules = (self.rule(joint) or Mimic(joint.name) for joint in self.joints)
        return np.array([r.multiplier * positions.get(r.joint, 0.0) + r.offset for r in rules])


class Freedom:
    """The commands `x` that move some joints, and so also the joints that mimic those.

    Attributes:
        names: Of the joints that are commanded.
        spread: How much each of `q` changes with each of `x`.
        lower: The least `x`. A follower's limits were widened to fit its leader's, when read.
        upper: The greatest.
        is_periodic: Whether a whole turn of each changes nothing.
    """

    def __init__(self, tree: Tree, indexes: Collection[int]) -> None:
        rules = [tree.rule(joint) for joint in tree.joints]
        leaders = {rule.joint for index in indexes if (rule := rules[index])}
        self._leaders = sorted(tree.index[name] for name in leaders)
        joints = [tree.joints[index] for index in self._leaders]
        self.names = [joint.name for joint in joints]
        self.lower = np.array([max(joint.lower, -FARTHEST) for joint in joints])
        self.upper = np.array([min(joint.upper, FARTHEST) for joint in joints])
        self._turns = np.array([joint.type != "prismatic" for joint in joints], bool)
        self.is_periodic = self._turns.copy()
        self.spread = np.zeros((len(rules), len(joints)))
        self._offsets = np.zeros(len(rules))
        for row, (joint, rule) in enumerate(zip(tree.joints, rules, strict=True)):
            if rule and rule.joint in leaders:
                column = self.names.index(rule.joint)
                self.spread[row, column], self._offsets[row] = rule.multiplier, rule.offset
                self.is_periodic[column] &= not joint.mimic
        self.moves = np.asarray(self.spread.any(axis=1))

    def commands(self, q: Floats) -> Floats:
        """Return the `x` within the limits that is nearest to a configuration."""
        return np.clip(q[self._leaders], self.lower, self.upper)

    def configuration(self, x: Floats, others: Floats) -> Floats:
        """Return `q`, in which the joints that do not move are as in `others`."""
        return np.where(self.moves, self.spread @ x + self._offsets, others)

    def samples(self, count: int, around: Floats) -> Floats:
        """Return rows of `x`, the same each time. A joint with far limits stays near `around`."""
        is_wide = self.upper - self.lower > np.where(self._turns, math.tau, FARTHEST)
        lower = np.where(is_wide, np.maximum(self.lower, around - math.pi), self.lower)
        upper = np.where(is_wide, np.minimum(self.upper, around + math.pi), self.upper)
        return np.random.default_rng(0).uniform(lower, upper, (count, len(around)))

    def unwound(self, x: Floats, near: Floats) -> Floats:
        """Return the same pose, as few whole turns from `near` as the limits allow."""
        shorter = x - math.tau * np.round((x - near) / math.tau)
        fits = self.is_periodic & (self.lower <= shorter) & (shorter <= self.upper)
        return np.where(fits, shorter, x)


def _depth_first(skeleton: Skeleton) -> list[Joint]:
    """Pinocchio wants the joints of each subtree side by side."""
    paths: dict[str, tuple[int, ...]] = {skeleton.root: ()}
    for number, joint in enumerate(skeleton.joints):
        paths[joint.child] = (*paths[joint.parent], number)
    return sorted(skeleton.joints, key=lambda joint: paths[joint.child])
