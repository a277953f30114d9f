"""Launch: the assembly, and the nodes that every run has, become processes and `ready`."""

import json
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from simrig_bringup import network
from simrig_bringup.hosting import processes_for
from simrig_bringup.installed import MISSING_GAZEBO, find_file, has_gazebo
from simrig_bringup.nodes import Node
from simrig_bringup.options import Options, has_display
from simrig_bringup.parts import Part
from simrig_bringup.phases import script, services
from simrig_bringup.phases.assemble import Assembly
from simrig_bringup.phases.read import Setup
from simrig_bringup.phases.recording import downloads_of, recorder
from simrig_bringup.phases.viewer import viewer_offer
from simrig_bringup.phases.web import deadman, web_server
from simrig_bringup.plan import Plan
from simrig_bringup.process import Process
from simrig_bringup.search_paths import search_paths
from simrig_bringup.tether import PID_VARIABLE
from simrig_core.errors import InputError, SimrigError
from simrig_core.files import write_file
from simrig_core.xml_reader import xml_text
from simrig_core.yaml_reader import Value
from simrig_gazebo.install import GZ_SIM
from simrig_gazebo.step_threads import PID_FILE
from simrig_systems import run_folder

_SET_IN_GAZEBO = {"SDF_PATH": "", "GZ_FILE_PATH": "", "OPENBLAS_MAIN_FREE": "1"}
"""Gazebo and numpy set these as they start. To add a variable moves the C library's list of them,
which crashes gz-transport's thread if that is just reading it. To change one is safe."""


def launch(
    name: str,
    rviz_config: Value,
    setup: Setup,
    assembly: Assembly,
    run_dir: Path,
    *,
    is_scripted: bool,
) -> Plan:
    """Write the run's files, and return its plan."""
    if not has_gazebo():
        raise SimrigError(MISSING_GAZEBO)
    options, role = setup.options, setup.options.role
    world_file, environment = run_dir / "world.sdf", _environment(options, run_dir)
    parts = [
        # It is made first, as Gazebo renders no sensor until the bridge has asked for it.
        services.bridge(assembly, options, run_dir),
        *assembly.parts,
        *services.state_publishers(assembly, options),
        services.controls(assembly, options, world_file),
        services.scene(assembly),
        services.real_camera(options),
        deadman(setup.web, [body.tools for body in assembly.bodies.values()]),
    ]
    downloads = downloads_of(setup.web, run_dir)
    viewer = viewer_offer(name, assembly, options, records=bool(downloads))
    parts.append(recorder(viewer["name"], setup, assembly, run_dir, downloads))
    if role != "sim":
        parts.append(web_server(setup.web, options.use_sim_time, run_dir, downloads))
    if options.rviz:
        words = ("-d", str(find_file(rviz_config, "config/rviz", ".rviz")))
        rviz = Node("rviz2", "rviz2", arguments=words, follows_clock=True, may_finish=True)
        parts.append(Part(nodes=(rviz,)))
    manifest = script.write_manifest(name, assembly, parts, run_dir) if role != "nodes" else {}
    if is_scripted:
        assembly.world.element.append(script.gate(manifest["topics"]))
    write_file(world_file, xml_text(assembly.world.root))
    waits = tuple(
        wait
        for wait in dict.fromkeys(wait for part in parts for wait in part.waits)
        if not (wait.needs_steps and options.paused) and (role != "sim" or wait.side == "sim")
    )
    notes = ["role sim"] if role == "sim" else [part.ready_note for part in parts]
    ready = f"ready: {', '.join(filter(None, dict.fromkeys([name, *notes])))}"
    ready = "\n".join([ready, *(line for part in parts for line in part.ready_lines)])
    offer = "" if role == "sim" else json.dumps(viewer)
    monitor = services.monitor(waits, ready, offer, options.ready_timeout, options.duration)
    monitor = replace(monitor, name="sim_monitor") if role == "sim" else monitor
    nodes = (*(node for part in parts for node in part.nodes), monitor)
    for label, count in Counter(node.label for node in nodes).items():
        if count > 1:
            raise InputError(f"two nodes would be named /{label}; rename a robot or a topic")
    nodes = tuple(node for node in nodes if role == "all" or node.side in (role, "both"))
    # Gazebo is first, because it is the slowest to start.
    processes = (
        *(() if role == "nodes" else _gazebo(options, world_file)),
        *processes_for(nodes, run_dir, use_sim_time=options.use_sim_time, debug=options.debug),
    )
    return Plan(
        name, run_dir, assembly.world, world_file, nodes, processes, environment, waits, viewer
    )


def _environment(options: Options, run_dir: Path) -> dict[str, str]:
    variables = network.environment(options.network, options.role)
    variables |= {run_folder.VARIABLE: str(run_dir), "PYTHONUNBUFFERED": "1"}
    # No node multiplies large matrices, and numpy's idle threads spin while each one starts.
    variables["OPENBLAS_NUM_THREADS"] = "1"
    variables |= {name: os.environ.get(name, value) for name, value in _SET_IN_GAZEBO.items()}
    return variables | search_paths({**os.environ, **variables})


def _gazebo(options: Options, world_file: Path) -> list[Process]:
    headless = not has_display() if options.headless is None else options.headless
    gui = has_display() and not headless if options.gui is None else options.gui
    gz_sim = (*GZ_SIM, "-v", "4" if options.debug else "1")
    flags = ["-r"] * (not options.paused) + ["--headless-rendering"] * headless
    if options.seed is not None:  # For plugins. Gazebo takes a signed int, and 0 for none.
        flags += ["--seed", str(options.seed % (2**31 - 1) + 1)]
    hint = "`./simrig doctor` tests whether Gazebo can render here"
    server = Process("gazebo", (*gz_sim, "-s", *flags, str(world_file)), "sim", hint=hint)
    server = replace(server, environment={PID_VARIABLE: str(world_file.with_name(PID_FILE))})
    return [server] + [Process("gazebo_gui", (*gz_sim, "-g"), "sim", True, hint)] * gui
