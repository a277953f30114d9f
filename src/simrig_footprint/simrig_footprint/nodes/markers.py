"""A check as RViz markers: outlines on the floor, and a ball at the contact."""

from collections.abc import Iterable, Mapping

import numpy as np
import shapely
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from simrig_footprint import palette
from simrig_footprint.footprint import Footprint
from simrig_footprint.shapes import Floats, Shape
from simrig_footprint.swept import bodies_at, grown, rings
from simrig_footprint.verdict import Verdict

_HEIGHT = 0.02
"""Metres above the floor, which would hide a line that lay in it."""


def no_markers(frame: str) -> MarkerArray:
    """Return what wipes the last check's markers."""
    return MarkerArray(markers=[Marker(header=Header(frame_id=frame), action=Marker.DELETEALL)])


def check_markers(
    frame: str,
    *,
    footprint: Footprint,
    obstacles: Iterable[Shape],
    poses: Floats,
    swept: Mapping[str, shapely.Geometry],
    verdict: Verdict,
    floor: float = 0.0,
) -> MarkerArray:
    """Return markers that replace the last check's, on a floor at this height in metres."""
    colour = palette.CONTACT if verdict.collision else palette.FREE
    markers = [
        _lines("obstacles", _outlines(map(grown, obstacles)), palette.OBSTACLE),
        _lines("path", [poses[:, :2]], colour),
        *(
            _lines(f"swept/{name}", rings(area), palette.body_colour(index))
            for index, (name, area) in enumerate(swept.items())
        ),
    ]
    markers = [marker for marker in markers if marker.points]
    if contact := verdict.contact:
        bodies = bodies_at(footprint, contact.pose, contact.hitch_angles).values()
        ball = _marker("contact", Marker.SPHERE, colour, Vector3(x=0.16, y=0.16, z=0.16))
        x, y = contact.point or contact.pose[:2]
        ball.pose.position = Point(x=x, y=y, z=0.08)
        markers += [_lines("bodies at the contact", _outlines(bodies), colour), ball]
    for marker in markers:
        marker.header.frame_id = frame
        marker.pose.position.z += floor
    return MarkerArray(markers=[*no_markers(frame).markers, *markers])


def _outlines(areas: Iterable[shapely.Geometry]) -> list[Floats]:
    return [ring for area in areas for ring in rings(area)]


def _marker(name: str, kind: int, colour: palette.Colour, scale: Vector3) -> Marker:
    red, green, blue = colour
    return Marker(ns=name, type=kind, scale=scale, color=ColorRGBA(r=red, g=green, b=blue, a=1.0))


def _lines(name: str, chains: list[Floats], colour: palette.Colour) -> Marker:
    marker = _marker(name, Marker.LINE_LIST, colour, Vector3(x=0.025))
    ends = (end for chain in chains for end in np.repeat(chain, 2, axis=0)[1:-1].tolist())
    marker.points = [Point(x=x, y=y, z=_HEIGHT) for x, y in ends]
    return marker
