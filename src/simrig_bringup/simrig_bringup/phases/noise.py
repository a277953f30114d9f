"""Takes a sensor's `<noise>` out of the world, as settings for what adds it in Gazebo's place."""

import hashlib
from typing import Any

from simrig_core.xml_reader import Element
from simrig_description.elements import error_at, number_in, remove, set_text, text_in

_GAUSSIAN = ("gaussian", "gaussian_quantized")
_SIMPLE = ("mean", "stddev")
_FULL = (
    *_SIMPLE,
    *("bias_mean", "bias_stddev", "dynamic_bias_stddev", "dynamic_bias_correlation_time"),
    "precision",
)
_PATHS = {
    "imu": {
        f"{vector}/{axis}": f"imu/{vector}/{axis}"
        for vector in ("angular_velocity", "linear_acceleration")
        for axis in "xyz"
    },
    "gps": {
        f"{what}_sensing/{way}": f"navsat/{what}_sensing/{way}"
        for what in ("position", "velocity")
        for way in ("horizontal", "vertical")
    },
    "force_torque": {
        f"{vector}/{axis}": f"force_torque/{vector}/{axis}"
        for vector in ("force", "torque")
        for axis in "xyz"
    },
    "magnetometer": {axis: f"magnetometer/{axis}" for axis in "xyz"},
    "barometer": {"pressure": "air_pressure/pressure"},
    "contact": {},
    "water_depth": {},
    "lidar": {"range": "lidar"},
    "depth": {"depth": "camera"},
    "rgbd": {"depth": "camera"},
}
"""For each kind of sensor, where each channel of `simrig_gazebo.noise` has its `<noise>`."""


def seed_of(run_seed: int, topic: str) -> int:
    """Return the seed of the sensor on a Gazebo topic, which no other sensor changes."""
    return int.from_bytes(hashlib.sha256(f"{run_seed} {topic}".encode()).digest()[:7]) + 1


def take_image_noise(camera: Element, seed: int) -> dict[str, float]:
    """Return the parameters of the relay of a camera that gives no depth."""
    numbers = _take(camera, "camera", _SIMPLE)
    if abs(numbers.get("mean", 0)) > 1 or numbers.get("stddev", 0) > 1:
        problem = f"the noise of camera {camera.get('name')!r} must be within 1, which is white"
        raise error_at(camera, problem)
    return {f"noise_{k}": v for k, v in (numbers | {"seed": seed}).items()} if numbers else {}


def take_noise(sensor: Element, kind: str, seed: int) -> dict[str, Any] | None:
    """Return the settings of a `SensorNoise` for any other sensor, unless it has no noise."""
    keys = _SIMPLE if kind in ("depth", "rgbd") else _FULL
    taken = {channel: _take(sensor, path, keys) for channel, path in _PATHS[kind].items()}
    channels = {channel: numbers for channel, numbers in taken.items() if numbers}
    settings = {"seed": seed, "channels": channels, "limits": _limits(sensor, kind)}
    if altitude := number_in(sensor, "air_pressure/reference_altitude", 0.0):
        set_text(sensor, "air_pressure/reference_altitude", 0)
        return settings | {"altitude": altitude}
    return settings if channels else None


def _take(sensor: Element, path: str, keys: tuple[str, ...]) -> dict[str, float]:
    if (noise := sensor.find(f"{path}/noise")) is None:
        return {}
    default = "gaussian" if path in ("camera", "lidar") else "none"
    if (noise.get("type") or text_in(noise, "type", default)) not in _GAUSSIAN:
        return {}
    numbers = {key: number for key in keys if (number := number_in(noise, key, 0.0))}
    remove(noise)
    return numbers


def _limits(sensor: Element, kind: str) -> list[float]:
    if kind == "lidar":
        return [number_in(sensor, f"lidar/range/{end}", 0.0) for end in ("min", "max")]
    if kind not in ("depth", "rgbd"):
        return []
    near, far = (
        number_in(sensor, "camera/clip/near", 0.1),
        number_in(sensor, "camera/clip/far", 100),
    )
    if kind == "rgbd":
        near = max(near, number_in(sensor, "camera/depth_camera/clip/near", near))
        far = min(far, number_in(sensor, "camera/depth_camera/clip/far", far))
    return [near, far]
