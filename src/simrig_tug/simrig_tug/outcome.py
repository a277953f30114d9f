"""What happened to a tug in Gazebo, in the terms of the checker's verdict."""

import math
from typing import NamedTuple

from geometry_msgs.msg import Point
from simrig_msgs.msg import FootprintVerdict
from std_msgs.msg import Header

from simrig_core.transforms import Quaternion, Transform, Vector
from simrig_gazebo.bindings import message_type
from simrig_ros.conversions import to_pose, to_stamp
from simrig_tug.layout import Layout
from simrig_tug.names import WORLD_FRAME


class Ending(NamedTuple):
    """The end of a route, as the tug's system tells it."""

    time: float
    """Simulated seconds."""
    position: Vector
    rotation: Quaternion
    distance: float
    """Metres along the route."""
    contacts: list[bytes]
    """Serialized gz.msgs.Contacts of the tug's bodies."""
    jackknifed: list[str]
    """The joints of the hitches that are at their stops."""


def outcome(ending: Ending, layout: Layout, predicted: FootprintVerdict) -> FootprintVerdict:
    """Return the verdict on a drive."""
    after = f"after {ending.distance:.2f} m"
    seen = FootprintVerdict(
        header=Header(stamp=to_stamp(ending.time), frame_id=WORLD_FRAME),
        outcome=FootprintVerdict.FREE,
        message=f"Gazebo: drove all {ending.distance:.2f} m with no contact",
        heading=predicted.heading,
        clearance=-1.0,
        distance=ending.distance,
        pose=to_pose(Transform(ending.position, ending.rotation)),
    )
    if ending.contacts:
        seen.body, seen.obstacle, point = _first_contact(ending.contacts, layout)
        seen.outcome, seen.clearance = FootprintVerdict.COLLISION, 0.0
        seen.point = Point(x=point[0], y=point[1])
        seen.message = f"Gazebo: {seen.body} touched {seen.obstacle} {after}"
        if predicted.outcome == FootprintVerdict.COLLISION:
            apart = math.dist(point, (predicted.point.x, predicted.point.y))
            seen.message += f", {100 * apart:.1f} cm from the predicted point"
    elif ending.jackknifed:
        cart = next(each for each in layout.vehicles if each.hitch_joint in ending.jackknifed)
        seen.outcome, seen.body = FootprintVerdict.JACKKNIFE, cart.parts[0].body.name
        seen.message = f"Gazebo: {seen.body} jackknifed {after}"
    return seen


def _first_contact(messages: list[bytes], layout: Layout) -> tuple[str, str, tuple[float, float]]:
    """Return the body, the obstacle and the point. Within a step, Gazebo's order is by chance."""
    parts = {part.name: part for each in layout.vehicles for part in each.parts}
    found = []
    for message in map(message_type("Contacts").FromString, messages):
        time = (message.header.stamp.sec, message.header.stamp.nsec)
        for contact in message.contact:
            # Each is named model::link::collision, and the body's own comes first.
            ours, other = (c.name.split("::") for c in (contact.collision1, contact.collision2))
            part, point = parts[ours[-1]], contact.position[0]
            found.append((time, part.number, part.body.name, other[0], (point.x, point.y)))
    return min(found)[2:]
