"""The process that solves for a host's robots, so that the host neither loads nor waits for it."""

import functools
from pathlib import Path
from typing import Any

from simrig_core.errors import InputError, unknown_choice
from simrig_core.names import ros_name
from simrig_core.optional import require
from simrig_core.transforms import Transform
from simrig_description.model.kinematics import link_poses
from simrig_gazebo.worker import serve
from simrig_puppet.reach.goals import Goal, checked_goal
from simrig_puppet.reach.skeleton import read_skeleton

_WORLD_FRAMES = ("world", "map", "")


class _Robot:
    def __init__(self, file: str, frame_prefix: str) -> None:
        require("reach")
        from simrig_puppet.reach.solver import Solver

        self._skeleton, self._prefix = read_skeleton(Path(file)), frame_prefix
        self.solver = Solver(self._skeleton)

    def goal(self, wish: list[Any], root: Transform, positions: dict[str, float]) -> Goal:
        """Return a `Wish` in the root link, whose pose in the world is `root`."""
        link, frame, position, rotation = wish
        goal = checked_goal(self.solver.movable_link(self._own(link)), position, rotation)
        if frame.lstrip("/") in _WORLD_FRAMES:
            return goal.seen_from(root.inverse())
        poses = link_poses(self._skeleton.root, self._skeleton.joints, positions)
        spellings = {ros_name(name): pose for name, pose in poses.items()} | poses
        if (pose := spellings.get(self._own(frame))) is None:
            raise unknown_choice("frame", frame, ["world", *(self._prefix + n for n in poses)])
        return goal.seen_from(pose)

    def _own(self, frame: str) -> str:
        return frame.lstrip("/").removeprefix(self._prefix)


_robot = functools.cache(_Robot)


def _answer(
    robot_arguments: list[str],
    wishes: list[list[Any]],
    root: list[Any],
    present: dict[str, float],
    start: dict[str, float],
    is_following: bool,
) -> list[dict[str, Any] | str]:
    """Return for each wish the fields of its Reach, or why it is refused."""
    goals: dict[int, Goal] = {}
    answers: dict[int, dict[str, Any] | str] = {}
    for number, wish in enumerate(wishes):
        try:
            goals[number] = _robot(*robot_arguments).goal(wish, Transform(*root), present)
        except InputError as error:
            answers[number] = str(error)
    if goals:
        solver = _robot(*robot_arguments).solver
        reaches = solver.solve(list(goals.values()), start, is_following=is_following)
        answers |= dict(zip(goals, map(vars, reaches), strict=True))
    return [answers[number] for number in range(len(wishes))]


if __name__ == "__main__":
    serve(_answer)
