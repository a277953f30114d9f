"""Which of a robot's shapes must stay apart, and how near they are."""

from collections.abc import Collection, Iterator

import numpy as np
import pinocchio as pin
from numpy.typing import NDArray

from simrig_puppet.reach.skeleton import Shape
from simrig_puppet.reach.solids import Gap, Solid, gap_between
from simrig_puppet.reach.tree import Floats, Freedom, Tree, to_se3

Pairs = NDArray[np.intp]
"""A row for each pair, with the numbers of its two shapes."""

TOUCHING = 2e-4
"""Metres. Shapes that are nearer than this touch."""

_SAMPLES = 24
"""How many poses show whether two shapes touch by design."""


class Clearance:
    """The shapes of one robot.

    Attributes:
        floor: The z of the underside of its base, in the root link.
    """

    def __init__(self, tree: Tree, shapes: list[Shape]) -> None:
        self._tree = tree
        self.links = [shape.link for shape in shapes]
        self._solids = list(map(Solid, shapes))
        places = [tree.place(shape.link) for shape in shapes]
        self._bodies = [body for body, _ in places]
        self._poses = [
            pose * to_se3(shape.link_from_shape)
            for (_, pose), shape in zip(places, shapes, strict=True)
        ]
        self._radii = np.array([solid.radius for solid in self._solids])
        self._is_carried = np.zeros((len(shapes), len(tree.joints)), bool)
        for row, body in zip(self._is_carried, self._bodies, strict=True):
            row[tree.chain(body)] = True
        self._pairs = self._without_designed(self._unjoined())
        base = (n for n, body in enumerate(self._bodies) if not body)
        self.floor = min((self._solids[n].bottom(self._poses[n]) for n in base), default=-np.inf)

    def pairs(self, freedom: Freedom) -> Pairs:
        """Return the pairs that must stay apart, and whose gap these joints can change."""
        first, second = self._is_carried[:, freedom.moves][self._pairs.T]
        return self._pairs.compress((first != second).any(axis=1), axis=0)

    def gaps(self, data: pin.Data, pairs: Pairs, within: float) -> Iterator[tuple[int, Gap]]:
        """Yield the row and gap of each pair that is within so many metres, as posed in `data`."""
        if not len(pairs):
            return
        solids, placements = self._solids, data.oMi
        poses = [placements[b] * pose for b, pose in zip(self._bodies, self._poses, strict=True)]
        centres = np.array([p.act(solid.centre) for p, solid in zip(poses, solids, strict=True)])
        apart = np.linalg.norm(centres[pairs[:, 0]] - centres[pairs[:, 1]], axis=1)
        rows = np.flatnonzero(apart - self._radii[pairs].sum(axis=1) < within)
        for row, (a, b) in zip(rows.tolist(), pairs[rows].tolist(), strict=True):
            if (gap := gap_between(solids[a], poses[a], solids[b], poses[b])).width < within:
                yield row, gap

    def dips(self, data: pin.Data, bodies: Collection[int]) -> bool:
        """Whether a shape of these bodies is under the floor, as posed in `data`."""
        return any(
            solid.bottom(data.oMi[body] * pose) < self.floor - TOUCHING
            for solid, body, pose in zip(self._solids, self._bodies, self._poses, strict=True)
            if body in bodies
        )

    def widening(self, data: pin.Data, pairs: Pairs, gaps: list[Gap]) -> Floats:
        """Return how fast each pair's gap widens with each joint. `data` has the Jacobians."""
        normals, points = np.array([g.normal for g in gaps]), np.array([g.point for g in gaps])
        wrenches = np.hstack([normals, np.cross(points, normals)])
        first, second = self._is_carried[pairs.T].astype(float)
        rates: Floats = wrenches @ data.J.reshape(6, -1) * (second - first)
        return np.nan_to_num(rates)

    def _unjoined(self) -> Pairs:
        """Return the pairs whose bodies are neither the same, nor the two sides of one joint."""
        bodies = np.array(self._bodies, np.intp)
        is_joined = np.array(self._tree.model.parents)[bodies][:, None] == bodies
        return np.argwhere(np.triu(~(is_joined | is_joined.T | (bodies[:, None] == bodies))))

    def _without_designed(self, pairs: Pairs) -> Pairs:
        """Drop those that touch in nearly all poses, or at rest and in a third of all poses."""
        tree = self._tree
        freedom, data = Freedom(tree, range(len(tree.joints))), tree.model.createData()
        zeros = tree.configuration({})
        rest = freedom.commands(zeros)
        touches = np.zeros((_SAMPLES + 1, len(pairs)), bool)
        for row, x in zip(touches, [rest, *freedom.samples(_SAMPLES, rest)], strict=True):
            pin.forwardKinematics(tree.model, data, freedom.configuration(x, zeros))
            row[[number for number, _ in self.gaps(data, pairs, TOUCHING)]] = True
        return pairs.compress(touches[1:].mean(axis=0) < np.where(touches[0], 1 / 3, 0.95), axis=0)
