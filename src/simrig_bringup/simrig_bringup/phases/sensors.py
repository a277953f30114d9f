"""The sensors of an assembled world that ROS is given: when each is due, and who adds its noise."""

import secrets
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from simrig_bringup.options import Options
from simrig_bringup.parts import Part
from simrig_bringup.phases.noise import seed_of, take_image_noise, take_noise
from simrig_core.transforms import Transform, conjugate, rotate
from simrig_core.xml_reader import Element
from simrig_description.classic.cameras import CAMERA_TYPES
from simrig_description.elements import (
    number_in,
    pose_of,
    select,
    set_pose,
    set_text,
    switch_in,
    text_in,
)
from simrig_description.world_draft import World
from simrig_systems.sampling import MILLISECOND, period_ns

_KINDS = {
    **dict.fromkeys(CAMERA_TYPES, "camera"),
    **dict.fromkeys(("depth", "depth_camera"), "depth"),
    **dict.fromkeys(("rgbd", "rgbd_camera"), "rgbd"),
    "gpu_lidar": "lidar",
    "imu": "imu",
    "navsat": "gps",
    "air_pressure": "barometer",
    **{kind: kind for kind in ("magnetometer", "force_torque", "contact", "water_depth")},
}
_CUSTOM_TYPE = "{http://gazebosim.org/schema}type"
_RENDERED = ("camera", "depth", "rgbd", "lidar")


@dataclass(frozen=True)
class Sensor:
    """What it takes to read one sensor. Topics are Gazebo's."""

    model: str
    name: str
    kind: str
    """One of the values of `_KINDS`."""
    topics: tuple[str, ...]
    """Those that make one sample; then, for a camera of any kind, that of its calibration."""
    period_ns: int | None
    """It is due at each multiple of this: 0 is every step, and None is only when triggered."""
    is_rendered: bool
    noise: Mapping[str, Mapping[str, Any]]
    """By topic, the settings of the `SensorNoise` that is to be added to Gazebo's messages."""
    optics: Mapping[str, float]
    """For a camera of any kind, the arguments of its `Optics`."""
    has_lens: bool
    """Whether its calibration may differ from what Gazebo renders."""


def sensors_by_model(sensors: Sequence[Sensor]) -> dict[str, list[dict[str, Any]]]:
    """Return them as plain data, by their models' names."""
    models = dict.fromkeys(sensor.model for sensor in sensors)
    return {model: [asdict(each) for each in sensors if each.model == model] for model in models}


def prepare_sensors(world: World, parts: Sequence[Part], options: Options) -> Iterator[Sensor]:
    """Yield the sensors. Each gets an exact period, and loses the noise that simrig is to add."""
    cameras = {full_topic(each.gz_image_topic): each for part in parts for each in part.cameras}
    bridged = {full_topic(each.gz_topic) for part in parts for each in part.bridge if each.to_ros}
    exact = {sensor: topics for part in parts for sensor, topics in part.noise.items()}
    run_seed = secrets.randbits(64) if options.seed is None else options.seed
    for model in world.element.iterfind("model"):
        sensors = select(model, ".//sensor[not(ancestor::plugin)]")
        counts = Counter(sensor.get("name") for sensor in sensors)
        for sensor in sensors:
            kind = _KINDS.get(sensor.get(_CUSTOM_TYPE) or sensor.get("type", ""))
            topic = full_topic(text_in(sensor, "topic"))
            topics = [f"{topic}/image", f"{topic}/depth_image"] if kind == "rgbd" else [topic]
            camera = cameras.get(topics[0])
            if not (kind and (camera or {topic, f"{topic}/points"} & bridged)):
                continue
            seed, noise = seed_of(run_seed, topic), {}
            optics = {"baseline": camera.baseline} if camera else {}
            if kind == "camera":
                optics |= take_image_noise(sensor, seed)
            elif (own := exact.get(topic)) and options.bridge != "stock":
                take_noise(sensor, kind, seed)
                noise = {each: {**settings, "seed": seed} for each, settings in own.items()}
            # Gazebo's barometer ignores its altitude, and states a wrong variance.
            elif (options.seed is not None or kind == "barometer") and options.bridge != "stock":
                settings = take_noise(sensor, kind, seed)
                noise = {each: settings for each in (topics[-1], f"{topic}/points") if settings}
            if kind == "force_torque":
                _correct_lever(sensor)
            name, is_rendered = sensor.get("name", ""), kind in _RENDERED
            if counts[name] > 1:
                name = f"{next(sensor.iterancestors()).get('name')}/{name}"
            topics += [full_topic(camera.gz_info_topic)] if camera else []
            period = _set_period(sensor, is_rendered, world.step_ns)
            has_lens = bool(select(sensor, "camera/lens | camera/distortion"))
            owner = model.get("name", "")
            yield Sensor(
                owner, name, kind, (*topics,), period, is_rendered, noise, optics, has_lens
            )


def unseeded_noise(world: Element, options: Options) -> str:
    """Return a warning if the sensors that `prepare_sensors` has left defeat the seed."""
    names = select(world, ".//sensor[.//noise[stddev > 0 or bias_stddev > 0]]")
    if options.seed is None or not names:
        return ""
    cause = "with bridge:=stock " * (options.bridge == "stock")
    listed = ", ".join(dict.fromkeys(sensor.get("name", "") for sensor in names))
    return f"warning: {cause}Gazebo adds the noise of {listed}, and no seed repeats that\n"


def full_topic(topic: str) -> str:
    """Return a Gazebo topic as a Sensor spells it."""
    return f"/{topic.strip('/')}"


def _correct_lever(sensor: Element) -> None:
    """Gazebo moves the torque to the sensor as if its offset were in the sensor's own axes."""
    position, rotation = pose_of(sensor)
    set_pose(sensor, Transform(rotate(conjugate(rotation), position), rotation))


def _set_period(sensor: Element, is_rendered: bool, step_ns: int) -> int | None:
    """Return a sensor's period in nanoseconds, and write its rate so that Gazebo keeps to that.

    A sensor cuts its period down to whole milliseconds, and hangs if none is left. But the renderer
    is woken after the uncut one, so a frame would be late unless another sensor's were due too.
    """
    if switch_in(sensor, "camera/triggered"):
        return None
    rate = number_in(sensor, "update_rate", 0.0)
    # With no rate, a paused world would be rendered over and over, under one stamp.
    if rate <= 0 and not (is_rendered and step_ns >= MILLISECOND):
        return 0
    period = period_ns(rate) if rate > 0 else MILLISECOND
    if rate <= 0 or (int(1 / rate * 1e3), int(1 / rate * 1e9)) != (period // MILLISECOND, period):
        set_text(sensor, "update_rate", repr(1e9 / (period + 0.5)))
    return period
