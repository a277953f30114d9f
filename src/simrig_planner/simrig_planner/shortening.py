"""Making a route shorter and smoother, by joining its places directly wherever that is free."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from simrig_footprint.kernels.compiling import undispatched
from simrig_planner.kernels import shots, turning
from simrig_planner.kernels.layout import Raster
from simrig_planner.problem import Problem
from simrig_planner.route import Route, drive

_connect, _link = undispatched(shots.connect), undispatched(turning.link)

_PATIENCE = 45
"""Random tries in a row with no gain worth having, for a route with few bends."""

_GRACE = 0.5
"""Seconds beyond the time limit, for a route that was found just within it."""

_ROOM_FOR_CURVES = 0.08
"""Of a robot's length. Straight shortcuts keep so much further off, to leave corners roundable."""

_TIGHT = 0.5

Join = Callable[[Route, int, int], Route]
"""Returns a better route that differs between two places, or else the same one."""


class Shortener:
    """For the routes of one problem.

    Attributes:
        tries: Counts the shortcuts that it has looked at.
    """

    def __init__(self, problem: Problem, raster: Raster) -> None:
        self._problem, self._raster, self._rig = problem, raster, problem.rig
        self.tries = 0
        wider = self._rig.margin + _ROOM_FOR_CURVES * self._rig.length
        self._wary_site = problem.site._replace(rig=self._rig._replace(margin=wider).record())

    def shorten(self, route: Route) -> Route:
        """Return a route that costs no more."""
        if self._rig.radius:
            route = self._at_random(route, partial(self._curved, radius=self._rig.radius))
            return self._ended_early(route)
        route = self._at_random(route, partial(self._straight, is_wary=True))
        route = self._at_stops(route, self._straight_across)
        route = self._at_stops(route, self._rounded)
        route = self._at_random(route, self._either)
        return self._without_last_turn(self._at_stops(route, self._rounded))

    def _at_random(self, route: Route, join: Join) -> Route:
        route, failures = join(route, 0, len(route.chords)), 0
        for middle, scale in self._draws():
            whole = route.distances[-1]
            patience = _PATIENCE + 2 * whole / self._rig.length + 3 * route.cusps**2
            if failures > patience or not whole:
                break
            if self._problem.deadline.is_over(_GRACE):
                break
            least = min(self._rig.length / 4, whole / (2 + route.cusps))
            half = least * (whole / least) ** scale / 2
            first = int(route.distances.searchsorted(middle * whole - half))
            last = int(route.distances.searchsorted(middle * whole + half, "right")) - 1
            better = join(route, first, last) if last > first else route
            is_gain = better is not route and better.cost < route.cost * 0.999
            route, failures = better, 0 if is_gain else failures + 1
        return route

    def _draws(self) -> Iterator[list[float]]:
        while True:
            yield from self._problem.random.random((64, 2)).tolist()

    def _at_stops(self, route: Route, join: Join) -> Route:
        """Try each turn that is on the spot or nearly so, from the last to the first."""
        is_turn = np.concatenate([[0], route.tightness > _TIGHT, [0]])
        for first, last in np.flatnonzero(np.diff(is_turn)).reshape(-1, 2)[::-1].tolist():
            if last <= len(route.chords) and (route.tightness[first:last] > _TIGHT).all():
                route = join(route, first, last)
        return route

    def _straight_across(self, route: Route, first: int, last: int) -> Route:
        """Make one turn of several in a row."""
        return self._straight(route, first, last, is_wary=False)

    def _rounded(self, route: Route, first: int, last: int) -> Route:
        """Put the widest curve that is free in the place of a tight turn."""
        angle = abs(math.remainder(route.states[last, 2] - route.states[first, 2], math.tau))
        reach = min(int(2 * self._rig.length / self._rig.spacing), first, len(route.chords) - last)
        while reach and angle and route.gears[0][first] == route.gears[1][last]:
            before, after = route.distances[[first - reach, last + reach]] - route.distances[first]
            radius = 0.95 * min(-before, after) / math.tan(angle / 2)
            # The first fits between straight lines. Beside another bend it takes a smaller one.
            for share in (1.0, 0.4) if radius > 0 else ():
                better = self._curved(route, first - reach, last + reach, share * radius)
                if better is not route:
                    return better
            reach = 2 * reach // 3
        return route

    def _either(self, route: Route, first: int, last: int) -> Route:
        if first == 0 or last == len(route.chords):
            route, before = self._straight(route, first, last, is_wary=False), route
            if route is not before:
                return route
        radius = self._rig.length * self._problem.random.uniform(0.2, 1.0)
        return self._curved(route, first, last, radius)

    def _straight(self, route: Route, first: int, last: int, *, is_wary: bool) -> Route:
        problem = self._problem
        site = self._wary_site if is_wary else problem.site
        count, _ = _link(site, problem.room, *self._ends(route, first, last, 0.0))
        return self._better(route, first, last, count)

    def _curved(self, route: Route, first: int, last: int, radius: float) -> Route:
        problem, play = self._problem, route.play_at(last)
        a, b, gears, limit = self._ends(route, first, last, 3 * route.bend_cost)
        count, _ = _connect(
            problem.site, self._raster, problem.room, a, b, gears, float(radius), play, limit
        )
        return self._better(route, first, last, count)

    def _ends(
        self, route: Route, first: int, last: int, handicap: float
    ) -> tuple[np.ndarray, np.ndarray, tuple[float, float], float]:
        """Return the states to join, the gears beside them, and the cost to stay under."""
        a, b = route.states[first], route.states[last]
        if last == len(route.chords) and not self._problem.has_goal_yaw:
            b = b.copy()
            b[2:] += math.atan2(b[1] - a[1], b[0] - a[0]) - b[2]
        gears = (route.gears[0].item(first), route.gears[1].item(last))
        return a, b, gears, route.cost_between(first, last) - handicap - 1e-6

    def _better(self, route: Route, first: int, last: int, count: int) -> Route:
        self.tries += 1
        if count:
            other = route.replaced(first, last, self._problem.room.pieces[:count])
            if other.cost < route.cost - 1e-9 and other.is_sound(first):
                return other
        return route

    def _without_last_turn(self, route: Route) -> Route:
        if self._problem.has_goal_yaw:
            return route
        return route.replaced(int(route.distances.searchsorted(route.distances[-1])), 1 << 62, [])

    def _ended_early(self, route: Route) -> Route:
        """End with one arc that comes near enough, where hitting the goal takes a detour.

        A goal that is typed with a few digits may be a hair inside the turning circle.
        """
        problem, (lengths, turns) = self._problem, route.chords.T
        bends = np.flatnonzero(np.abs(np.diff(turns / lengths)) + np.diff(lengths < 0) > 1e-9)
        for first in [0, *(bends[-4:] + 1).tolist()]:
            x, y, yaw = route.states[first, :3]
            aim = (complex(*problem.goals[0, :2]) - complex(x, y)) * np.exp(-1j * yaw)
            most = 1 / self._rig.radius
            curvature = min(max(2 * aim.imag / max(abs(aim) ** 2, 1e-12), -most), most)
            turn = math.atan2(curvature * aim.real, 1 - curvature * aim.imag)
            arc = np.array([[turn / curvature if abs(curvature) > 1e-9 else aim.real, turn]])
            end = route.states[[first]]
            if drive(problem.site, arc, end, True) and problem.arrives(end[0]):
                other = route.replaced(first, len(lengths), arc)
                if other.cost < route.cost - 10 * route.bend_cost and other.is_sound(first):
                    return other
        return route
