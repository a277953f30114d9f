"""RRT from both ends, and RRT*, for a robot that turns on the spot."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from simrig_footprint.kernels.compiling import undispatched
from simrig_footprint.shapes import Floats
from simrig_planner.ground import Ground
from simrig_planner.kernels import turning
from simrig_planner.kernels.layout import BRANCH, NODES, WORK, Bush
from simrig_planner.problem import Problem
from simrig_planner.route import Route, as_chords
from simrig_planner.shortening import Shortener

_adopt, _lay_out = undispatched(turning.adopt), undispatched(turning.lay_out)
_grow_together, _improve = undispatched(turning.grow_together), undispatched(turning.improve)

WORK_PER_SECOND = 9e6
"""RRT* counts its work, and stops at what a slow machine does in its time. Were it to go by the
clock alone, a seed would not give the same path twice."""

_WORK_OF_A_SHORTCUT = 2000
_BATCH, _AT_THE_GOAL = 256, 4
_GUIDED = 4
"""Batches in which most samples lie along the disc's way. In later ones, half do."""


class RandomSearch:
    """One search."""

    boxed_in = ""
    """Random samples never show that."""

    def __init__(
        self, problem: Problem, ground: Ground, to_goal: NDArray[np.float32], *, improves: bool
    ) -> None:
        self._problem, self._ground, self._improves = problem, ground, improves
        self._shortener = Shortener(problem, ground.raster)
        self._trail = ground.trail(to_goal, problem.start)
        self._step = max(2 * problem.rig.length, float(np.hypot(*(ground.high - ground.low))) / 30)
        self._bushes = [_plant(1.0, problem.start[None]), _plant(-1.0, problem.goals)]

    def routes(self) -> Iterator[Route]:
        """Yield a shortened route. Should it be refused, look for another."""
        while knots := self._search():
            route = self._shortener.shorten(self._route(knots))
            if self._improves:
                yield self._improved(knots, route)
            yield route

    def branches(self) -> Iterator[Floats]:
        """Yield each tree's branches, as N x 2 x 2 points."""
        for bush in self._bushes:
            parents = bush.branches["parent"][: bush.counts[NODES]]
            nodes = np.flatnonzero(parents >= 0)
            yield bush.states[np.column_stack([parents[nodes], nodes]), :2]

    def _search(self) -> list[tuple[Floats, float]]:
        """Return the states from the start to the goal, each with the gear that leads to it."""
        problem, ground, batches = self._problem, self._ground, 0
        while not problem.deadline.is_over():
            batches += 1
            samples = self._samples(problem.random.uniform(ground.low, ground.high, (_BATCH, 2)))
            guided = _BATCH if batches <= _GUIDED else _BATCH // 2
            spread = problem.rig.length * problem.random.uniform(0, 0.5, (guided, 1))
            samples[:guided, :2] = problem.random.normal(
                problem.random.choice(self._trail, guided), spread
            )
            first, second = self._bushes = [_with_room(bush) for bush in self._bushes]
            early, late = _grow_together(
                problem.site, problem.room, first, second, samples, self._step
            )
            if early >= 0:
                rest = _ancestry(second, late)
                gears = [math.copysign(1, problem.room.pieces[1, 0]), *(gear for _, gear in rest)]
                states = (state for state, _ in rest)
                return [*_ancestry(first, early)[::-1], *zip(states, gears, strict=False)]
        return []

    def _samples(self, points: Floats) -> Floats:
        return np.hstack([points, self._problem.random.uniform(-1, 1, (len(points), 3))])

    def _route(self, knots: list[tuple[Floats, float]]) -> Route:
        pieces = np.empty((len(knots) - 1, 3, 2))
        for (a, _), (b, gear), three in zip(knots, knots[1:], pieces, strict=False):
            _lay_out(a, b, float(gear), three)
        return Route(self._problem, as_chords(self._problem.rig, pieces))

    def _improved(self, knots: list[tuple[Floats, float]], best: Route) -> Route:
        """Grow one tree from the first route, sampling only where a better one could pass."""
        problem, bush = self._problem, _plant(1.0, self._problem.start[None])
        for state, gear in knots[1:]:
            bush = _with_room(bush)
            goal = _add(bush, state, int(bush.counts[NODES]) - 1, gear)
        _recount(bush, problem.rig.reverse_cost)
        aim, budget = problem.goals[0, :2], WORK_PER_SECOND * problem.deadline.seconds
        while best.distances[-1] > np.hypot(*aim) * (1 + 1e-9):
            points, area = self._in_ellipse(1.05 * best.search_cost)
            bush = _with_room(bush)
            nodes = int(bush.counts[NODES])
            radius = min(
                1.6 * math.sqrt(area * math.log(nodes + 1) / (math.pi * nodes)), self._step
            )
            # Only a sample beside the goal can give it a better parent, and the ellipse ends there.
            points[-_AT_THE_GOAL:] = problem.random.normal(aim, radius / 2, (_AT_THE_GOAL, 2))
            _improve(problem.site, problem.room, bush, self._samples(points), self._step, radius)
            _recount(bush, problem.rig.reverse_cost)
            growing, shortening = bush.counts[WORK], _WORK_OF_A_SHORTCUT * self._shortener.tries
            is_last = growing + shortening >= budget or problem.deadline.is_over()
            if is_last or growing > 2 * shortening:
                route = self._shortener.shorten(self._route(_ancestry(bush, goal)[::-1]))
                best = min(best, route, key=lambda each: each.cost)
            if is_last:
                break
        self._bushes = [bush]
        return best

    def _in_ellipse(self, length: float) -> tuple[Floats, float]:
        """Return points that a way of this length could pass, and the area that they are from."""
        ground, random, goal = self._ground, self._problem.random, self._problem.goals[0]
        aim = complex(goal[0], goal[1])
        axes = length / 2, math.sqrt(max(length**2 - abs(aim) ** 2, 0.0)) / 2
        if (box := float((ground.high - ground.low).prod())) < math.pi * math.prod(axes):
            return random.uniform(ground.low, ground.high, (_BATCH, 2)), box
        disc = np.sqrt(random.random(_BATCH)) * np.exp(1j * math.tau * random.random(_BATCH))
        points = aim / 2 + (axes[0] * disc.real + 1j * axes[1] * disc.imag) * np.exp(
            1j * np.angle(aim)
        )
        return np.column_stack([points.real, points.imag]), math.pi * math.prod(axes)


def _plant(way: float, roots: Floats) -> Bush:
    size = 8 * _BATCH
    bush = Bush(
        way,
        states=np.empty((size, 3)),
        branches=np.empty(size, BRANCH),
        counts=np.zeros(2, np.int64),
        stack=np.empty(size, np.int64),
        near=np.empty(size, np.int64),
    )
    for root in roots:
        _add(bush, root, -1, 0.0)
    return bush


def _add(bush: Bush, state: Floats, parent: int, gear: float) -> int:
    bush.states[bush.counts[NODES]] = state
    return _adopt(bush, parent, float(gear), 0.0 if parent < 0 else math.inf)


def _with_room(bush: Bush) -> Bush:
    """Return the tree, with room for another batch."""
    if bush.counts[NODES] + _BATCH + 2 < len(bush.states):
        return bush
    return bush._replace(
        states=np.concatenate([bush.states] * 2),
        branches=np.concatenate([bush.branches] * 2),
        stack=np.concatenate([bush.stack] * 2),
        near=np.concatenate([bush.near] * 2),
    )


def _ancestry(bush: Bush, node: int) -> list[tuple[Floats, float]]:
    """Return the states from a node to its root, each with the gear between it and its parent."""
    line = []
    while node >= 0:
        line.append((bush.states[node], bush.branches["gear"].item(node)))
        node = bush.branches["parent"].item(node)
    return line


def _recount(bush: Bush, reverse_cost: float) -> None:
    """Pass on to each node what its ancestors have gained. Each round doubles the generations."""
    branches, points = bush.branches[: bush.counts[NODES]], bush.states[: bush.counts[NODES], :2]
    above = np.maximum(branches["parent"], 0)
    costs = np.hypot(*(points - points[above]).T)
    costs[branches["gear"] < 0] *= reverse_cost
    while above.any():
        costs, above = costs + costs[above], above[above]
    branches["cost"] = costs
