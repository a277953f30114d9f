"""Goals and waypoints, as a script gives them."""

import math
import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from simrig.values import Floats, number
from simrig_core.errors import InputError
from simrig_core.goals import FARTHEST
from simrig_marine.waypoints import FASTEST, MOST_WAYPOINTS, Waypoint

Route = str | os.PathLike[str] | Iterable[Sequence[float | None]] | Floats


def waypoint(x: Any, y: Any, z: Any = None, yaw: Any = None) -> Waypoint:
    """Return one, or raise InputError."""
    x, y, z = number(x, "x"), number(y, "y"), None if z is None else number(z, "z")
    if math.hypot(x, y, z or 0) > FARTHEST:
        raise InputError(f"a goal must be within {FARTHEST:g} m of the origin")
    return Waypoint(x, y, z, None if yaw is None else number(yaw, "yaw"))


def read_route(route: Route, speed: float | None, origin: Sequence[float] | None) -> list[Waypoint]:
    """Return the waypoints of a file or of rows. `speed` is for those that have none."""
    if speed is not None and not 0 < (speed := number(speed, "speed")) <= FASTEST:
        raise InputError(f"speed must be above 0 and at most {FASTEST:g} m/s, not {speed:g}")
    if isinstance(route, str | os.PathLike):
        from simrig_marine.missions.earth import Origin
        from simrig_marine.missions.reading import read_mission

        waypoints, remarks = read_mission(Path(route), Origin(*origin) if origin else None)
        for remark in remarks:
            warnings.warn(remark, stacklevel=3)
    else:
        waypoints = tuple(map(_row, route)) if isinstance(route, Iterable) else ()
        if not 1 <= len(waypoints) <= MOST_WAYPOINTS:
            raise InputError(f"give a file, or 1 to {MOST_WAYPOINTS} waypoints, not {route!r:.60}")
    return [each._replace(speed=each.speed or speed) for each in waypoints]


def _row(row: Any) -> Waypoint:
    if not isinstance(row, Iterable) or not 2 <= len(values := tuple(row)) <= 4:
        raise InputError(f"a waypoint is x and y, and optionally z and yaw, not {row!r:.60}")
    return waypoint(*values)
