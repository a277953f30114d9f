"""From one pose to the best one near it, by pink's quadratic programs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pink
import pinocchio as pin
import qpsolvers

from simrig_core.transforms import Transform
from simrig_puppet.reach.clearance import TOUCHING, Clearance
from simrig_puppet.reach.goals import ALIGNED, NEAR, Goal
from simrig_puppet.reach.solids import Gap
from simrig_puppet.reach.tree import Floats, Freedom, Tree, to_se3

_MARGIN = 1e-3
"""Metres that a step leaves between two shapes."""

_WATCHED = 0.03
"""Metres within which a pair of shapes limits a step."""

_LONGEST_STEP = 0.5
"""Radians or metres, of any joint."""

_STRETCHED = 0.01
"""Metres a radian. A link that cannot move this fast in some direction is at a singularity."""

_MOST_STEPS = 60

_EXACT = 1e-7
"""Metres."""

_OVERLAP_COST = 20.0
"""How many metres from the goal are as bad as one inside a shape."""


class _GoalTask(pink.Task):
    """pink's FrameTask measures along a screw, so its nearest pose is not the nearest in metres."""

    def __init__(self, goal: Goal) -> None:
        super().__init__(cost=np.ones(6))
        self._goal = goal
        self._target = to_se3(Transform(goal.position, goal.rotation or (0.0, 0.0, 0.0, 1.0)))

    def weigh(self, lever: float) -> None:
        self.cost[3:] = lever if self._goal.rotation else 0.0

    def compute_error(self, configuration: pink.Configuration) -> Floats:
        pose = self._pose(configuration)
        turn = pin.log3(pose.rotation) if self._goal.rotation else np.zeros(3)
        return np.concatenate([pose.translation, turn])

    def compute_jacobian(self, configuration: pink.Configuration) -> Floats:
        rotation = self._pose(configuration).rotation
        local = configuration.get_frame_jacobian(self._goal.link).reshape(6, -1)
        return np.vstack([rotation @ local[:3], pin.Jlog3(rotation) @ local[3:]])

    def _pose(self, configuration: pink.Configuration) -> pin.SE3:
        return self._target.actInv(configuration.get_transform_frame_to_world(self._goal.link))

    def __repr__(self) -> str:
        return repr(self._goal)


class Trial(NamedTuple):
    """One pose, and how good it is."""

    x: Floats
    errors: Floats
    """A row for each goal: the offset, and the rotation vector."""
    gaps: dict[int, Gap]
    """Those that are watched, by the row of their pair."""

    @property
    def misses(self) -> Floats:
        """A row for each goal: the distance and the angle."""
        misses: Floats = np.linalg.norm(self.errors.reshape(-1, 2, 3), axis=2)
        return misses

    @property
    def depth(self) -> float:
        """Metres by which shapes are too near, in all."""
        return sum(max(0.0, TOUCHING - gap.width) for gap in self.gaps.values())

    @property
    def is_clear(self) -> bool:
        """Whether no shapes overlap."""
        return all(gap.width > 0 for gap in self.gaps.values())

    @property
    def is_met(self) -> bool:
        """Whether it is an answer."""
        return self.is_clear and bool((self.misses <= (NEAR, ALIGNED)).all())

    def cost(self, lever: float) -> float:
        """Return its faults in metres, of which `lever` are as bad as a radian."""
        return float(np.linalg.norm(self.misses * (1.0, lever))) + _OVERLAP_COST * self.depth


class Descent:
    """Moves some joints towards goals in the root link. The others stay as in `present`."""

    def __init__(
        self,
        tree: Tree,
        clearance: Clearance,
        freedom: Freedom,
        goals: Sequence[Goal],
        present: Floats,
    ) -> None:
        self.freedom, self.start = freedom, freedom.commands(present)
        self._clearance, self._pairs, self._present = clearance, clearance.pairs(freedom), present
        self._tasks = list(map(_GoalTask, goals))
        self._raised = {
            index + 1
            for goal in goals
            if goal.position[2] >= clearance.floor
            for index in tree.chain(tree.place(goal.link)[0])[:-1]
            if freedom.moves[index]
        }
        """The bodies on the way to goals that are above the floor, which should be so too."""
        data = tree.model.createData()
        self._configuration = pink.Configuration(tree.model, data, present, copy_data=False)

    def measure(self, x: Floats, *, with_gaps: bool = True) -> Trial:
        """Put the joints at `x`."""
        configuration = self._configuration
        configuration.update(self.freedom.configuration(x, self._present))
        errors = np.array([task.compute_error(configuration) for task in self._tasks])
        gaps = self._clearance.gaps(configuration.data, self._pairs, _WATCHED) if with_gaps else ()
        return Trial(x, errors, dict(gaps))

    def overlap(self, trial: Trial) -> tuple[str, ...]:
        """Return the two links that are deepest inside each other, if any are."""
        if trial.is_clear:
            return ()
        row = min(trial.gaps, key=lambda row: trial.gaps[row].width)
        return tuple(self._clearance.links[shape] for shape in self._pairs[row])

    def dips(self, x: Floats) -> bool:
        """Whether a limb goes under the base on its way to a goal, and so into what that is on."""
        self.measure(x, with_gaps=False)
        return self._clearance.dips(self._configuration.data, self._raised)

    def unlocked(self, x: Floats) -> Floats:
        """Return `x`, bent a little towards the middle of the limits if a limb is stretched out.

        From there it could bend either way, and on the side with less room it would get stuck.
        """
        freedom, was_clear = self.freedom, self.measure(x).is_clear
        rates = [t.compute_jacobian(self._configuration)[:3] @ freedom.spread for t in self._tasks]
        if min(np.linalg.svd(each, compute_uv=False)[-1] for each in rates) > _STRETCHED:
            return x
        is_limited = freedom.upper - freedom.lower < math.tau
        bent: Floats = x + is_limited * np.clip((freedom.lower + freedom.upper) / 2 - x, -0.1, 0.1)
        return x if was_clear and not self.measure(bent).is_clear else bent

    def leap(self, x: Floats, lever: float, least_gain: float) -> Trial:
        """Descend through the robot's own shapes, which is far quicker, and then out of them."""
        trial = self.measure(self.run(x, lever, least_gain, with_gaps=False).x)
        return self.run(trial.x, lever, least_gain) if trial.depth else trial

    def run(self, x: Floats, lever: float, least_gain: float, *, with_gaps: bool = True) -> Trial:
        """Descend, as Levenberg-Marquardt does, until steps gain less than a share of the cost.

        A pose that is clear never gives way to one that is not.
        """
        for task in self._tasks:
            task.weigh(lever)
        best, boldness, slow_steps = self.measure(x, with_gaps=with_gaps), 1.0, 0
        cost, program = best.cost(lever), self._program(best)
        for _ in range(_MOST_STEPS):
            if cost < _EXACT or slow_steps == 3 or boldness < 1e-5:
                break
            step = self._step(program, best.x, damping=1e-9 + min(cost, 1.0) ** 2 / boldness)
            x = np.clip(best.x + step, self.freedom.lower, self.freedom.upper)
            trial = self.measure(x, with_gaps=with_gaps)
            if (new_cost := trial.cost(lever)) < cost and (trial.is_clear or not best.is_clear):
                slow_steps = slow_steps + 1 if cost - new_cost < least_gain * cost else 0
                best, cost, program = trial, new_cost, self._program(trial)
                boldness *= 2
            else:
                boldness /= 8
        return best._replace(x=self.freedom.unwound(best.x, self.start))

    def _program(self, trial: Trial) -> qpsolvers.Problem:
        """Return the program for a step of `x` from the trial that was measured last."""
        spread = self.freedom.spread
        whole = pink.build_ik(self._configuration, self._tasks, dt=1.0, limits=())
        program = qpsolvers.Problem(spread.T @ whole.P @ spread, whole.q @ spread)
        if trial.gaps:
            # pink's SelfCollisionBarrier measures every pair each time, and is blind in an overlap.
            gaps, pairs = list(trial.gaps.values()), self._pairs[list(trial.gaps)]
            program.G = -self._clearance.widening(self._configuration.data, pairs, gaps) @ spread
            room = np.array([gap.width for gap in gaps]) - _MARGIN
            program.h = np.where(room < TOUCHING - _MARGIN, room, np.maximum(room, 0.0))
        return program

    def _step(self, program: qpsolvers.Problem, x: Floats, damping: float) -> Floats:
        hessian = program.P + damping * np.eye(len(x))
        scale = 1 / hessian.diagonal().max()  # The solver's tolerances are absolute.
        lower = np.maximum(self.freedom.lower - x, -_LONGEST_STEP)
        upper = np.minimum(self.freedom.upper - x, _LONGEST_STEP)
        # If no one step leads out of an overlap, a part of the way will do, or going no deeper.
        for share in (1.0, 0.2, 0.0):
            room = None if program.h is None else np.maximum(program.h, share * program.h)
            step: Floats | None = qpsolvers.solve_qp(
                scale * hessian,
                scale * program.q,
                program.G,
                room,
                lb=lower,
                ub=upper,
                solver="daqp",
            )
            if step is not None:
                return step
        return np.zeros(len(x))
