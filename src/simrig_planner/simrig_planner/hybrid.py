"""Hybrid A* from both ends, since a search is quickest out of a tight place and not into it."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from simrig_footprint.kernels.compiling import undispatched
from simrig_footprint.shapes import Floats
from simrig_planner.ground import Ground
from simrig_planner.hitches import steady_angles, steadying_gains
from simrig_planner.kernels import hybrid
from simrig_planner.kernels.layout import (
    CLAIM,
    CLAIMS,
    EXPANSIONS,
    FOUND_NODE,
    MOVE,
    NODE,
    NODES,
    Heaps,
    Lattice,
)
from simrig_planner.problem import GOAL_ANGLE, Problem
from simrig_planner.route import Route, as_chords
from simrig_planner.shortening import Shortener

_grow = undispatched(hybrid.grow)

_FIRST_NODES, _MOST_NODES = 1 << 13, 1 << 22
_CLAIMS_PER_NODE = 4
_TURN = math.radians(25)
"""The most that a move turns."""

_AFTERTHOUGHT, _LONG_AFTERTHOUGHT = 40, 5000
"""Expansions of each tree in which to look for a better route, beyond half as many as so far. The
long one is for a train's detour, such as a loop, which no shortcut can take out."""


class HybridSearch:
    """One search.

    Attributes:
        boxed_in: `start` or `goal`, once every move from there has been tried.
    """

    def __init__(self, problem: Problem, ground: Ground, to_goal: NDArray[np.float32]) -> None:
        self._problem, self._ground = problem, ground
        self._shortener = Shortener(problem, ground.raster)
        to_start, _ = ground.distances_to(problem.start[None], problem.goals[0])
        self._distances = (to_goal, to_start)
        self._trees = [_plant(problem, 1.0), _plant(problem, -1.0)]
        self.boxed_in = ""
        for side in (1, 0):
            self._grow(side, 0, math.inf)

    def routes(self) -> Iterator[Route]:
        """Yield a shortened route. Should it be refused, look for another."""
        while best := self._search():
            yield self._shortener.shorten(best)

    def branches(self) -> Iterator[Floats]:
        """Yield each tree's branches, as N x 2 x 2 points."""
        for tree in self._trees:
            nodes = np.arange(tree.roots, tree.counts[NODES])
            yield tree.states[np.column_stack([tree.nodes["parent"][nodes], nodes]), :2]

    def _search(self) -> Route | None:
        best, bound, rounds, last_round = None, math.inf, 0, math.inf
        while rounds < last_round and not self._problem.deadline.is_over():
            stride = min(8 + rounds // 8, 200)
            rounds += stride
            for side in (0, 1):
                goal = self._trees[side].counts[EXPANSIONS] + stride
                while self._grow(side, int(goal - self._trees[side].counts[EXPANSIONS]), bound):
                    route = self._joined(side)
                    if route.search_cost < bound and route.is_sound(0):
                        best, bound = route, 0.98 * route.search_cost
                        last_round = 1.5 * rounds + self._afterthought(route)
            if end := self._spent_end():
                self.boxed_in = "" if best else end
                break
        return best

    def _afterthought(self, route: Route) -> int:
        is_detour = route.search_cost > 1.2 * self._trees[0].nodes["guess"][0]
        return (
            _LONG_AFTERTHOUGHT if is_detour and self._problem.footprint.hitches else _AFTERTHOUGHT
        )

    def _spent_end(self) -> str:
        problem = self._problem
        from_start, from_goal = (tree.heaps.sizes.any() for tree in self._trees)
        # Otherwise the roots are but samples of the states that would do.
        is_whole = problem.has_goal_yaw and (problem.has_goal_hitches or len(problem.start) == 3)
        return "start" if not from_start else "goal" if is_whole and not from_goal else ""

    def _grow(self, side: int, expansions: int, bound: float) -> bool:
        problem, tree = self._problem, self._trees[side]
        births = 2 * (expansions + 1) * len(tree.moves)
        used = max(tree.counts[NODES], tree.counts[CLAIMS] // _CLAIMS_PER_NODE)
        if used + births >= len(tree.nodes):
            if len(tree.nodes) >= _MOST_NODES:
                problem.deadline.give_up()
                return False
            tree = self._trees[side] = _enlarged(tree)
        raster, distances, other = self._ground.raster, self._distances[side], self._trees[1 - side]
        return _grow(problem.site, raster, distances, problem.room, tree, other, expansions, bound)

    def _joined(self, side: int) -> Route:
        node, partner, count = self._trees[side].counts[FOUND_NODE:].tolist()
        early, late = (partner, node) if side else (node, partner)
        pieces = (
            _ancestry(self._trees[0], early)[::-1],
            self._problem.room.pieces[:count],
            _ancestry(self._trees[1], late),
        )
        return Route(self._problem, as_chords(self._problem.rig, np.concatenate(pieces)))


def _ancestry(tree: Lattice, node: int) -> Floats:
    """Return the pieces between a node and its root, the node's own first."""
    line, parents = [], tree.nodes["parent"]
    while node >= tree.roots:
        line.append(node)
        node = parents.item(node)
    return np.column_stack([tree.nodes["length"][line], tree.nodes["turn"][line]])


def _plant(problem: Problem, way: float) -> Lattice:
    """Return a tree whose roots are filled in, but not yet counted."""
    rig, hitches = problem.rig, problem.footprint.hitches
    roots = problem.start[None] if way > 0 else problem.goals
    step = max(_TURN * rig.wide_radius, rig.length / 8)
    if hitches:
        step = min(step, 0.6 * rig.shortest_drawbar)
    gains = steadying_gains(hitches, step) if hitches else np.empty(0)
    nodes = np.zeros(_FIRST_NODES, NODE)
    nodes["play"][: len(roots)] = GOAL_ANGLE / 4 if problem.has_goal_hitches else math.inf
    nodes["cost"][: len(roots)] = rig.longest_drawbar * np.abs(np.diff(roots[:, 2:])).sum(axis=1)
    states = np.empty((_FIRST_NODES, roots.shape[1]))
    states[: len(roots)] = roots
    shape = (hybrid.LEVELS, _FIRST_NODES)
    return Lattice(
        way=way,
        states=states,
        nodes=nodes,
        heaps=Heaps(np.empty(shape), np.empty(shape, np.int64), np.zeros(shape[0], np.int64)),
        heads=np.zeros(1 << 18, np.int32),
        claims=np.empty(_CLAIMS_PER_NODE * _FIRST_NODES, CLAIM),
        counts=np.zeros(FOUND_NODE + 3, np.int64),
        moves=np.array(list(_moves(problem, way, step, gains)), MOVE),
        gains=gains,
        cell=0.7 * step,
        roots=len(roots),
        has_one_heading=way > 0 or problem.has_goal_yaw,
    )


def _moves(
    problem: Problem, way: float, step: float, gains: Floats
) -> Iterator[tuple[float, float, float]]:
    """Yield the fields of each MOVE."""
    rig, hitches = problem.rig, problem.footprint.hitches
    sizes = [1 / rig.wide_radius, *([0.5 / rig.wide_radius] if hitches else [])]
    for gear in (1, -1) if rig.reverse_cost < math.inf else (1,):
        # Trailers that are pushed must be steadied, and so must those towed back in time.
        is_steadied = bool(hitches) and gear * way < 0
        tighter = [1 / rig.radius] if rig.radius < 0.9 * rig.wide_radius and not is_steadied else []
        for curvature in (0.0, *(side * size for size in sizes + tighter for side in (1, -1))):
            length = gear * min(step, _TURN / max(abs(curvature), 1e-9))
            if is_steadied:
                curvature += float(gains @ steady_angles(hitches, curvature))
            yield length, curvature, float(is_steadied)


def _enlarged(tree: Lattice) -> Lattice:
    def wider(array: np.ndarray, axis: int = 0) -> np.ndarray:
        shape = list(array.shape)
        shape[axis] *= 8
        result = np.empty(shape, array.dtype)
        result[tuple(map(slice, array.shape))] = array
        return result

    heaps = Heaps(wider(tree.heaps.keys, 1), wider(tree.heaps.items, 1), tree.heaps.sizes)
    return tree._replace(
        states=wider(tree.states), nodes=wider(tree.nodes), claims=wider(tree.claims), heaps=heaps
    )
