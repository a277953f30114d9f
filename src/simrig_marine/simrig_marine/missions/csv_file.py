"""Missions as CSV: a waypoint a row, in the world's metres or in latitude and longitude."""

import math
import re
from pathlib import Path

from simrig_core.csv_reader import MAX_TITLE_ROWS, Table, read_csv
from simrig_core.errors import InputError, Place
from simrig_marine.missions.route import Route
from simrig_marine.waypoints import Waypoint

_METRES, _DEGREES = ("x", "y"), ("latitude", "longitude")
_OPTIONAL = ("z", "depth", "yaw", "yaw_deg", "speed", "wait")
_ALIASES = {
    **dict.fromkeys(("alt", "altitude"), "z"),
    **dict.fromkeys(("speed_m_s", "speed_mps"), "speed"),
    **dict.fromkeys(("wait_s", "wait_sec", "wait_seconds"), "wait"),
}
_LATITUDES, _LONGITUDES = {"lat", "latitude"}, {"lon", "lng", "long", "longitude"}
_DEGREE_ALIASES = {
    word + unit: name
    for name, words in zip(_DEGREES, (_LATITUDES, _LONGITUDES), strict=True)
    for word in words
    for unit in ("", "_deg", "_dd", "_decimal_deg")
}
_SMALLEST_ROUTE = 0.5
"""Metres across. Numbers that stay closer together than this are more likely degrees."""


def read_rows(path: Path, text: str, route: Route) -> None:
    """Add the waypoints of a CSV file, whose content is `text`, to the route."""
    named = _named_coordinates(text)
    aliases = _ALIASES | (_DEGREE_ALIASES if named == _DEGREES else {})
    try:
        table = read_csv(path, named or _METRES, _OPTIONAL, aliases)
    except InputError as error:  # The reader knows of one form only.
        either = "x, y (metres) or latitude, longitude (degrees),"
        problem = re.sub(
            r"(x, y|latitude, longitude) \(in metres and radians\)", either, error.problem
        )
        raise InputError(problem, error.place) from None
    _check_columns(table, route, Place(path))
    if named != _DEGREES and _look_like_degrees(table, route):
        advice = "for degrees, name the columns latitude and longitude in a header"
        if not named:
            problem = f"ambiguous: the numbers look like degrees; {advice}, and for metres x and y"
            raise InputError(problem, Place(path, table.lines[0]))
        route.remark(f"x and y look like degrees, but are read as metres; {advice}", Place(path))

    for index, line in enumerate(table.lines):
        row = {name: column[index] for name, column in table.columns.items()}
        place = Place(path, line)
        if named == _DEGREES:
            row["x"], row["y"] = route.locate(row["latitude"], row["longitude"], place)
        z = -row["depth"] if "depth" in row else row.get("z")
        yaw = math.radians(row["yaw_deg"]) if "yaw_deg" in row else row.get("yaw")
        if z is not None and z > 0:
            route.remark("ignoring heights: under water, z is negative and depth positive", place)
        if abs(row.get("yaw", 0)) > math.tau + 0.01:
            route.remark("yaw is read as radians; for degrees name the column yaw_deg", place)
        route.add(Waypoint(row["x"], row["y"], z, yaw, row.get("speed"), row.get("wait", 0)), place)


def _named_coordinates(text: str) -> tuple[str, str] | None:
    """Return the coordinates that the header names; a title above it may name others."""
    named = None
    for line in text.lower().lstrip().split("\n")[: MAX_TITLE_ROWS + 1]:
        words = set(re.findall(r"[a-z]+", line))
        if words & _LATITUDES and words & _LONGITUDES:
            named = _DEGREES
        elif words >= set(_METRES):
            named = _METRES
        elif named and not words and re.search(r"\d", line):  # The rows have begun.
            break
    return named


def _check_columns(table: Table, route: Route, place: Place) -> None:
    for one, other in (("z", "depth"), ("yaw", "yaw_deg")):
        if {one, other} <= table.columns.keys():
            raise InputError(f"ambiguous: there are columns for {one} and {other}; keep one", place)
    for name in table.ignored:
        if "heading" in name.lower() and not {"yaw", "yaw_deg"} & table.columns.keys():
            raise InputError(
                f"ambiguous: the column {name!r:.60} may be a compass's or a yaw; remove it, or "
                "give yaw (radians) or yaw_deg, anticlockwise from the world's +x",
                place,
            )
    if table.ignored:
        route.remark(f"ignoring the columns {', '.join(map(repr, table.ignored)):.200}", place)


def _look_like_degrees(table: Table, route: Route) -> bool:
    points = set(zip(table.columns["x"], table.columns["y"], strict=True))
    if not points:
        return False
    first = min(points)
    is_tiny = len(points) > 1 and all(math.dist(first, p) < _SMALLEST_ROUTE for p in points)
    return is_tiny or all(route.is_near(a, b) or route.is_near(b, a) for a, b in points)
