"""Joint positions that put links at goals. The same question always gets the same answer."""

from collections.abc import Mapping, Sequence

import numpy as np

from simrig_core.errors import InputError
from simrig_puppet.reach.clearance import Clearance
from simrig_puppet.reach.descent import Descent, Trial
from simrig_puppet.reach.goals import NEAR, Goal, Reach
from simrig_puppet.reach.skeleton import Skeleton
from simrig_puppet.reach.tree import Floats, Freedom, Tree

_SEARCH_LEVER = 0.3
"""Metres that count as much as a radian, while both position and rotation may yet be met."""

_LAST_LEVER = 0.01
"""The same when they cannot: the position comes first."""

_ROUGH, _FINE = 1e-2, 1e-5
"""The least gain of a step: in a search, and on the way to the nearest miss."""

_SAMPLES, _USUAL_STARTS, _MOST_STARTS, _ENOUGH_ANSWERS = 200, 24, 72, 3

_NARROW_MISS = 0.1
"""Metres. Only after a miss of less than this are more than the usual starts tried."""

_SHORT_MOVE = 0.5
"""Radians or metres, over all joints. No shorter move is looked for."""


class Solver:
    """For one robot. Making it reads the robot's meshes."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._tree = Tree(skeleton)
        self._clearance = Clearance(self._tree, skeleton.shapes)

    def movable_link(self, name: str) -> str:
        """Return a link's own name. Raises InputError unless a command can move it."""
        tree = self._tree
        body, _ = tree.place(link := tree.link(name))
        if not any(tree.rule(tree.joints[index]) for index in tree.chain(body)):
            raise InputError(f"no joint that takes commands moves the link {name!r}")
        return link

    def solve(
        self, goals: Sequence[Goal], positions: Mapping[str, float], *, is_following: bool = False
    ) -> list[Reach]:
        """Return how near each link comes in one pose, which is near `positions`.

        Goals are in the root link. While `is_following` a moving goal, the robot never jumps to
        another kind of pose, such as one with its elbow on the other side.
        """
        goals = [goal._replace(link=self.movable_link(goal.link)) for goal in goals]
        for descent in self._descents(goals, self._tree.configuration(positions)):
            if is_following:
                best = descent.run(descent.unlocked(descent.start), _LAST_LEVER, _FINE)
            else:
                best = descent.leap(descent.start, _SEARCH_LEVER, _ROUGH)
            if best.is_met:
                break
        if not is_following:
            best = _search(descent, best)
        targets = dict(zip(descent.freedom.names, best.x.tolist(), strict=True))
        return [
            Reach(goal.link, distance, angle, targets, descent.overlap(best))
            for goal, (distance, angle) in zip(goals, best.misses.tolist(), strict=True)
        ]

    def _descents(self, goals: Sequence[Goal], present: Floats) -> list[Descent]:
        """Return one for the links' own limbs, if that is less, and one for their whole chains."""
        tree, limbs, chains = self._tree, set[int](), set[int]()
        for goal in goals:
            body, _ = tree.place(goal.link)
            limbs.update(tree.limb(body))
            chains.update(tree.chain(body))
        limb, chain = Freedom(tree, limbs), Freedom(tree, chains)
        freedoms = [limb, chain] if 0 < len(limb.names) < len(chain.names) else [chain]
        return [Descent(tree, self._clearance, each, goals, present) for each in freedoms]


def _search(descent: Descent, first: Trial) -> Trial:
    """Return the best answer that is found, or else the nearest miss."""
    trials = [first]
    if not first.is_met or (_move(descent, first.x) >= _SHORT_MOVE and descent.dips(first.x)):
        trials += _restarts(descent)
    if answers := [trial for trial in trials if trial.is_met]:
        return _shortened(descent, min(answers, key=lambda trial: _rank(descent, trial)))
    nearest = min(trials, key=lambda trial: (not trial.is_clear, trial.cost(_SEARCH_LEVER)))
    own, other = (descent.run(x, _LAST_LEVER, _FINE) for x in (descent.start, nearest.x))
    if own.is_clear != other.is_clear:
        return own if own.is_clear else other
    is_worth_it = other.is_met or other.cost(_LAST_LEVER) < own.cost(_LAST_LEVER) - NEAR
    return other if is_worth_it else own


def _restarts(descent: Descent) -> list[Trial]:
    """Descend from other poses: first from those that are near both the goal and the present."""

    def promise(x: Floats) -> float:
        return descent.measure(x, with_gaps=False).cost(_SEARCH_LEVER) + 0.05 * _move(descent, x)

    trials: list[Trial] = []
    answers = 0
    for x in sorted(descent.freedom.samples(_SAMPLES, descent.start), key=promise)[:_MOST_STARTS]:
        trials.append(trial := descent.leap(x, _SEARCH_LEVER, _ROUGH))
        answers += trial.is_met and not descent.dips(trial.x)
        least = min(each.cost(_SEARCH_LEVER) for each in trials)
        is_worth_more = least < _NARROW_MISS and not any(each.is_met for each in trials)
        if answers == _ENOUGH_ANSWERS or (len(trials) >= _USUAL_STARTS and not is_worth_more):
            break
    return trials


def _shortened(descent: Descent, answer: Trial) -> Trial:
    """Slide an answer towards the present pose, as far as spare joints allow."""
    for share in (0.5, 0.5, 0.25):
        if _move(descent, answer.x) < _SHORT_MOVE:
            break
        trial = descent.leap(answer.x + share * (descent.start - answer.x), _SEARCH_LEVER, _ROUGH)
        is_as_exact = trial.cost(_SEARCH_LEVER) < answer.cost(_SEARCH_LEVER) + 1e-6
        if trial.is_met and is_as_exact and _rank(descent, trial) < _rank(descent, answer):
            answer = trial
    return answer


def _rank(descent: Descent, answer: Trial) -> tuple[bool, float]:
    """Less is better: an elbow that stays above the table, and then a short move."""
    return descent.dips(answer.x), _move(descent, answer.x)


def _move(descent: Descent, x: Floats) -> float:
    return float(np.linalg.norm(x - descent.start))
