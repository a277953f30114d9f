"""Waypoints as straight legs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simrig_core.transforms import Vector
from simrig_marine.axes import dot, minus, times
from simrig_marine.waypoints import Waypoint


class Leg(NamedTuple):
    """The line to one waypoint. Lengths are metres, and the rest is in the world."""

    waypoint: Waypoint
    end: Vector
    direction: Vector
    """A unit vector; zero for a leg of no length."""
    length: float
    turn: float = 0.0
    """Radians between it and the next."""
    beyond: float = 0.0
    """From its end to the last waypoint."""
    to_stop: float = 0.0
    """From its end to the next waypoint at which the vessel stops."""

    def offsets(self, position: Vector) -> tuple[float, Vector]:
        """Return how far the end is along the line, and the way from a position onto the line."""
        way = minus(self.end, position)
        left = dot(way, self.direction)
        return left, minus(way, times(left, self.direction))


def legs_through(
    start: Vector, waypoints: Sequence[Waypoint], shallowest: float | None
) -> list[Leg]:
    """Return one for each waypoint. No z is above `shallowest`; with none, all keep the start's."""
    legs: list[Leg] = []
    for waypoint in waypoints:
        z = start[2] if shallowest is None or waypoint.z is None else min(waypoint.z, shallowest)
        end = (waypoint.x, waypoint.y, z)
        length = math.dist(start, end)
        direction = times(1 / length if length > 1e-6 else 0.0, minus(end, start))
        legs.append(Leg(waypoint, end, direction, length))
        start = end
    onwards = legs[-1].direction
    for index in reversed(range(len(legs) - 1)):
        leg, following = legs[index : index + 2]
        onwards = following.direction if any(following.direction) else onwards
        legs[index] = leg._replace(
            turn=math.acos(max(-1.0, min(1.0, dot(leg.direction, onwards)))),
            beyond=following.length + following.beyond,
            to_stop=0.0 if leg.waypoint.wait else following.length + following.to_stop,
        )
    return legs
