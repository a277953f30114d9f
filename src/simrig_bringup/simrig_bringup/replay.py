"""`simrig replay`: a bag's topics and the viewer, with no Gazebo."""

import json
import os
import pickle
import sys
from dataclasses import dataclass
from pathlib import Path

from simrig_bringup import network
from simrig_bringup.hosting import processes_for
from simrig_bringup.lifetime import claimed_partition, run_variables
from simrig_bringup.nodes import Node
from simrig_bringup.parts import Wait
from simrig_bringup.phases.services import monitor
from simrig_bringup.phases.web import web_server
from simrig_bringup.run_folders import private_folder
from simrig_bringup.supervisor import supervise
from simrig_core.arguments import (
    argument,
    describe_arguments,
    optional,
    positive,
    read_command_line,
    split_command_line,
)
from simrig_core.errors import InputError
from simrig_core.files import write_file
from simrig_core.yaml_reader import Value
from simrig_record.names import PAUSED_TOPIC, REPLAY_TOPICS, SECOND
from simrig_record.player import FASTEST, SLOWEST
from simrig_record.reading.staging import ModelOptions, stage
from simrig_web.options import WebOptions

_READY_TIMEOUT = 120.0


def _speed(value: Value) -> float:
    if not SLOWEST <= (speed := value.number()) <= FASTEST:
        raise value.error(f"speed must be {SLOWEST:g} to {FASTEST:g}, not {value.text()}")
    return speed


@dataclass(frozen=True)
class ReplayOptions:
    """How the bag is played."""

    speed: float = argument("1", _speed, "seconds of the recording in one of the wall clock")
    paused: bool = argument("false", Value.switch, "start paused")
    loop: bool = argument("false", Value.switch, "at the end, begin again (default: pause there)")
    duration: float | None = optional(positive, "end this many wall-clock seconds after `ready`")
    network: str | None = optional(network.own_address, "this machine's IP address, for others")


_ARGUMENTS = (ReplayOptions, ModelOptions, WebOptions)
_USAGE = "usage: simrig replay FILE or FOLDER [name:=value ...]"


def main(argv: list[str]) -> int:
    """Play a bag until Ctrl-C, its `duration` or a failure."""
    if {"-h", "--help"} & set(argv):
        print("\n".join([_USAGE, "", *describe_arguments(*_ARGUMENTS)]))
        return 0
    targets, given = split_command_line(argv, most_targets=1)
    if not targets:
        raise InputError(f"name a recording; {_USAGE}")
    options, model, web = read_command_line(given, *_ARGUMENTS)
    with private_folder() as folder:
        variables = network.environment(options.network, "all") | run_variables(folder)
        # Beside a run, it would give that run's robots old commands.
        with claimed_partition({**os.environ, **variables}):
            nodes = _nodes(Path(targets[0]), options, model, web, folder)
            processes = processes_for(nodes, folder, use_sim_time=True, debug=False)
            supervise(processes, variables | {"PYTHONUNBUFFERED": "1"})
    return 0


def _nodes(
    path: Path, options: ReplayOptions, model: ModelOptions, web: WebOptions, folder: Path
) -> list[Node]:
    server = web_server(web, True, folder)
    show = stage(path.expanduser().absolute(), model, folder / "meshes")
    for remark in show.bag.remarks:
        print(f"note: {remark}", file=sys.stderr)
    write_file(file := folder / "show.pickle", pickle.dumps(show))
    settings = {"speed": options.speed, "paused": options.paused, "loop": options.loop}
    seconds = (show.bag.end - show.bag.start) / SECOND
    offer = {**show.offer, "replay": {**REPLAY_TOPICS, "seconds": seconds}}
    notes = filter(None, (f"replay of {path.name}", f"{seconds:.1f} s", server.ready_note))
    ready = "\n".join([f"ready: {', '.join(notes)}", *server.ready_lines])
    waits = (Wait("message", PAUSED_TOPIC), Wait("service", "/sim/pause"), *server.waits)
    return [
        Node("simrig_record", "player", {"show": file, **settings}),
        *server.nodes,
        monitor(waits, ready, json.dumps(offer), _READY_TIMEOUT, options.duration),
    ]
