"""Path files: CSV, or a nav_msgs/Path saved as YAML."""

import math
import os
from pathlib import Path

import numpy as np

from simrig_core.csv_reader import read_csv
from simrig_core.errors import InputError, Place
from simrig_core.yaml_reader import Value, read_yaml
from simrig_footprint.paths import Waypoints, as_waypoints, from_message_poses
from simrig_footprint.readers import values

_YAW_ALIASES = {
    f"{name}{unit}": f"yaw{unit}" for name in ("theta", "heading") for unit in ("", "_deg")
}


def read_path(path: str | os.PathLike[str]) -> Waypoints:
    """Return a file's poses, and whether it gives headings."""
    path = Path(path)
    with values.located(Place(path)):
        return _from_message(read_yaml(path)) if values.is_yaml(path) else _from_csv(path)


def _from_csv(path: Path) -> Waypoints:
    table = read_csv(path, ("x", "y"), ("yaw", "yaw_deg"), _YAW_ALIASES)
    columns = [np.array(table.columns[name]) for name in "xy"]
    if "yaw" in table.columns and "yaw_deg" in table.columns:
        raise InputError("ambiguous: there is a column yaw and a column yaw_deg; keep one")
    if "yaw_deg" in table.columns:
        columns.append(np.radians(table.columns["yaw_deg"]))
    elif "yaw" in table.columns:
        columns.append(yaws := np.array(table.columns["yaw"]))
        # Radians that count whole turns grow past 2 pi too, but by small steps.
        if (jumps := np.abs(np.diff(yaws, prepend=0)) > math.tau + 0.01).any():
            row = int(jumps.argmax())
            problem = f"yaw {yaws[row]:g} is read as radians; for degrees name the column yaw_deg"
            values.warn(problem, Place(path, table.lines[row]))
    elif table.ignored:
        values.warn(f"no column yaw or yaw_deg; ignoring {', '.join(table.ignored)}", Place(path))
    return as_waypoints(np.column_stack(columns))


def _from_message(document: Value) -> Waypoints:
    rows = []
    for stamped in document.mapping(("header", "poses"), required=("poses",))["poses"].items():
        if stamped.content == "...":
            raise stamped.error(
                "the path was cut short; save it with ros2 topic echo --full-length"
            )
        pose = stamped.mapping(("header", "pose"), required=("pose",))["pose"]
        keys = pose.mapping(("position", "orientation"), required=("position",))
        position = keys["position"].mapping(("x", "y", "z"), required=("x", "y"))
        turn = keys["orientation"].mapping(("x", "y", "z", "w")) if "orientation" in keys else {}
        quaternion = (turn[key].number() if key in turn else float(key == "w") for key in "xyzw")
        rows.append((position["x"].number(), position["y"].number(), *quaternion))
    return from_message_poses(rows)
