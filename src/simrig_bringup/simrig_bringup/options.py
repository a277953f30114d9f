"""The arguments that every scenario has."""

import os
from dataclasses import dataclass
from pathlib import Path

from simrig_bringup.installed import find_file
from simrig_bringup.network import own_address
from simrig_camera.topics import REAL_CAMERA_TOPIC
from simrig_core.arguments import (
    argument,
    arguments_of,
    as_given,
    not_negative,
    one_of,
    optional,
    positive,
    user_path,
    words,
)
from simrig_core.yaml_reader import Value
from simrig_marine.sea.weather import WeatherOptions
from simrig_record.options import RecordOptions
from simrig_web.options import WebOptions

MAX_SEED = 2**32 - 1

_switch = Value.switch


def has_display() -> bool:
    """Whether windows can be opened."""
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _window(value: Value) -> bool:
    if value.switch() and not has_display():
        raise value.error("gui:=true needs a display, and DISPLAY is not set")
    return value.switch()


def _seed(value: Value) -> int:
    if (seed := value.integer(at_least=0)) > MAX_SEED:
        raise value.error(f"seed must be at most {MAX_SEED}, not {value.text()}")
    return seed


def _origin(value: Value) -> tuple[float, float]:
    latitude, longitude = value.numbers(2)
    if abs(latitude) > 89 or abs(longitude) > 180:
        raise value.error(
            "origin must be a latitude within +-89 and a longitude within +-180 degrees, "
            f"not {latitude:g},{longitude:g}"
        )
    return latitude, longitude


def _video_source(value: Value) -> str | None:
    if value.text().lower() == "false":
        return None
    # OpenCV is slow to load, so only a run with a real camera pays for this check.
    from simrig_camera.video_source import VideoSource

    name = value.text() if value.text().isdecimal() else str(user_path(value))
    VideoSource(name).close()
    return name


@dataclass(frozen=True)
class WorldOptions:
    """What the robots are put in."""

    world: Path | None = optional(
        lambda value: find_file(value, "worlds", ".world", ".sdf"),
        "world file, or the name of a shipped one",
        aliases=("world_name",),
    )
    map: Value | None = optional(as_given, "a Nav2 map's YAML file, to raise into walls")
    wall_height: float = argument("2", positive, "of a map's walls, in metres")
    seabed: Value | None = optional(as_given, "a heightmap, in place of the world's seabed")
    seabed_size: Value | None = optional(
        lambda value: value, "X,Y: the metres that it covers, round the origin (default: 1 a pixel)"
    )
    seabed_z: Value | None = optional(
        lambda value: value, "LOW,HIGH: the z of its black and of its white (default: -10,0)"
    )
    origin: tuple[float, float] | None = optional(
        _origin, "LATITUDE,LONGITUDE of the world's origin, in degrees (default: the world's)"
    )
    robots: tuple[str, ...] | None = optional(
        words, "the world's models to run as robots, or none (default: all that look like one)"
    )


@dataclass(frozen=True)
class CameraOptions:
    """What the run, or one robot, does with its cameras."""

    camera: bool = argument("true", _switch, "render and relay the cameras", is_shared=True)
    camera_rate: float | None = optional(
        positive, "frames a simulated second (default: each camera's own)", is_shared=True
    )


@dataclass(frozen=True)
class Options:
    """How the run is carried out."""

    gui: bool | None = optional(_window, "open Gazebo's window (default: if there is a display)")
    headless: bool | None = optional(_switch, "render with no display (default: if there is none)")
    paused: bool = argument("false", _switch, "start paused")
    use_sim_time: bool = argument("true", _switch, "nodes that need the time take it from /clock")
    debug: bool = argument("false", _switch, "verbose output from Gazebo and the nodes")
    rviz: bool = argument("false", _switch, "start RViz")
    bridge: str = argument("simrig", one_of("simrig", "stock"), "simrig or stock (ros_gz_bridge)")
    state_publisher: str = argument(
        "simrig", one_of("simrig", "stock"), "simrig or stock (robot_state_publisher)"
    )
    localization: str = argument(
        "exact", one_of("exact", "external"), "exact, or external: your node publishes map to odom"
    )
    real_time_factor: float | None = optional(
        not_negative, "speed limit; 0 is none (default: the world's)"
    )
    pin_core: bool = argument(
        "true", _switch, "keep Gazebo's loop on one core while it runs flat out, which is faster"
    )
    seed: int | None = optional(
        _seed, "fixes the sensors' noise (default: it differs in each run), and picks the waves"
    )
    clock_rate: float = argument(
        "200", lambda value: value.number(at_least=1), "most /clock messages a second"
    )
    ready_timeout: float = argument(
        "120", not_negative, "fail if not ready in this many wall-clock seconds; 0: never"
    )
    duration: float | None = optional(
        positive, "end cleanly this many wall-clock seconds after `ready`"
    )
    role: str = argument(
        "all",
        one_of("all", "sim", "nodes"),
        "all; sim (Gazebo and the nodes beside it); or nodes (the rest)",
    )
    network: str | None = optional(
        own_address, "this machine's IP address, to talk to another machine"
    )
    shadows: bool = argument(
        "true", _switch, "false turns them off, which halves a frame's cost with no GPU"
    )
    real_camera: str | None = optional(
        _video_source, f"camera device or video file to relay on {REAL_CAMERA_TOPIC}"
    )


COMMON = arguments_of(
    WorldOptions, Options, CameraOptions, WebOptions, RecordOptions, WeatherOptions
)
