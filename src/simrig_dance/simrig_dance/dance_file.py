"""Reads and checks dance files."""

import math
from pathlib import Path

from simrig_core.errors import Faults
from simrig_core.files import MEBIBYTE
from simrig_core.yaml_reader import Value, read_yaml
from simrig_dance.dance import ROOT_AXES, Dance, Track

MAX_BYTES = 2 * MEBIBYTE
VERSION = 2
SPEEDS = (0.001, 1000.0)
MAX_POSITION = 1e6
MAX_SHIFT = 1000.0
"""Metres of the root."""

_KEYS = ("version", "units", "interpolation", "loop", "speed", "tracks", "root")


def read_dance(path: Path) -> Dance:
    """Return the dance in a file. Raises one InputError that lists the faults of all its tracks."""
    return parse_dance(read_yaml(path, MAX_BYTES))


def parse_dance(document: Value) -> Dance:
    """Return the dance that a YAML document describes."""
    version = document.mapping().get("version")
    if version and version.integer(at_least=1) > VERSION:
        raise version.error(
            f"this simrig reads dances up to version {VERSION}, not {version.text()}"
        )
    # The units have no default: a wrong guess would be wrong by a factor of 57.
    keys = document.mapping(_KEYS, required=("units", "tracks"))
    in_degrees = keys["units"].choice(("degrees", "radians")) == "degrees"
    interpolation = keys.get("interpolation")
    tracks = {}
    faults = Faults()
    for joint, keyframes in keys["tracks"].mapping().items():
        with faults.gather():
            tracks[joint] = _track(keyframes, math.pi / 180 if in_degrees else 1.0, MAX_POSITION)
    root = {}
    if "root" in keys and version and version.integer() == 1:
        raise keys["root"].error("a root track needs version: 2")
    for axis, keyframes in keys["root"].mapping(ROOT_AXES).items() if "root" in keys else ():
        with faults.gather():
            root[axis] = _track(keyframes, 1.0, MAX_SHIFT)
    faults.raise_any()
    if not (tracks or root):
        raise keys["tracks"].error("tracks must name at least one joint")
    return Dance(
        tracks,
        smooth=interpolation is not None and interpolation.choice(("linear", "smooth")) == "smooth",
        loop="loop" not in keys or keys["loop"].switch(),
        speed=_speed(keys["speed"]) if "speed" in keys else 1.0,
        in_degrees=in_degrees,
        root=root,
    )


def _speed(value: Value) -> float:
    speed = value.number()
    if not SPEEDS[0] <= speed <= SPEEDS[1]:
        raise value.error(f"speed must be from {SPEEDS[0]:g} to {SPEEDS[1]:g}, not {speed:g}")
    return speed


def _track(keyframes: Value, scale: float, most: float) -> Track:
    joint = keyframes.name
    times: list[float] = []
    positions = []
    for keyframe in keyframes.items():
        if not isinstance(keyframe.content, list) or len(keyframe.content) != 2:
            raise keyframe.error(f"each keyframe of {joint} must be [seconds, position]")
        time, position = keyframe.numbers(2)
        if time < 0:
            raise keyframe.error(f"the times of {joint} must be 0 or more, not {time:g}")
        if times and time <= times[-1]:
            raise keyframe.error(
                f"the times of {joint} must rise, but {time:g} follows {times[-1]:g}"
            )
        if abs(position) > most:
            raise keyframe.error(f"{joint} must stay within ±{most:g}, not {position:g}")
        times.append(time)
        positions.append(position * scale)
    if not times:
        raise keyframes.error(f"{joint} needs at least one keyframe, such as [0, 0]")
    return Track(tuple(times), tuple(positions), keyframes.place)
