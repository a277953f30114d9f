"""A path from a problem's start, as its chords and the states between them."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from simrig_footprint.kernels.compiling import undispatched
from simrig_footprint.shapes import Floats
from simrig_planner.kernels import rolling
from simrig_planner.kernels.hybrid import MOST_PLAY
from simrig_planner.problem import GOAL_ANGLE, Problem
from simrig_planner.rig import Rig

drive = undispatched(rolling.drive)

_BEND_SHARE = 0.01
"""Of a cusp's cost, that a change of steering has."""


def as_chords(rig: Rig, pieces: ArrayLike) -> Floats:
    """Return pieces cut as `rolling.roll` cuts them."""
    rows = np.reshape(pieces, (-1, 2))
    rows = rows[rows.any(axis=1)]
    needed = (np.abs(rows) / (rig.spacing, rig.swing)).max(axis=1)
    counts = np.maximum(np.ceil(needed - rolling.SPARE), 1).astype(np.int64)
    return np.asarray(np.repeat(rows / counts[:, None], counts, axis=0))


class Route:
    """Chord i leads from state i to state i + 1. A *place* is the number of a state."""

    def __init__(self, problem: Problem, chords: Floats) -> None:
        """Drive the chords. Whether they collide is not looked at."""
        self._problem, self._rig, self.chords = problem, problem.rig, chords
        self.states = np.empty((len(chords) + 1, len(problem.start)))
        self.states[0] = problem.start
        self._keeps_limits = drive(problem.site, chords, self.states, False)
        self.bend_cost = _BEND_SHARE * self._rig.cusp_cost

    def is_sound(self, since: int) -> bool:
        """Return whether it arrives, given that it was free up to a place until it was changed."""
        if not (self._keeps_limits and self._problem.arrives(self.states[-1])):
            return False
        if not self._problem.footprint.hitches:
            return True  # With no trailer, what follows a change is as it was.
        exponents = np.concatenate([[0], np.cumsum(self._growths)])
        if (exponents - np.minimum.accumulate(exponents)).max() > self._rig.max_growth + 0.5:
            return False
        return drive(self._problem.site, self.chords[since:], self.states[[since]], True)

    def replaced(self, first: int, last: int, pieces: ArrayLike) -> "Route":
        """Return it with other pieces between two places."""
        parts = (self.chords[:first], as_chords(self._rig, pieces), self.chords[last:])
        return Route(self._problem, np.concatenate(parts))

    @cached_property
    def distances(self) -> Floats:
        """Metres to each place."""
        return np.concatenate([[0], np.cumsum(np.abs(self.chords[:, 0]))])

    @cached_property
    def gears(self) -> tuple[Floats, Floats]:
        """At each place, the sign of the last move before it and of the first after; or 0."""
        is_move = self.chords[:, 0] != 0
        signs = np.concatenate([[0], np.sign(self.chords[is_move, 0]), [0]])
        moves = np.concatenate([[0], np.cumsum(is_move)])
        return signs[moves], signs[moves + 1]

    @cached_property
    def cusps(self) -> int:
        """The number of changes of direction."""
        return int((self.gears[0][:-1] * self.chords[:, 0] < 0).sum())

    @cached_property
    def tightness(self) -> Floats:
        """Of each chord: 1 on the spot, and 0 from a radius of the robot's length, or for a car."""
        lengths, turns = np.abs(self.chords.T)
        if self._rig.radius:
            return np.zeros(len(lengths))
        return np.asarray(np.maximum(1 - lengths / np.maximum(turns * self._rig.length, 1e-12), 0))

    @cached_property
    def _costs(self) -> Floats:
        """To each place, as the kernels count them."""
        rig, (lengths, turns) = self._rig, self.chords.T
        costs = np.where(lengths == 0, rig.turn_cost * np.abs(turns), np.abs(lengths))
        costs[lengths < 0] *= rig.reverse_cost
        costs += rig.cusp_cost * (self.gears[0][:-1] * lengths < 0)
        return np.concatenate([[0], np.cumsum(costs)])

    @cached_property
    def _penalties(self) -> Floats:
        """For what happens at each place or before: changes of steering, and slowing to turn."""
        lengths, turns = self.chords.T
        changes = np.abs(turns[1:] * lengths[:-1] - turns[:-1] * lengths[1:]) > 1e-12
        stops = np.maximum(np.diff(self.tightness), 0) * (self.gears[1][1:-1] != 0)
        each = self.bend_cost * changes + self._rig.cusp_cost * stops
        return np.cumsum(np.concatenate([[0], each, [0]]))

    @property
    def search_cost(self) -> float:
        """As the kernels count it."""
        return float(self._costs[-1])

    @property
    def cost(self) -> float:
        """With its lack of smoothness."""
        return float(self._costs[-1] + self._penalties[-1])

    def cost_between(self, first: int, last: int) -> float:
        """Return the cost of the part between two places, with its joints to the rest."""
        is_cusp = self.gears[0][last] * self.gears[1][last] < 0
        penalty = self._penalties[last] - self._penalties[max(first - 1, 0)]
        return float(
            self._costs[last] - self._costs[first] + penalty + is_cusp * self._rig.cusp_cost
        )

    def play_at(self, place: int) -> float:
        """Return the radians by which the hitch angles may change there, and the rest still do."""
        problem = self._problem
        if not problem.footprint.hitches:
            return np.inf
        exponents = np.cumsum(self._growths[place:])
        play = MOST_PLAY * np.exp(-exponents.max(initial=0)) if len(exponents) else np.inf
        if problem.has_goal_hitches:
            play = min(play, GOAL_ANGLE / 4 * np.exp(min(-exponents[-1:].sum(), 50)))
        return float(play)

    @cached_property
    def _growths(self) -> Floats:
        """As `rolling.growth_over`, for each chord."""
        lengths, rig = self.chords[:, 0], self._rig
        return -lengths / np.where(lengths < 0, rig.shortest_drawbar, 2 * rig.longest_drawbar)
