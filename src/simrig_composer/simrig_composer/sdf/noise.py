"""A sensor's errors: as Gazebo's `<noise>`, and exactly, for simrig to add in Gazebo's place."""

from typing import Any

from simrig_composer.devices import Sensor
from simrig_composer.sdf.elements import add_children
from simrig_core.xml_reader import Element
from simrig_description.elements import ensure

GRAVITY = 9.8
"""m/s^2: Gazebo's, unless a world has another."""

_METRES_IN_A_DEGREE = 111_200.0
"""Of latitude. Gazebo's GPS takes its noise in degrees, and uses that for the longitude too."""
_IMU_VECTORS = {"gyro_": "angular_velocity", "accel_": "linear_acceleration"}


def add_stock_noise(element: Element, sensor: Sensor) -> None:
    """Give a `<sensor>` the nearest that SDF can say."""
    paths = {}
    if sensor.kind == "imu":
        paths = {f"imu/{name}": numbers for name, numbers in _imu_channels(sensor).items()}
    elif sensor.kind == "gps":
        paths = {
            "navsat/position_sensing/horizontal": _gaussian(sensor, "", 1 / _METRES_IN_A_DEGREE),
            "navsat/position_sensing/vertical": _gaussian(sensor, "vertical_"),
        }
    for path, numbers in paths.items():
        if numbers:
            add_children(ensure(element, f"{path}/noise"), **numbers).set("type", "gaussian")
    if sensor.kind in ("echosounder", "lidar") and (deviation := sensor.settings["noise"]):
        add_children(ensure(element, "lidar/noise"), type="gaussian", stddev=deviation)


def exact_noise(sensor: Sensor, density: float) -> dict[str, dict[str, Any]]:
    """Return the settings of a `SensorNoise` but for its seed, by the suffix of each noisy topic.

    `density` is the water's, in kg/m^3.
    """
    settings, more = sensor.settings, {}
    channels: dict[str, dict[str, dict[str, float]]] = {}
    if sensor.kind == "imu":
        channels["data"] = _imu_channels(sensor)
    elif sensor.kind == "gps":
        level, up = _gaussian(sensor, ""), _gaussian(sensor, "vertical_")
        channels["fix"] = {"east": level, "north": level, "up": up}
    elif sensor.kind == "depth":
        channels["depth"] = {"value": _gaussian(sensor, "")}
        channels["pressure"] = {"pressure": _gaussian(sensor, "", density * GRAVITY)}
    elif sensor.kind != "camera":
        channels["scan" if sensor.kind == "lidar" else "range"] = {"range": _gaussian(sensor, "")}
        more = {"limits": [settings["min_range"], settings["max_range"]]}
    cone = settings.get("cone", 0.0)
    return {
        suffix: {"channels": noisy, "counts_bias": True, "cone": cone, **more}
        for suffix, named in channels.items()
        if (noisy := {name: numbers for name, numbers in named.items() if numbers}) or cone
    }


def _imu_channels(sensor: Sensor) -> dict[str, dict[str, float]]:
    return {
        f"{vector}/{axis}": _gaussian(sensor, start)
        for start, vector in _IMU_VECTORS.items()
        for axis in "xyz"
    }


def _gaussian(sensor: Sensor, start: str, scale: float = 1.0) -> dict[str, float]:
    pairs = (("stddev", f"{start}noise"), ("bias_stddev", f"{start}bias"))
    return {tag: scale * sensor.settings[key] for tag, key in pairs if sensor.settings[key]}
