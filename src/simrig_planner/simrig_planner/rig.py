"""How a robot may move, and what a path costs it."""

import math
from typing import NamedTuple

import numpy as np

from simrig_footprint import Circle, Footprint
from simrig_footprint.kernels.layout import Record
from simrig_planner.hitches import least_radius
from simrig_planner.kernels.layout import RIG


class Rig(NamedTuple):
    """The kernels get it as a record. Lengths and costs are metres."""

    radius: float
    """Of the tightest turn; 0 for a robot that turns on the spot."""
    wide_radius: float
    """Of the tightest turn that the trailers can keep up for good."""
    spacing: float
    swing: float
    """The most metres, and radians, between two poses of a path."""
    reverse_cost: float
    """Of a metre in reverse; infinite if there is to be none."""
    cusp_cost: float
    """Of a change of direction."""
    turn_cost: float
    """Of a radian on the spot."""
    shortest_drawbar: float
    longest_drawbar: float
    max_growth: float
    """Drawbars' lengths that a path may reverse, in each of which an error grows e-fold."""
    length: float
    """Of the whole train."""
    is_round: bool
    """Whether a turn on the spot changes nothing."""
    skin: float
    """The gap that the search leaves beyond the margin, so that the checker agrees."""
    margin: float
    start_margin: float = 0.0
    goal_margin: float = 0.0
    """The margins near the path's ends."""
    goal_x: float = 0.0
    goal_y: float = 0.0
    origin_x: float = 0.0
    origin_y: float = 0.0
    """The start, which all other places count from."""

    def record(self) -> Record:
        """Return it for the kernels."""
        return np.array([tuple(getattr(self, name) for name in RIG.names or ())], RIG)[0]


def rig_of(
    footprint: Footprint, radius: float | None, *, reverse: bool, margin: float, tolerance: float
) -> Rig:
    """Return a robot's. With trailers and no radius, it turns as tightly as the first can."""
    hitches, reaches = footprint.hitches, footprint.link_reaches()
    drawbars = [float(hitch.drawbar) for hitch in hitches]
    size = max(float(reaches.max()), 0.1)
    wide_radius = radius = float(radius or 0.0)
    if hitches:
        radius = max(radius or least_radius(hitches[:1], 1.0), drawbars[0] / 8)
        wide_radius = max(radius, least_radius(hitches, 0.85))
    # The more trailers, the harder a reverse is to find and to drive. One that can turn on the
    # spot has little need of it.
    reverse_cost = (1.1, 1.5, 4.0, 4.0)[len(hitches)] if radius else 2.0
    return Rig(
        radius=radius,
        wide_radius=wide_radius,
        spacing=min(size / 8, 0.25, *(drawbar / 16 for drawbar in drawbars)),
        swing=min(math.sqrt(12 * max(tolerance, 1e-4) / (2 * radius + size)), math.radians(3)),
        reverse_cost=reverse_cost if reverse else math.inf,
        cusp_cost=0.5 * (max(wide_radius, size / 2) + sum(drawbars)),
        turn_cost=0.1 * size,
        shortest_drawbar=min(drawbars, default=0.0),
        longest_drawbar=max(drawbars, default=0.0),
        max_growth=10.0 if len(hitches) == 1 else 4.0,
        length=size + float(reaches[0]) + sum(hitch.drawbar + abs(hitch.x) for hitch in hitches),
        is_round=all(
            isinstance(body.shape, Circle) and not body.shape.points.any()
            for body in footprint.bodies
        ),
        skin=tolerance,
        margin=margin,
    )
