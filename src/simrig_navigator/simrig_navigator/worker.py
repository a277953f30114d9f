"""The process that plans for a host's robots, so that the host neither loads nor waits for it."""

import dataclasses
import functools
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from simrig_core.errors import InputError
from simrig_footprint import Checker, Footprint, read_footprint
from simrig_footprint.kernels.compiling import announce_compiling
from simrig_gazebo.worker import serve
from simrig_navigator.course import course_of
from simrig_navigator.lookout import Sighting
from simrig_navigator.surroundings import Surroundings, own_footprint
from simrig_navigator.vehicle import Vehicle
from simrig_planner import Planner

_ATTEMPTS = ((0.1, 4.0), (0.03, 10.0))
"""A margin in metres, and the seconds to look for a path with it."""

_FULL_SIZE = 0.25
"""Metres of reach, below which a robot's margins shrink with it."""

# What a plan leaves to the feedback.
_HITCH_SHARE = 0.85
_RADIUS_FACTOR = 1.3


class _Robot:
    """Keeps what its last plan was made with."""

    def __init__(self, name: str, vehicle: Vehicle) -> None:
        self._name, self._vehicle = name, vehicle
        self._surroundings = Surroundings(Path(vehicle.solids))

    def plan(
        self, ticket: str, state: list[float], goal: list[float], links: list[Sighting]
    ) -> tuple[str, Any]:
        """Return why there is no plan; or no text, and the fields of a Course.

        It gives up once there is no file `ticket`.
        """
        vehicle = self._vehicle
        points = self._surroundings.points_of(each for each in links if each[0] == self._name)
        floor, top = points[:, 2].min(), points[:, 2].max()
        self._slab = round(float(floor), 3), round(float(top - floor), 3)
        if vehicle.footprint:
            self._footprint = _with_room_in_its_hitches(
                read_footprint(vehicle.footprint), state[3:]
            )
        else:
            self._footprint = own_footprint(self._name, points, np.array(state))
        others = (each for each in links if each[0] != self._name)
        obstacles = self._surroundings.obstacles(others, *self._slab)
        size = min(float(self._footprint.link_reaches().max()) / _FULL_SIZE, 1.0)
        for margin, seconds in _ATTEMPTS:
            planner = Planner(
                self._footprint,
                obstacles,
                turning_radius=_RADIUS_FACTOR * vehicle.turning_radius,
                reverse=vehicle.reverse_speed > 0,
                margin=size * margin,
            )
            plan = planner.plan(
                state[:3],
                goal,
                hitch_angles=state[3:],
                time_limit=seconds,
                ease_margin=True,
                is_cancelled=lambda: not os.path.exists(ticket),
            )
            if plan:
                self._least_gap = min(0.5 * size * margin, 0.8 * (plan.clearance or 0.0))
                return "", course_of(plan, self._footprint, vehicle, size * max(margin, 0.05))
        problem = plan.message.removeprefix("not found: ")
        return problem.rpartition(" ")[0] if plan.contact else problem, None  # Less its number.

    def in_the_way(
        self,
        _ticket: str,
        ahead: list[list[float]],
        horizon: float,
        resting: list[Sighting],
        moving: list[Sighting],
    ) -> str:
        """Return a model that is too near to the states ahead, or no text.

        For those that move, only the first `horizon` metres count.
        """
        states = np.array(ahead)
        distances = np.cumsum(np.hypot(*np.diff(states[:, :2], axis=0, prepend=states[:1, :2]).T))
        for links, rows in ((resting, states), (moving, states[distances <= horizon])):
            for model in dict.fromkeys(each[0] for each in links):
                own = (each for each in links if each[0] == model)
                if shapes := self._surroundings.obstacles(own, *self._slab):
                    gaps = Checker(self._footprint, shapes).clearances(rows[:, :3], rows[:, 3:])
                    if gaps.min() <= self._least_gap:
                        return model
        return ""


def _with_room_in_its_hitches(footprint: Footprint, angles: Sequence[float]) -> Footprint:
    bodies, present = [], iter(angles)
    for body in footprint.bodies:
        if hitch := body.hitch:
            limit = max(_HITCH_SHARE * hitch.max_angle, min(abs(next(present)) + 0.01, np.pi))
            body = dataclasses.replace(body, hitch=dataclasses.replace(hitch, max_angle=limit))
        bodies.append(body)
    return Footprint(bodies, footprint.padding)


@functools.cache
def _robot(name: str, vehicle: str) -> _Robot:
    return _Robot(name, Vehicle.from_text(vehicle))


def _answer(ticket: str, question: str, name: str, vehicle: list[Any], *arguments: Any) -> Any:
    try:
        return getattr(_robot(name, Vehicle(*vehicle).text()), question)(ticket, *arguments)
    except InputError as error:
        return (error.problem, None) if question == "plan" else "something with no outline"


if __name__ == "__main__":
    with announce_compiling("planner", functools.partial(print, file=sys.stderr)):
        serve(_answer)
