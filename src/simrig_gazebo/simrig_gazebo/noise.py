"""A sensor's noise as a function of its seed and a sample's stamp, and of nothing else.

Gazebo has one generator, from which several threads draw in any order, so no seed repeats its
noise. Here the bridge and a script get the same numbers, whichever samples each of them skips.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simrig_gazebo.stamps import stamp_ns

_WHITE, _BIAS, _DRIFT = range(3)
"""A sensor's streams of random numbers."""

_IMU_VECTORS = ("angular_velocity", "linear_acceleration")
_GPS_FIELDS = {
    "latitude_deg": "position_sensing/horizontal",
    "longitude_deg": "position_sensing/horizontal",
    "altitude": "position_sensing/vertical",
    "velocity_east": "velocity_sensing/horizontal",
    "velocity_north": "velocity_sensing/horizontal",
    "velocity_up": "velocity_sensing/vertical",
}
_GPS_AXES = ("east", "north", "up")
_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.69437999e-3
_FINEST_PRECISION = 1e-6
"""Gazebo ignores any that is finer."""

_DRIFT_TICK_NS = 1_000_000

_SEA_LEVEL, _EXPONENT, _EARTH_RADIUS = 101_325.0, 5.255876, 6_356_766.0
_COLD_AT = 288.15 / 0.0065
"""The geopotential height at which air that cools as the troposphere does would have 0 K."""


class Gaussian(NamedTuple):
    """The numbers of an SDF `<noise>`, in the unit of what is measured."""

    mean: float = 0.0
    stddev: float = 0.0
    bias_mean: float = 0.0
    bias_stddev: float = 0.0
    dynamic_bias_stddev: float = 0.0
    dynamic_bias_correlation_time: float = 0.0
    precision: float = 0.0


class SensorNoise:
    """Adds to one sensor's messages the noise that Gazebo would have added."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        """Take a `seed`, a Gaussian's fields for each of the `channels`, and any `limits`.

        A channel is the path of a `<noise>` in an element such as `<imu>`, or `range` or `depth`.
        The limits are the least and the greatest of those two, in metres. A barometer has the
        `altitude` of the world's origin too, which Gazebo leaves out.

        A composed vehicle's sensors have more. Their GPS has the channels `east`, `north` and `up`,
        in metres, and a plain number has `value`. With `counts_bias` a variance includes that of
        the bias. A scan with a `cone`, in radians, becomes the nearest echo from within that.
        """
        self._counts_bias, self._cone = settings.get("counts_bias"), settings.get("cone")
        self._seed: int = settings["seed"]
        self._limits = settings.get("limits", ())
        self._altitude = settings.get("altitude", 0.0)
        channels = settings["channels"]
        self._channels = {name: Gaussian(**channels[name]) for name in sorted(channels)}
        self._biases = {}
        for index, (name, noise) in enumerate(self._channels.items()):
            random = _random(self._seed, _BIAS, index)
            size = random.normal(noise.bias_mean, abs(noise.bias_stddev))
            self._biases[name] = size if random.random() < 0.5 else -size

    def add_to(self, message: Any) -> None:
        """Change a Gazebo message of this sensor in place."""
        add = {
            "Double": self._add_to_number,
            "IMU": self._add_to_imu,
            "NavSat": self._add_to_fix,
            "Wrench": self._add_to_wrench,
            "Magnetometer": self._add_to_field,
            "FluidPressure": self._add_to_pressure,
            "LaserScan": self._add_to_scan,
            "Image": self._add_to_depth_image,
            "PointCloudPacked": self._add_to_points,
        }[message.DESCRIPTOR.name]
        add(message, _random(self._seed, _WHITE, stamp_ns(message)))

    def _variance(self, channel: str) -> float:
        noise = self._channels.get(channel, Gaussian())
        return noise.stddev**2 + (noise.bias_stddev**2 if self._counts_bias else 0.0)

    def _add_to_number(self, number: Any, random: np.random.Generator) -> None:
        number.data = self._measured("value", number.data, random.normal())

    def _add_to_imu(self, imu: Any, random: np.random.Generator) -> None:
        for name in _IMU_VECTORS:
            self._add_to_vector(getattr(imu, name), f"{name}/", stamp_ns(imu), random)
            for index, axis in enumerate("xyz"):
                if (channel := f"{name}/{axis}") in self._channels:
                    getattr(imu, f"{name}_covariance").data[4 * index] = self._variance(channel)

    def _add_to_wrench(self, wrench: Any, random: np.random.Generator) -> None:
        for name in ("force", "torque"):
            self._add_to_vector(getattr(wrench, name), f"{name}/", stamp_ns(wrench), random)

    def _add_to_field(self, field: Any, random: np.random.Generator) -> None:
        self._add_to_vector(field.field_tesla, "", stamp_ns(field), random)

    def _add_to_vector(
        self, vector: Any, prefix: str, time_ns: int, random: np.random.Generator
    ) -> None:
        for axis in "xyz":
            if (channel := prefix + axis) in self._channels:
                value = getattr(vector, axis) + self._drift(channel, time_ns)
                setattr(vector, axis, self._measured(channel, value, random.normal()))

    def _add_to_pressure(self, air: Any, random: np.random.Generator) -> None:
        if self._altitude:
            air.pressure = _higher_up(air.pressure, self._altitude)
        if "pressure" in self._channels:
            value = air.pressure + self._drift("pressure", stamp_ns(air))
            air.pressure = self._measured("pressure", value, random.normal())
            air.variance = self._variance("pressure")

    def _add_to_fix(self, fix: Any, random: np.random.Generator) -> None:
        for field, channel in _GPS_FIELDS.items():
            if channel in self._channels:
                setattr(fix, field, self._measured(channel, getattr(fix, field), random.normal()))
        if not self._channels.keys().isdisjoint(_GPS_AXES):
            east, north, up = (
                self._measured(axis, 0.0, normal) if axis in self._channels else 0.0
                for axis, normal in zip(_GPS_AXES, random.normal(size=3), strict=True)
            )
            along, across = _metres_in_a_degree(fix.latitude_deg)
            fix.latitude_deg += north / along
            fix.longitude_deg += east / across
            fix.altitude += up
            _note_variances(fix, *map(self._variance, _GPS_AXES))
        fix.longitude_deg = math.remainder(fix.longitude_deg, 360)

    def _add_to_scan(self, scan: Any, random: np.random.Generator) -> None:
        if self._cone:
            _keep_nearest_echo(scan, self._cone)
        if "range" in self._channels:
            scan.ranges[:] = self._ranges(np.array(scan.ranges), random).tolist()
            _note_variances(scan, self._variance("range"))

    def _add_to_depth_image(self, image: Any, random: np.random.Generator) -> None:
        image.data = self._depths(np.frombuffer(image.data, "f4"), random).astype("f4").tobytes()

    def _add_to_points(self, cloud: Any, random: np.random.Generator) -> None:
        """Move each point along its ray, as far as the scan or the depth image says."""
        data = np.frombuffer(cloud.data, "f4").reshape(cloud.width * cloud.height, -1).copy()
        points = data[:, :3]
        if "range" in self._channels:
            true = np.linalg.norm(points.astype(float), axis=1)
            measured = self._ranges(true, random)
        else:
            true = points[:, 0].copy()
            measured = self._depths(true, random)
        is_seen = np.isfinite(true) & (true > 0)
        with np.errstate(all="ignore"):
            points *= np.where(is_seen, measured / true, 1)[:, None]
        is_lost = is_seen & np.isinf(measured)
        points[is_lost] = measured[is_lost, None]
        cloud.data = data.tobytes()

    def _ranges(self, true: NDArray[Any], random: np.random.Generator) -> NDArray[Any]:
        measured = self._measured("range", true, random.standard_normal(len(true)))
        return np.where(np.isfinite(true), measured.clip(*self._limits), true)

    def _depths(self, true: NDArray[Any], random: np.random.Generator) -> NDArray[Any]:
        measured = self._measured("depth", true, random.standard_normal(len(true), np.float32))
        near, far = self._limits
        return np.where(measured < near, -np.inf, np.where(measured > far, np.inf, measured))

    def _measured(self, channel: str, true: Any, normal: Any) -> Any:
        noise = self._channels[channel]
        value = true + (self._biases[channel] + noise.mean) + noise.stddev * normal
        if noise.precision > _FINEST_PRECISION:
            return np.round(value / noise.precision) * noise.precision
        return value

    def _drift(self, channel: str, time_ns: int) -> float:
        """Return how far the bias has moved."""
        noise = self._channels[channel]
        density, seconds = noise.dynamic_bias_stddev, noise.dynamic_bias_correlation_time
        if density <= 0 or seconds <= 0:
            return 0.0
        tick, memory = time_ns // _DRIFT_TICK_NS, seconds * 1e9 / _DRIFT_TICK_NS
        walk = _gauss_markov(self._seed, list(self._channels).index(channel), memory, tick)
        faded = self._biases[channel] * math.expm1(-tick / memory)
        return faded + density * math.sqrt(seconds / 2) * walk


def _note_variances(message: Any, *variances: float) -> None:
    """Put them in the header of a message that has no field for them, where the bridge looks."""
    message.header.data.add(key="variance", value=map(repr, variances))


def _keep_nearest_echo(scan: Any, cone: float) -> None:
    """Make one ray of a square of them. The header says how wide it was."""
    across = np.cos(np.linspace(scan.angle_min, scan.angle_max, scan.count))
    along = np.cos(
        np.linspace(scan.vertical_angle_min, scan.vertical_angle_max, scan.vertical_count)
    )
    is_inside = np.outer(along, across).ravel() >= math.cos(cone / 2) - 1e-9
    ranges = np.array(scan.ranges)[: len(is_inside)][is_inside]
    heard = ranges[np.isfinite(ranges)]
    scan.ranges[:] = [heard.min() if len(heard) else ranges.min()]
    del scan.intensities[1:]
    scan.count = scan.vertical_count = 1
    scan.angle_min = scan.angle_max = scan.angle_step = 0.0
    scan.vertical_angle_min = scan.vertical_angle_max = scan.vertical_angle_step = 0.0
    scan.header.data.add(key="cone", value=[repr(cone)])


def _metres_in_a_degree(latitude: float) -> tuple[float, float]:
    """Return those of latitude and of longitude, on the ellipsoid of WGS 84."""
    squash = 1 - _ECCENTRICITY_SQUARED * math.sin(math.radians(latitude)) ** 2
    across = math.radians(_EQUATOR_RADIUS) / math.sqrt(squash)
    return across * (1 - _ECCENTRICITY_SQUARED) / squash, across * math.cos(math.radians(latitude))


def _higher_up(pascals: float, metres: float) -> float:
    """Return the standard atmosphere's pressure so far above where it has this one."""
    level = _COLD_AT * (1 - (pascals / _SEA_LEVEL) ** (1 / _EXPONENT))
    height = _EARTH_RADIUS * level / (_EARTH_RADIUS - level) + metres
    level = _EARTH_RADIUS * height / (_EARTH_RADIUS + height)
    return float(_SEA_LEVEL * max(0.0, 1 - level / _COLD_AT) ** _EXPONENT)


def _random(*key: int) -> np.random.Generator:
    return np.random.default_rng(key)


@lru_cache(maxsize=4096)
def _gauss_markov(seed: int, index: int, memory: float, tick: int) -> float:
    """Return a process that starts at 0, tends to variance 1, and forgets in `memory` ticks.

    A tick is drawn given the two rounder ones on either side of it, and a power of two given the
    one before. So any tick is a few dozen draws away, and all of them make one path.
    """
    if tick == 0:
        return 0.0
    normal = float(_random(seed, _DRIFT, index, tick).standard_normal())
    is_power_of_two = (gap := tick & -tick) == tick
    if is_power_of_two:
        gap = tick - tick // 2
    kept, new = math.exp(-gap / memory), -math.expm1(-2 * gap / memory)
    before = _gauss_markov(seed, index, memory, tick - gap)
    if is_power_of_two:
        return kept * before + math.sqrt(new) * normal
    after, weight = _gauss_markov(seed, index, memory, tick + gap), 1 + kept**2
    return kept * (before + after) / weight + math.sqrt(new / weight) * normal
