"""The way to one goal: stop, plan, drive, and plan again when need be. It runs inside Gazebo.

A journey is a generator. Each time that it yields, one tick of simulated time passes.
"""

import math
from collections.abc import Generator, Sequence
from typing import Any, Protocol, TypeVar

from simrig_core.goals import Progress
from simrig_navigator.follower import Course, Follower
from simrig_navigator.lookout import Sighting
from simrig_navigator.vehicle import Goal, Vehicle

T = TypeVar("T")
Ticks = Generator[None, None, T]

TICK = 0.02
"""Simulated seconds."""

GOAL_DISTANCE, GOAL_ANGLE = 0.1, math.radians(5)
"""How near it must stop."""

_LOOK_TICKS = 10
_STOPPING_TICKS, _STUCK_TICKS, _BLOCKED_TICKS = 150, 250, 250
_AT_REST = 0.005 * TICK
"""Metres or radians in a tick."""
_MOST_MISHAPS = 5
_MOST_PLANS = 50
_HORIZON = 4.0
"""Seconds of driving. What is on the move may well be gone from the course beyond that."""


class Robot(Protocol):
    """What a journey needs of its system."""

    vehicle: Vehicle
    answer: Any
    """The worker's, to the last `ask`; None until it has come."""

    def state(self) -> list[float]:
        """Return x and y of the axle, the yaw and the hitch angles."""

    def steer(self, speed: float, turn_rate: float) -> None:
        """Command the drive."""

    def ask(self, question: str, *arguments: Any) -> None:
        """Call one of the worker's functions."""

    def everything(self) -> list[Sighting]:
        """As `Lookout.everything`."""

    def changes(self) -> tuple[list[Sighting], list[Sighting]]:
        """As `Lookout.changes`, without the robot's own links."""

    def tell(self, progress: Progress, course: Course | None = None) -> None:
        """Report."""


def journey(robot: Robot, goal: Goal) -> Ticks[Progress]:
    """Take the robot to the goal, and return how that ended."""
    aim, mishaps, patience = _for_the_axle(goal, robot.vehicle.axle), 0, 0
    for _ in range(_MOST_PLANS):
        yield from _stop(robot)
        robot.ask("plan", robot.state(), aim, robot.everything())
        while robot.answer is None:
            yield
        problem, fields = robot.answer
        if problem:
            # What has come into its way may leave again.
            patience = yield from _wait_for_a_change(robot, patience, problem)
            if not patience:
                return Progress("failed", problem)
            continue
        obstacle, mishap = yield from _drive(robot, Course(*fields))
        if mishap == "stuck":
            x, y, *_ = robot.state()
            return Progress("failed", f"it is stuck at x {x:z.2f}, y {y:z.2f}")
        if not (obstacle or mishap):
            yield from _stop(robot)
            distance, angle = _miss(robot.state(), aim)
            miss = f"{100 * distance:.1f} cm"
            miss += f" and {math.degrees(angle):.1f} degrees" * (len(goal) == 3) + " from the goal"
            if distance <= GOAL_DISTANCE and angle <= GOAL_ANGLE:
                return Progress("arrived", f"arrived, {miss}")
            mishap = f"it stopped {miss}"
        mishaps, patience = mishaps + bool(mishap), _BLOCKED_TICKS * bool(obstacle)
        if mishaps == _MOST_MISHAPS:
            return Progress("failed", f"it cannot keep to its plans: {mishap}")
        robot.tell(Progress("planning", f"{mishap or f'{obstacle} is in the way'}; planning again"))
    return Progress("failed", f"its way was blocked {_MOST_PLANS} times")


def _for_the_axle(goal: Goal, axle: Sequence[float]) -> list[float]:
    if len(goal) == 2:
        return list(goal)
    x, y, yaw = goal
    offset = complex(*axle) * complex(math.cos(yaw), math.sin(yaw))
    return [x + offset.real, y + offset.imag, yaw]


def _miss(state: Sequence[float], aim: Sequence[float]) -> tuple[float, float]:
    angle = abs(math.remainder(state[2] - aim[2], math.tau)) if len(aim) == 3 else 0.0
    return math.dist(state[:2], aim[:2]), angle


def _stop(robot: Robot) -> Ticks[None]:
    for _ in range(_STOPPING_TICKS):
        before = robot.state()
        robot.steer(0.0, 0.0)
        yield
        if max(_miss(robot.state(), before[:3])) < _AT_REST:
            return


def _wait_for_a_change(robot: Robot, ticks: int, problem: str) -> Ticks[int]:
    """Return the ticks of patience that are left once something has moved, or 0."""
    if ticks:
        robot.tell(Progress("planning", f"{problem}; waiting for that to change"))
    models = {model for model, *_ in robot.everything()}
    for left in range(ticks - 1, 0, -1):
        yield
        if left % (5 * _LOOK_TICKS):
            continue
        if any(robot.changes()) or models != {model for model, *_ in robot.everything()}:
            return left
    return 0


def _drive(robot: Robot, course: Course) -> Ticks[tuple[str, str]]:
    """Return what has come into the way, and what has gone wrong; neither, at the course's end."""
    follower, tick, covered = Follower(course, robot.vehicle, robot.state()), 0, -math.inf
    message, is_asking = f"driving {follower.remaining:.2f} m", False
    robot.tell(Progress("driving", message, follower.remaining), course)
    while command := follower.command(robot.state(), TICK):
        if is_asking and robot.answer is not None:
            is_asking = False
            if robot.answer:
                return robot.answer, ""
        if follower.is_astray:
            return "", "it has left its course"
        if tick % _STUCK_TICKS == 0:
            if follower.covered < covered + 0.01:
                return "", "stuck"
            covered = follower.covered
        if tick % _LOOK_TICKS == 0:
            robot.tell(Progress("driving", message, follower.remaining))
            if not is_asking and any(changes := robot.changes()):
                ahead, horizon = course.states[follower.chord :], _HORIZON * robot.vehicle.speed
                robot.ask("in_the_way", ahead, horizon, *changes)
                is_asking = True
        robot.steer(*command)
        tick += 1
        yield
    return "", ""
