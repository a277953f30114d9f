"""Reading a mission file of any format."""

from pathlib import Path
from typing import NamedTuple

from simrig_core.csv_reader import MAX_BYTES
from simrig_core.errors import InputError, Place
from simrig_core.files import read_text
from simrig_marine.missions.csv_file import read_rows
from simrig_marine.missions.earth import Origin
from simrig_marine.missions.plan_file import read_plan
from simrig_marine.missions.route import Route
from simrig_marine.waypoints import Waypoint


class Mission(NamedTuple):
    """Waypoints in the world, and one-line warnings about what the file's reader ignored."""

    waypoints: tuple[Waypoint, ...]
    remarks: tuple[str, ...]


def read_mission(path: Path, origin: Origin | None) -> Mission:
    """Read a CSV file or a QGroundControl plan. Any fault of the file raises InputError.

    `origin` is None for a world that has no <spherical_coordinates>.
    """
    text, route = read_text(path, MAX_BYTES), Route(origin)
    if text.startswith("QGC WPL"):
        problem = "a MAVLink waypoint list; open it in QGroundControl and save it as a .plan"
        raise InputError(problem, Place(path))
    is_plan = path.suffix.lower() in (".plan", ".json") or text.lstrip().startswith("{")
    (read_plan if is_plan else read_rows)(path, text, route)
    if not route.waypoints:
        raise InputError("it has no waypoint; a mission needs at least one", Place(path))
    remarks = (f"{place}: {remark}" for remark, place in route.remarks.items())
    return Mission(tuple(route.waypoints), tuple(remarks))
