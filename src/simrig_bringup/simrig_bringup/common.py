"""What every scenario has, whatever its kind: Gazebo, its controls, the bridge and the monitor."""

import json
import os

from simrig_bringup import arguments, network
from simrig_bringup.controls import add_controls
from simrig_bringup.gazebo_install import GZ_SIM
from simrig_bringup.hosting import processes_for
from simrig_bringup.installed import MISSING_GAZEBO, find_file, has_gazebo
from simrig_bringup.plan import Plan
from simrig_bringup.process import Process
from simrig_bringup.scenarios import web
from simrig_bringup.scenarios.scene import add_scene
from simrig_bringup.scenarios.world_parts import add_world_parts
from simrig_bringup.search_paths import set_search_paths
from simrig_core.errors import SimrigError
from simrig_core.xml_reader import xml_text
from simrig_core.yaml_reader import Value
from simrig_description.bridge_config import BridgeEntry, Direction, bridge_config_text
from simrig_systems import run_folder

ARGUMENTS = (*arguments.COMMON, *web.ARGUMENTS)


def complete(plan: Plan, rviz_config: Value) -> None:
    """Add the common parts to a plan that its kind's planner has filled in."""
    role = plan.settings["role"].choice(("all", "sim", "nodes"))
    plan.environment |= network.environment(plan.settings["network"], role)
    plan.environment |= {run_folder.VARIABLE: str(plan.run_dir), "PYTHONUNBUFFERED": "1"}
    # No node multiplies large matrices, and numpy's idle threads spin while each one starts.
    plan.environment["OPENBLAS_NUM_THREADS"] = "1"
    add_world_parts(plan)
    add_controls(plan)
    _add_gazebo(plan)
    _add_bridge(plan)
    add_scene(plan)
    web.add_web(plan)
    if plan.settings["rviz"].switch():
        config = str(find_file(rviz_config, "config/rviz", ".rviz"))
        plan.add_node(
            "rviz2", "rviz2", arguments=("-d", config), follows_clock=True, may_finish=True
        )
    _add_monitor(plan, role)
    set_search_paths(plan)
    if role != "all":
        plan.processes = [p for p in plan.processes if p.side in (role, "both")]
        plan.nodes = [node for node in plan.nodes if node.side in (role, "both")]
    switches = {name: plan.settings[name].switch() for name in ("use_sim_time", "debug")}
    plan.processes += processes_for(plan.nodes, plan.run_dir, **switches)


def _add_gazebo(plan: Plan) -> None:
    settings = plan.settings
    if not has_gazebo():
        raise SimrigError(MISSING_GAZEBO)
    display = arguments.has_display()
    headless = not display if settings["headless"].is_null else settings["headless"].switch()
    gui = display and not headless if settings["gui"].is_null else settings["gui"].switch()
    if gui and not display:
        raise settings["gui"].error("gui:=true needs a display, and DISPLAY is not set")

    if not settings["real_time_factor"].is_null:
        plan.world.set_real_time_factor(settings["real_time_factor"].number(at_least=0))
    plan.write(plan.world_file.name, xml_text(plan.world.root))
    folders = [os.environ.get("GZ_SIM_RESOURCE_PATH", ""), *map(str, plan.resource_paths)]
    plan.environment["GZ_SIM_RESOURCE_PATH"] = ":".join(filter(None, folders))

    gz_sim = (*GZ_SIM, "-v", "4" if settings["debug"].switch() else "1")
    server = (
        *gz_sim,
        "-s",
        *(() if settings["paused"].switch() else ("-r",)),
        *(("--headless-rendering",) if headless else ()),
        str(plan.world_file),
    )
    hint = "`./simrig doctor` tests whether Gazebo can render here"
    # First, because it is the slowest to start.
    plan.processes.insert(0, Process("gazebo", server, "sim", hint=hint))
    if gui:
        plan.processes.append(Process("gazebo_gui", (*gz_sim, "-g"), "sim", True, hint))


def _add_bridge(plan: Plan) -> None:
    # The world's own clock: Gazebo leaves /clock alone if it finds another publisher there.
    clock = BridgeEntry(
        "/clock",
        f"/world/{plan.world.name}/clock",
        "rosgraph_msgs/msg/Clock",
        "gz.msgs.Clock",
        Direction.GZ_TO_ROS,
    )
    entries = [clock, *(e for e in dict.fromkeys(plan.bridge) if e.ros_topic != "/clock")]
    config = plan.write("bridge.yaml", bridge_config_text(entries))
    rate = plan.settings["clock_rate"].number(at_least=1)
    if plan.settings["bridge"].choice(("simrig", "stock")) == "stock":
        plan.add_node("ros_gz_bridge", "parameter_bridge", {"config_file": config})
    else:
        plan.add_node("simrig_gazebo", "topic_bridge", {"config_file": config, "clock_rate": rate})
    plan.wait_for("message", "/clock")


def _add_monitor(plan: Plan, role: str) -> None:
    duration = plan.settings["duration"]
    waits = [wait for wait in plan.waits if role != "sim" or wait.side == "sim"]
    notes = [f"role {role}"] if role == "sim" else plan.ready_notes
    parameters = {
        "waits": list(dict.fromkeys(f"{wait.kind} {wait.name}" for wait in waits)),
        "ready_line": ", ".join([f"ready: {plan.name}", *notes]),
        "ready_timeout": plan.settings["ready_timeout"].number(at_least=0),
        "duration": 0.0 if duration.is_null else duration.number(above=0),
        "scenario": "" if role == "sim" else json.dumps({"name": plan.name, **plan.viewer}),
    }
    name = "sim_monitor" if role == "sim" else "monitor"
    plan.add_node("simrig_bringup", "monitor", parameters, name=name, side="both", may_finish=True)
