"""The plan of one run: generated files, processes, and what `ready` waits for.

Planners fill it in. `simrig up` and the launch files only carry it out.
"""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from simrig_bringup.arguments import Settings
from simrig_bringup.installed import find_file, find_program, shipped
from simrig_bringup.world import World
from simrig_core.errors import InputError
from simrig_core.files import write_file
from simrig_core.names import ros_name
from simrig_core.transforms import Transform
from simrig_description.bridge_config import BridgeEntry
from simrig_systems.run_folder import system_name

Side = Literal["sim", "nodes", "both"]
"""Where something belongs when a run is split over two machines."""


@dataclass(frozen=True)
class Process:
    """A program of the run. When it ends, the run ends."""

    name: str
    command: tuple[str, ...]
    side: Side = "nodes"
    may_finish: bool = False
    """Whether an exit with status 0 is a clean end of the run, as when a window is closed."""
    hint: str = ""
    """What to try if it dies."""
    environment: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Overrides the plan's."""

    @property
    def is_node(self) -> bool:
        """Whether this is a ROS node."""
        return "--ros-args" in self.command

    @property
    def is_own_node(self) -> bool:
        """Whether this is one of simrig's nodes, which all start through `run_node`."""
        return self.is_node and Path(self.command[0]).parent.name.startswith("simrig_")

    @property
    def is_monitor(self) -> bool:
        """Whether this is the process that prints `ready`."""
        return self.command[0].endswith("/simrig_bringup/monitor")


class Wait(NamedTuple):
    """One condition of `ready`."""

    kind: Literal["message", "subscriber", "service", "port"]
    name: str
    """A full topic or service name, or `host:port`."""
    side: Side


class StartOdometry(NamedTuple):
    """What an odometry topic of Gazebo's would say before the first step."""

    topic: str
    frame: str
    child_frame: str
    pose: Transform
    model: str = ""
    """The model whose true pose it gives, if it is no dead reckoning."""


@dataclass
class Plan:
    """All that one run consists of."""

    name: str
    settings: Settings
    run_dir: Path
    """Private to the user, and removed after the run."""
    processes: list[Process] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    """Added to that of every process."""
    resource_paths: list[Path] = field(default_factory=lambda: [shipped("models")])
    """Where `model://` is looked up, after the user's GZ_SIM_RESOURCE_PATH."""
    bridge: list[BridgeEntry] = field(default_factory=list)
    """Topics to bridge. `/clock` is added once, whether it is here or not."""
    systems: list[str] = field(default_factory=list)
    reset_services: list[str] = field(default_factory=list)
    """Further names for `/sim/reset`."""
    odometry: list[StartOdometry] = field(default_factory=list)
    includes_rendered_sensors: bool = False
    """Whether an included model, which the world's own text does not show, has any."""
    waits: list[Wait] = field(default_factory=list)
    viewer: dict[str, Any] = field(default_factory=lambda: {"robots": [], "cameras": []})
    """What the browser viewer may offer; published as JSON on `/sim/scenario`."""
    ready_notes: list[str] = field(default_factory=list)
    """Short facts for the `ready` line."""

    @cached_property
    def world(self) -> World:
        """The world that the `world` argument names, unless a planner assigns another first."""
        return World.read(find_file(self.settings["world"], "worlds", ".world", ".sdf"))

    @property
    def world_file(self) -> Path:
        """Where the finished world is written."""
        return self.run_dir / "world.sdf"

    def write(self, name: str, content: str | bytes) -> Path:
        """Write a file in the run's folder, and return its path."""
        path = self.run_dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, content)
        return path

    def add_node(
        self,
        package: str,
        executable: str,
        parameters: Mapping[str, object] | None = None,
        *,
        name: str | None = None,
        namespace: str = "",
        remappings: Mapping[str, str] | None = None,
        arguments: Sequence[str] = (),
        follows_clock: bool = False,
        side: Side = "nodes",
        may_finish: bool = False,
    ) -> None:
        """Add a ROS node, named `name` or else after its executable.

        `follows_clock` is for a node that reads the time, which then obeys `use_sim_time`. A node
        that shares a socket with a Gazebo system needs `side="sim"`.
        """
        program = find_program(package, executable)
        if program is None:
            apt_name = f"ros-jazzy-{package.replace('_', '-')}"
            raise InputError(f"{package} is not installed here (on Ubuntu it is {apt_name})")
        name = name or executable
        label = f"{namespace}/{name}".strip("/")
        values = {key: value for key, value in (parameters or {}).items() if value not in ([], ())}
        if follows_clock:
            values["use_sim_time"] = self.settings["use_sim_time"].switch()
        rules = {"__ns": f"/{namespace.strip('/')}", **(remappings or {})}
        command = [str(program), *arguments, "--ros-args"]
        if name != executable:
            rules["__node"] = name
        for rule in rules.items():
            command += ["-r", ":=".join(rule)]
        if values:
            file_name = f"parameters/{len(self.processes)}_{ros_name(label)}.yaml"
            command += ["--params-file", str(self.write(file_name, _parameters_text(values)))]
        if self.settings["debug"].switch():
            command += ["--log-level", f"{label.replace('/', '.')}:=debug"]
        self.processes.append(Process(label, tuple(command), side, may_finish))

    def add_robot(
        self,
        model: str,
        urdf: str,
        *,
        namespace: str = "",
        frame_prefix: str = "",
        **viewer_hints: object,
    ) -> None:
        """Publish a model's description, and its TF from the `joint_states` in its namespace."""
        stock = self.settings["state_publisher"].choice(("simrig", "stock")) == "stock"
        parameters = {
            "robot_description": urdf,
            "frame_prefix": frame_prefix,
            "publish_frequency": 200.0,
        }
        if stock:
            # Or it drops each state whose stamp has not advanced, as while the run is paused.
            parameters["ignore_timestamp"] = True
        self.add_node(
            *(("robot_state_publisher",) * 2 if stock else ("simrig_gazebo", "state_publisher")),
            parameters,
            namespace=namespace,
            follows_clock=stock,
        )
        description_topic = in_namespace(namespace, "robot_description")
        self.wait_for("message", description_topic)
        self.viewer["robots"].append(
            {
                "name": model,
                "description_topic": description_topic,
                "joint_states_topic": in_namespace(namespace, "joint_states"),
                "frame_prefix": frame_prefix,
                **viewer_hints,
            }
        )

    def expect_system(self, kind: str, model: str) -> None:
        """End the run, naming the system, if a model's Python system fails or never loads."""
        self.systems.append(system_name(kind, model))

    def wait_for(
        self,
        kind: Literal["message", "subscriber", "service", "port"],
        name: str,
        *,
        unless_paused: bool = False,
        side: Side = "nodes",
    ) -> None:
        """Hold `ready` back until there is a message on a topic, a subscriber, and so on.

        `side` is that of the node that is waited for.
        """
        if not (unless_paused and self.settings["paused"].switch()):
            self.waits.append(Wait(kind, name, side))


def in_namespace(namespace: str, name: str) -> str:
    """Return a relative topic's or service's full name."""
    return "/" + f"{namespace}/{name}".strip("/")


def _parameters_text(values: Mapping[str, object]) -> str:
    # JSON is YAML with every string quoted, so ROS never takes one for a number or a switch.
    document = {"/**": {"ros__parameters": values}}
    return json.dumps(document, indent=1, ensure_ascii=False, default=os.fspath)
