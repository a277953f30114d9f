"""What happened to a tug in Gazebo, in the terms of the checker's verdict."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from geometry_msgs.msg import Point
from nav_msgs.msg import Odometry
from simrig_msgs.msg import FootprintVerdict

from simrig_tug.layout import Layout

_AT_THE_STOP = 1e-3
"""Radians from a hitch's limit."""


class Mishap(NamedTuple):
    """A contact, or with no obstacle a jackknife."""

    time: float
    """Simulated seconds."""
    body: str
    obstacle: str = ""
    point: tuple[float, float] | None = None


def first_contact(contacts: Any, time: float, layout: Layout) -> Mishap | None:
    """Return the first in a gz.msgs.Contacts of one of the bodies. None is a touch unseen."""
    if contacts is None:
        return Mishap(time, "the train", "something")
    bodies = {part.name: part.body.name for each in layout.vehicles for part in each.parts}
    for contact in contacts.contact:
        # Each is named model::link::collision, and the body's own comes first.
        ours, other = (each.name.split("::") for each in (contact.collision1, contact.collision2))
        point = contact.position[0]
        return Mishap(time, bodies[ours[-1]], other[0], (point.x, point.y))
    return None


def first_jackknife(angles: Mapping[str, float], time: float, layout: Layout) -> Mishap | None:
    """Return the first cart whose hitch is at its stop, from the joints' angles in radians."""
    for cart in layout.vehicles:
        if cart.hitch and abs(angles[cart.hitch_joint]) > cart.hitch.max_angle - _AT_THE_STOP:
            return Mishap(time, cart.parts[0].body.name)
    return None


def outcome(
    mishap: Mishap | None, distance: float, odometry: Odometry, predicted: FootprintVerdict
) -> FootprintVerdict:
    """Return the verdict on a drive that has ended after so many metres."""
    seen = FootprintVerdict(
        header=odometry.header,
        outcome=FootprintVerdict.FREE,
        message=f"Gazebo: drove all {distance:.2f} m with no contact",
        heading=predicted.heading,
        clearance=-1.0,
        distance=distance,
        pose=odometry.pose.pose,
    )
    if mishap is None:
        return seen
    seen.body, seen.obstacle = mishap.body, mishap.obstacle
    if not mishap.obstacle:
        seen.outcome = FootprintVerdict.JACKKNIFE
        seen.message = f"Gazebo: {seen.body} jackknifed after {distance:.2f} m"
        return seen
    seen.outcome, seen.clearance = FootprintVerdict.COLLISION, 0.0
    seen.message = f"Gazebo: {seen.body} touched {seen.obstacle} after {distance:.2f} m"
    if mishap.point is None:
        return seen
    seen.point = Point(x=mishap.point[0], y=mishap.point[1])
    if predicted.outcome == FootprintVerdict.COLLISION:
        apart = math.dist(mishap.point, (predicted.point.x, predicted.point.y))
        seen.message += f", {100 * apart:.1f} cm from the predicted point"
    return seen
