"""Which process runs which node. Nodes share hosts, so that more robots need no more processes."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from simrig_bringup.installed import find_program
from simrig_bringup.nodes import Node
from simrig_bringup.process import Process
from simrig_bringup.with_gazebo import set_aside
from simrig_core.errors import InputError
from simrig_core.files import write_file
from simrig_core.names import ros_name
from simrig_description.bridge_config import read_bridge_config
from simrig_ros.dds import profile_variables
from simrig_ros.host_file import Guest, failure_file, write_host_file

HOSTED = {
    # What steers a robot or the run. Nothing here computes for long, which would delay commands.
    "simrig_gazebo/world": ("control", "simrig_gazebo.world_node:WorldNode"),
    "simrig_puppet/puppet": ("control", "simrig_puppet.node:PuppetNode"),
    "simrig_dance/dance": ("control", "simrig_dance.node:DanceNode"),
    "simrig_marine/driver": ("control", "simrig_marine.driver:Driver"),
    "simrig_marine/sea": ("control", "simrig_marine.sea.node:SeaNode"),
    "simrig_walker/walker": ("control", "simrig_walker.node:WalkerNode"),
    "simrig_wheels/drive": ("control", "simrig_wheels.node:DriveNode"),
    "simrig_tug/tug_driver": ("control", "simrig_tug.driver:TugDriver"),
    "simrig_navigator/navigator": ("control", "simrig_navigator.node:NavigatorNode"),
    "simrig_web/deadman": ("control", "simrig_web.deadman:Deadman"),
    # Streams of messages that are only converted.
    "simrig_gazebo/topic_bridge": ("topics", "simrig_gazebo.bridge.node:TopicBridge"),
    "simrig_gazebo/state_publisher": ("topics", "simrig_gazebo.state_publisher:StatePublisher"),
    # What takes long over a frame or a mesh, and the monitor, which must see whatever takes
    # commands from outside, as a user's node does. They join `topics` if that carries no command.
    "simrig_camera/relay": ("watch", "simrig_camera.relay:Relay"),
    "simrig_camera/real_camera": ("watch", "simrig_camera.real_camera:RealCamera"),
    "simrig_gazebo/scene_publisher": ("watch", "simrig_gazebo.scene.node:ScenePublisher"),
    "simrig_record/recorder": ("watch", "simrig_record.recorder:Recorder"),
    "simrig_record/player": ("watch", "simrig_record.player:Player"),
    "simrig_bringup/monitor": ("watch", "simrig_bringup.monitor:Monitor"),
    # What can compute for seconds.
    "simrig_footprint/footprint_checker": (
        "checks",
        "simrig_footprint.nodes.checker:FootprintChecker",
    ),
    "simrig_footprint/map_publisher": (
        "watch",
        "simrig_footprint.nodes.map_publisher:MapPublisher",
    ),
}
"""Each program's host and class. Any other node is a process of its own."""

_SEND_LARGE_MESSAGES = ("topic_bridge", "relay", "real_camera", "player")


def processes_for(
    nodes: Sequence[Node], run_dir: Path, *, use_sim_time: bool, debug: bool
) -> list[Process]:
    """Return the processes that run these nodes, and write their files in `run_dir`.

    Raises InputError if a node's package is not installed.
    """
    processes = []
    hosts: dict[str, list[tuple[Node, Guest]]] = {}
    joins = {} if _bridges_commands(nodes) else {"watch": "topics"}
    for number, node in enumerate(nodes):
        file = run_dir / "parameters" / f"{number}_{ros_name(node.label)}.yaml"
        arguments = _arguments(node, file, use_sim_time)
        if node.program in HOSTED:
            host, node_class = HOSTED[node.program]
            guest = Guest(node.label, node_class, arguments)
            hosts.setdefault(joins.get(host, host), []).append((node, guest))
        else:
            processes.append(_alone(node, [*arguments, *_log_levels([node], debug)]))
    return [*(_host(name, guests, run_dir, debug) for name, guests in hosts.items()), *processes]


def _bridges_commands(nodes: Sequence[Node]) -> bool:
    """Whether simrig's bridge takes anything to Gazebo, which slow neighbours would delay."""
    bridges = (node for node in nodes if node.program == "simrig_gazebo/topic_bridge")
    files = (Path(str(bridge.parameters["config_file"])) for bridge in bridges)
    return any(entry.to_gz for file in files for entry in read_bridge_config(file))


def _alone(node: Node, arguments: list[str]) -> Process:
    program = find_program(node.package, node.executable)
    if program is None:
        apt_name = f"ros-jazzy-{node.package.replace('_', '-')}"
        raise InputError(f"{node.package} is not installed here (on Ubuntu it is {apt_name})")
    return Process(
        node.label,
        (str(program), *arguments),
        node.side,
        node.may_finish,
        # A stock node keeps the user's search paths: it may be built against ROS's own Gazebo.
        environment={} if node.is_own else set_aside() | profile_variables(),
        nodes=(node,),
    )


def _host(name: str, guests: list[tuple[Node, Guest]], run_dir: Path, debug: bool) -> Process:
    nodes = tuple(node for node, _ in guests)
    file = run_dir / "hosts" / f"{name}.json"
    file.parent.mkdir(exist_ok=True)
    is_large = any(node.executable in _SEND_LARGE_MESSAGES for node in nodes)
    write_host_file(file, [guest for _, guest in guests], sends_large_messages=is_large)
    program = (sys.executable, "-P", "-m", "simrig_ros.host")
    return Process(
        name,
        (*program, str(file), "--ros-args", *_log_levels(nodes, debug)),
        nodes[0].side if len({node.side for node in nodes}) == 1 else "both",
        any(node.may_finish for node in nodes),
        nodes=nodes,
        failure_file=failure_file(file),
    )


def _arguments(node: Node, parameter_file: Path, use_sim_time: bool) -> list[str]:
    """Return a node's command line, and write the parameter file that it names."""
    rules = {"__ns": f"/{node.namespace.strip('/')}", **node.remappings}
    if node.name not in ("", node.executable):
        rules["__node"] = node.name
    arguments = [*node.arguments, "--ros-args"]
    for rule in rules.items():
        arguments += ["-r", ":=".join(rule)]
    values = {key: value for key, value in node.parameters.items() if value not in ([], ())}
    if node.follows_clock:
        values["use_sim_time"] = use_sim_time
    if values:
        # JSON is YAML with every string quoted, so ROS never takes one for a number or a switch.
        document = {"/**": {"ros__parameters": values}}
        text = json.dumps(document, indent=1, ensure_ascii=False, default=os.fspath)
        parameter_file.parent.mkdir(exist_ok=True)
        write_file(parameter_file, text)
        arguments += ["--params-file", str(parameter_file)]
    return arguments


def _log_levels(nodes: Sequence[Node], debug: bool) -> list[str]:
    levels = [f"{node.label.replace('/', '.')}:=debug" for node in nodes] if debug else []
    return [word for level in levels for word in ("--log-level", level)]
