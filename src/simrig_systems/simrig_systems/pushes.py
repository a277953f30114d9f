"""Forces on links that last for a while. Runs inside Gazebo."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from simrig_systems.gazebo import gz_math


@dataclass
class _Push:
    link: Any
    point: Any
    force: Any
    seconds_left: float


class Pushes(list[_Push]):
    """Those that are under way."""

    def add(
        self, link: Any, point: Sequence[float], force: Sequence[float], seconds: float
    ) -> None:
        """Push a `gz.sim.Link` with newtons in the world frame, at a point in its own frame."""
        self.append(_Push(link, gz_math.Vector3d(*point), gz_math.Vector3d(*force), seconds))

    def apply(self, seconds: float, ecm: Any) -> None:
        """Prepare a step of this length, which is above zero."""
        for push in self:
            force = push.force * min(1.0, push.seconds_left / seconds)
            push.link.add_world_wrench(ecm, force, gz_math.Vector3d(), push.point)
            push.seconds_left -= seconds
        self[:] = [push for push in self if push.seconds_left > 1e-9]
