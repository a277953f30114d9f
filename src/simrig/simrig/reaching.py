"""A script's inverse kinematics, which runs in the script's own process."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from simrig.values import Numbers, Pose, vector
from simrig_core.errors import InputError
from simrig_core.optional import require
from simrig_core.transforms import Transform
from simrig_puppet.reach.goals import Reach, checked_goal


class Reaching:
    """For one robot.

    Attributes:
        root: The link at the top of its tree.
    """

    def __init__(self, skeleton_file: str) -> None:
        require("reach")
        # Slow to import, and most scripts never reach.
        from simrig_puppet.reach.skeleton import read_skeleton
        from simrig_puppet.reach.solver import Solver

        skeleton = read_skeleton(Path(skeleton_file))
        self.root, self._solver = skeleton.root, Solver(skeleton)

    def solve(
        self,
        link: str,
        position: Numbers,
        rotation: Numbers | None,
        root: Pose,
        start: Mapping[str, float],
    ) -> Reach:
        """Return the targets for a goal in the world, and warn if they miss it."""
        if not isinstance(link, str):
            raise InputError(f"link must be a link's name, not {link!r:.60}")
        quaternion = None if rotation is None else vector(rotation, "rotation (x, y, z, w)", 4)
        goal = checked_goal(link, vector(position, "position"), quaternion)
        root_from_world = Transform(*(part.tolist() for part in root)).inverse()
        (reach,) = self._solver.solve([goal.seen_from(root_from_world)], start)
        if not reach:
            warnings.warn(str(reach), stacklevel=3)
        return reach
