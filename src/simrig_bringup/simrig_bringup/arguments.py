"""The `name:=value` arguments of scenarios."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from simrig_core.yaml_reader import Value

Settings = Mapping[str, Value]
"""Every argument's value: `settings["rate"].number(above=0)`. An empty one `is_null`."""


class Argument(NamedTuple):
    """One argument, the same under `simrig up` and `ros2 launch`."""

    name: str
    default: str
    description: str
    aliases: tuple[str, ...] = ()


COMMON = (
    Argument("world", "", "world file, or the name of a shipped one", aliases=("world_name",)),
    Argument("gui", "", "open Gazebo's window (default: if there is a display)"),
    Argument("headless", "", "render with no display (default: if there is none)"),
    Argument("paused", "false", "start paused"),
    Argument("use_sim_time", "true", "nodes that need the time take it from /clock"),
    Argument("debug", "false", "verbose output from Gazebo and the nodes"),
    Argument("rviz", "false", "start RViz"),
    Argument("bridge", "simrig", "topic bridge: simrig or stock (ros_gz_bridge)"),
    Argument("state_publisher", "simrig", "simrig or stock (robot_state_publisher)"),
    Argument("real_time_factor", "", "speed limit; 0 is none (default: the world's)"),
    Argument("clock_rate", "200", "most /clock messages a second"),
    Argument("ready_timeout", "120", "fail if not ready in this many wall-clock seconds; 0: never"),
    Argument("duration", "", "end cleanly this many wall-clock seconds after `ready`"),
    Argument("role", "all", "all; sim (Gazebo and the nodes beside it); or nodes (the rest)"),
    Argument("network", "", "this machine's IP address, to talk to another machine"),
)


def has_display() -> bool:
    """Whether windows can be opened."""
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
