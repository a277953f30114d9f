"""What makes a part more than a shape: a propeller's drive table, or a sensor's data sheet."""

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from simrig_composer import fields
from simrig_composer.fields import Fields
from simrig_core.errors import Faults
from simrig_core.values import parse_angle
from simrig_core.yaml_reader import Value


class Drive(NamedTuple):
    """A propeller on its motor. Thrusts are newtons along the joint's axis."""

    diameter: float
    max_thrust: float
    min_thrust: float
    deadband: float
    clockwise: bool


class Sensor(NamedTuple):
    """A sensor that looks along +x of one of its part's frames."""

    kind: str
    frame: str | None
    """None for the part's own frame."""
    settings: dict[str, float]
    """All those of the kind, in SI units."""


def _field_of_view(value: Value, widest: float) -> float:
    angle = parse_angle(value.text(), value.name, value.place)
    if not 0 < angle <= math.radians(widest):
        raise value.error(
            f"{value.name} must be above 0 and at most {widest:g}deg, not {value.text():.60}"
        )
    return angle


def _deviation(value: Value) -> float:
    value.number(at_least=0)
    return fields.number(value)


def _cone(value: Value) -> float:
    is_one_ray = not parse_angle(value.text(), value.name, value.place)
    return 0.0 if is_one_ray else _field_of_view(value, widest=90)


_RATE = {"rate": fields.positive}
_RANGES = dict.fromkeys(("rate", "min_range", "max_range", "resolution"), fields.positive)
_PIXELS = partial(fields.count, most=8192)
SENSOR_SETTINGS: dict[str, dict[str, Callable[[Value], float]]] = {
    "echosounder": {**_RANGES},
    "lidar": {**_RANGES, "samples": _PIXELS, "fov": partial(_field_of_view, widest=360)},
    "camera": {
        **_RATE,
        "width": _PIXELS,
        "height": _PIXELS,
        "fov": partial(_field_of_view, widest=170),
    },
    "imu": {**_RATE},
    "gps": {**_RATE},
    "depth": {**_RATE},
}
QUANTITIES = {
    "echosounder": ("",),
    "lidar": ("",),
    "camera": (),
    "imu": ("gyro_", "accel_"),
    "gps": ("", "vertical_"),
    "depth": ("",),
}
"""What stands before `noise` and `bias`, for each thing that a kind of sensor measures."""

_OPTIONS: dict[str, dict[str, Callable[[Value], float]]] = {
    kind: {start + error: _deviation for start in starts for error in ("noise", "bias")}
    for kind, starts in QUANTITIES.items()
}
"""The settings that are 0 unless they are given."""
_OPTIONS["echosounder"]["cone"] = _cone


def read_drive(value: Value, faults: Faults) -> Drive:
    """Return a part's drive table."""
    required = ("diameter", "max_thrust", "min_thrust", "rotation")
    table = Fields(value, faults, (*required, "deadband"), required)
    return Drive(
        diameter=table.get("diameter", fields.positive, 1.0),
        max_thrust=table.get("max_thrust", fields.positive, 1.0),
        min_thrust=table.get("min_thrust", not_positive, 0.0),
        deadband=table.get("deadband", lambda value: value.number(at_least=0), 0.0),
        clockwise=table.get("rotation", lambda value: value.choice(("cw", "ccw")), "") == "cw",
    )


def read_sensor(value: Value, frames: Collection[str], faults: Faults) -> Sensor:
    """Return a part's sensor, which may name one of the part's `frames`."""
    kind = value.mapping(required=["kind"])["kind"].choice(SENSOR_SETTINGS)
    readers, options = SENSOR_SETTINGS[kind], _OPTIONS[kind]
    sheet = Fields(value, faults, ("kind", "frame", *readers, *options), readers)
    settings = {key: sheet.get(key, read, math.nan) for key, read in readers.items()}
    settings |= {key: sheet.get(key, read, 0.0) for key, read in options.items()}
    _check_ranges(settings, value)
    return Sensor(kind, sheet.get("frame", lambda frame: frame.choice(frames), None), settings)


def tuned(sensor: Sensor, value: Value, faults: Faults) -> Sensor:
    """Return a sensor with the settings that one instance of it is given."""
    readers = SENSOR_SETTINGS[sensor.kind] | _OPTIONS[sensor.kind]
    given = Fields(value, faults, readers)
    settings = {key: given.get(key, read, sensor.settings[key]) for key, read in readers.items()}
    _check_ranges(settings, value)
    return sensor._replace(settings=settings)


def _check_ranges(settings: dict[str, float], value: Value) -> None:
    if "min_range" in settings and settings["min_range"] >= settings["max_range"]:
        raise value.error(
            "max_range ({max_range:g}) must be above min_range ({min_range:g})".format(**settings)
        )


def not_positive(value: Value) -> float:
    """Return a number that must act against the motion, such as a thrust astern or a drag term."""
    if fields.number(value) > 0:
        raise value.error(f"{value.name} must be negative or 0, not {value.text():.60}")
    return value.number()
