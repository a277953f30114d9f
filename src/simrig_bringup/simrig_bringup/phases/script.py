"""What a run tells a script about itself, and the gate of a run that a script has started."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from simrig_bringup.parts import Part
from simrig_bringup.phases.assemble import Assembly
from simrig_bringup.phases.sensors import sensors_by_model
from simrig_core.files import write_file
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import select
from simrig_description.systems import python_system, set_priority
from simrig_systems.lockstep import MANIFEST, MODULE, PRIORITY

_RESET_PROOF = {
    *("Physics", "UserCommands", "SceneBroadcaster", "PythonSystemLoader", "ApplyLinkWrench"),
    *("Sensors", "Imu", "NavSat", "Contact", "JointStatePublisher", "OdometryPublisher"),
    *("ForceTorque", "Magnetometer", "AirPressure"),
    *("DiffDrive", "Thruster", "Hydrodynamics", "ShaderParam"),
    *("AckermannSteering", "MecanumDrive", "VelocityControl"),
}
"""The systems that are known to work after a reset. Buoyancy, for one, does not."""


def write_manifest(
    name: str, assembly: Assembly, parts: Sequence[Part], run_dir: Path
) -> dict[str, Any]:
    """Write what `simrig.Simulation` reads, and return it."""
    sensors = sensors_by_model(assembly.sensors)
    robots = {
        part.name: {"urdf": part.body.urdf, "sensors": sensors.get(part.name, []), **part.controls}
        for part in parts
        if part.body
    }
    manifest = {
        "name": name,
        "domain_id": os.environ.get("ROS_DOMAIN_ID") or "0",
        "viewer_url": "".join(part.viewer_url for part in parts),
        "step_ns": assembly.world.step_ns,
        "topics": sorted({t for specs in sensors.values() for s in specs for t in s["topics"]}),
        "joint_states": {
            n: b.gz_joint_states for n, b in assembly.bodies.items() if b.gz_joint_states
        },
        "survives_reset": _survives_reset(assembly),
        "robots": robots,
        "sea": assembly.sea,
    }
    write_file(run_dir / MANIFEST, json.dumps(manifest))
    return manifest


def _survives_reset(assembly: Assembly) -> bool:
    world = assembly.world.element
    plugins = select(world, ".//plugin[not(ancestor::gui)]")
    systems = {plugin.get("name", "").rpartition("::")[2] for plugin in plugins}
    # simrig floats every other model of the world's file itself.
    if not any(part.buoyancy for part in assembly.parts) and world.find("include") is None:
        systems.discard("Buoyancy")
    return systems <= _RESET_PROOF


def gate(topics: Sequence[str]) -> Element:
    """Return the gate's plugin. In the world's file, it misses no sensor's first sample."""
    set_priority(plugin := python_system(MODULE), PRIORITY)
    for topic in topics:
        add_element(plugin, "topic", topic)
    return plugin
