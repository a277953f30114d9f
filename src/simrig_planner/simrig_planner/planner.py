"""The planner: one robot among fixed obstacles, asked for paths."""

import dataclasses
import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simrig_core.errors import InputError
from simrig_core.values import parse_choice
from simrig_footprint import Checker, Footprint, OccupancyMap
from simrig_footprint.checker import DEFAULT_TOLERANCE, packed
from simrig_footprint.kernels.compiling import compile_timer
from simrig_footprint.motion import new_track
from simrig_footprint.paths import as_pose
from simrig_footprint.shapes import Floats, Shape, finite_places, require_positive
from simrig_planner.ends import as_states, checked_angles, free_goals
from simrig_planner.ground import Ground, inner_disc
from simrig_planner.hybrid import HybridSearch
from simrig_planner.kernels.layout import MAX_TRAILERS, Site
from simrig_planner.kernels.rolling import SAMPLES
from simrig_planner.plan import Outcome, Plan
from simrig_planner.problem import Deadline, Problem
from simrig_planner.rig import rig_of
from simrig_planner.route import Route
from simrig_planner.rrt import RandomSearch

PLANNERS = ("auto", "rrt", "rrt-star", "hybrid")
DEFAULT_TIME_LIMIT = 10.0

_NOT_FOR_A_POINT = "no way exists, even for a point"
_MOST_POSES = 1_000_000
_EASED = 0.6
"""Of the gap at an end, which an eased margin keeps there."""


class _NotFoundError(Exception):
    def __init__(self, outcome: Outcome, reason: str, **fields: Any) -> None:
        self.plan = Plan(outcome, f"not found: {reason}", **fields)


class Planner:
    """Plans for one footprint. Threads can share it. Bad input raises InputError.

    Attributes:
        checker: The one that has the last word on each path.
    """

    def __init__(
        self,
        footprint: Footprint,
        obstacles: Mapping[str, Shape] | Iterable[Shape] = (),
        grid: OccupancyMap | None = None,
        *,
        turning_radius: float | None = None,
        reverse: bool = True,
        margin: float = 0.0,
        unknown: str = "blocked",
        tolerance: float = DEFAULT_TOLERANCE,
    ) -> None:
        """Index the obstacles.

        Args:
            footprint: The robot's bodies, with up to three trailers.
            obstacles: As for a Checker.
            grid: As for a Checker.
            turning_radius: Metres, at the robot's origin. With none a robot turns on the spot,
                or as tightly as its first trailer can follow.
            reverse: Whether it may drive backwards.
            margin: Metres that every body keeps from every obstacle, beyond the padding.
            unknown: As for a Checker.
            tolerance: As for a Checker.
        """
        if (count := len(footprint.hitches)) > MAX_TRAILERS:
            raise InputError(f"the planner takes up to {MAX_TRAILERS} trailers, not {count}")
        require_positive(turning_radius or 0.0, "the turning radius", or_zero=True)
        require_positive(margin, "the margin", or_zero=True)
        obstacles = obstacles if isinstance(obstacles, Mapping) else list(obstacles)
        self._footprint, self._disc = footprint, inner_disc(footprint)
        self._surroundings = obstacles, grid, unknown, tolerance
        self.checker = self._checker_for(footprint)
        self._rig = rig_of(
            footprint, turning_radius, reverse=reverse, margin=margin, tolerance=tolerance
        )

    @property
    def turning_radius(self) -> float:
        """The one in use, in metres; 0 for a robot that turns on the spot."""
        return self._rig.radius

    def plan(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        hitch_angles: ArrayLike | None = None,
        goal_hitch_angles: ArrayLike | None = None,
        planner: str = "auto",
        time_limit: float = DEFAULT_TIME_LIMIT,
        seed: int = 0,
        ease_margin: bool = False,
        is_cancelled: Callable[[], bool] = bool,
    ) -> Plan:
        """Return a path, or why there is none.

        Args:
            start: x, y and yaw.
            goal: x, y and yaw; or x and y alone, to arrive facing any way.
            hitch_angles: At the start; by default the trailers stand in line.
            goal_hitch_angles: At the goal; by default any will do.
            planner: `auto`, `rrt`, `rrt-star` or `hybrid`.
            time_limit: Seconds of searching.
            seed: A whole number, 0 or more.
            ease_margin: Lets a start or goal lie within the margin, which is then less near it.
            is_cancelled: Is asked many times a second. True ends the search as the limit does.
        """
        planner = self._choose(planner)
        require_positive(time_limit, "the time limit")
        if not isinstance(seed, numbers.Integral) or seed < 0:
            raise InputError(f"the seed must be a whole number, 0 or more, not {seed!r:.60}")
        footprint, place = self._footprint, finite_places(goal, "the goal")
        place = place if place.shape == (2,) else as_pose(place, "the goal")
        first = np.append(
            as_pose(start, "the start"), checked_angles(footprint, hitch_angles, "start")
        )
        if (apart := math.dist(first[:2], place[:2])) > _MOST_POSES * self._rig.spacing:
            raise InputError(f"the goal is {apart:.4g} m away, too far for a robot of this size")
        last = None
        if goal_hitch_angles is not None:
            last = checked_angles(footprint, goal_hitch_angles, "goal")
        with compile_timer() as compiling:
            deadline = Deadline(time_limit, compiling, is_cancelled)
            try:
                problem = self._pose_problem(first, place, last, int(seed), deadline, ease_margin)
                plan = self._solve(problem, planner)
            except _NotFoundError as error:
                plan = error.plan
            is_repeatable = not deadline.has_ended_work
            return dataclasses.replace(
                plan, planner=planner, seconds=deadline.elapsed, is_repeatable=is_repeatable
            )

    def _checker_for(self, footprint: Footprint) -> Checker:
        obstacles, grid, unknown, tolerance = self._surroundings
        return Checker(footprint, obstacles, grid, unknown=unknown, tolerance=tolerance)

    def _choose(self, planner: str) -> str:
        planner = parse_choice(planner, PLANNERS, "planner")
        if planner == "auto":
            return "hybrid" if self._rig.radius else "rrt"
        if planner == "hybrid" and not self._rig.radius:
            raise InputError("hybrid needs a turning radius; without one, use rrt or rrt-star")
        if planner != "hybrid" and self._rig.radius:
            has = "trailers" if self._footprint.hitches else "a turning radius"
            raise InputError(
                f"{planner} is for a robot that turns on the spot; with {has}, use hybrid"
            )
        return planner

    def _pose_problem(
        self,
        start: Floats,
        goal: Floats,
        goal_angles: Floats | None,
        seed: int,
        deadline: Deadline,
        ease_margin: bool,
    ) -> Problem:
        rig, footprint = self._rig, self._footprint
        least = 0.0 if ease_margin else rig.margin
        (start_gap,) = self.checker.clearances([start[:3]], start[3:])
        if start_gap <= least:
            raise self._collision("start_collides", start[:3], start[3:])
        goals, gaps = free_goals(
            self.checker, footprint, goal.tolist(), goal_angles, rig.wide_radius, least
        )
        if not len(goals):
            raise self._collision("goal_collides", np.append(goal, 0.0)[:3], goal_angles)
        goal_gap = gaps[0] if len(goal) == 3 else gaps.max()
        eased = (min(rig.margin, _EASED * gap) for gap in (start_gap, goal_gap))
        start_margin, goal_margin = eased if ease_margin else (least, least)
        is_roomy = gaps > goal_margin
        goals = as_states(goals[is_roomy], start[:2])
        rig = rig._replace(
            start_margin=start_margin,
            goal_margin=goal_margin,
            goal_x=goals[0, 0],
            goal_y=goals[0, 1],
            origin_x=start[0],
            origin_y=start[1],
        )
        scene, train = packed(self.checker)
        return Problem(
            footprint=footprint,
            rig=rig,
            site=Site(scene, train, rig.record(), new_track(SAMPLES, len(train))),
            start=as_states(start[None], start[:2])[0],
            goals=goals,
            has_goal_yaw=len(goal) == 3,
            has_goal_hitches=goal_angles is not None,
            random=np.random.default_rng(seed),
            deadline=deadline,
        )

    def _collision(self, outcome: Outcome, pose: Floats, angles: Floats | None) -> _NotFoundError:
        contact, event = self.checker.check_pose(pose, hitch_angles=angles).contact, "touches"
        if contact is None:
            footprint, margin = self._footprint, self._rig.margin
            grown = self._checker_for(Footprint(footprint.bodies, footprint.padding + margin))
            contact = grown.check_pose(pose, hitch_angles=angles).contact
            event = f"is within the margin of {margin:g} m of"
        assert contact
        reason = f"at the {outcome.partition('_')[0]}, {contact.body} {event} {contact.obstacle}"
        return _NotFoundError(outcome, reason, contact=contact)

    def _solve(self, problem: Problem, planner: str) -> Plan:
        standing = Route(problem, np.empty((0, 2)))
        if problem.arrives(problem.start) and (plan := self._proved(problem, standing, planner)):
            return plan
        ground = Ground(problem, self._disc)
        to_goal, is_joined = ground.distances_to(problem.goals, problem.start)
        if not is_joined and ground.parts_even_a_point():
            raise _NotFoundError("no_way", _NOT_FOR_A_POINT)
        if not is_joined and ground.raster.is_proof:
            reason = f"every gap on the way is narrower than the robot's {ground.width:.3g} m"
            raise _NotFoundError("no_way", f"no way exists: {reason}")
        search = (
            HybridSearch(problem, ground, to_goal)
            if planner == "hybrid"
            else RandomSearch(problem, ground, to_goal, improves=planner == "rrt-star")
        )
        plans = (self._proved(problem, route, planner) for route in search.routes())
        plan = next(filter(None, plans), None)
        origin = (problem.rig.origin_x, problem.rig.origin_y)
        searched = tuple(branches + origin for branches in search.branches())
        if plan:
            return dataclasses.replace(plan, searched=searched)
        if not ground.raster.is_proof and is_joined and ground.parts_even_a_point():
            raise _NotFoundError("no_way", _NOT_FOR_A_POINT, searched=searched)
        if end := search.boxed_in:
            way = "from the start" if end == "start" else "to the goal"
            reason = f"the robot has no room to turn: every move {way} was tried"
            raise _NotFoundError("boxed_in", reason, searched=searched)
        reason = f"time ran out after {problem.deadline.elapsed:.3g} s"
        raise _NotFoundError("time_ran_out", reason, searched=searched)

    def _proved(self, problem: Problem, route: Route, planner: str) -> Plan | None:
        """Return the plan, if the checker calls its very poses free and has them arrive."""
        rig, states = problem.rig, route.states
        poses, angles = states[:, :3] + (rig.origin_x, rig.origin_y, 0), np.diff(states[:, 2:])
        poses[:, 2] -= math.tau * np.round(poses[:, 2] / math.tau)
        poses = np.where(np.abs(poses) < 1e3, poses.round(12), poses) + 0.0
        verdict = self.checker.check_path(poses, heading="given", hitch_angles=angles[0])
        if verdict.collision or verdict.clearance is None:
            return None
        end = np.append(states[-1, :2], np.cumsum([states[-1, 2], *verdict.hitch_angles]))
        is_roomy = verdict.clearance + rig.skin >= min(rig.start_margin, rig.goal_margin)
        if not (is_roomy and problem.arrives(end, 0.9)):
            return None
        length, changes = float(route.distances[-1]), route.cusps
        message = f"found: {length:.2f} m, with {changes} change{'s' * (changes != 1)} of direction"
        if verdict.clearance < math.inf:
            message += f" and a least clearance of {verdict.clearance:.3f} m"
        return Plan(
            outcome="found",
            message=f"{message} ({planner})",
            poses=poses,
            hitch_angles=angles,
            length=length,
            direction_changes=changes,
            clearance=verdict.clearance,
        )
