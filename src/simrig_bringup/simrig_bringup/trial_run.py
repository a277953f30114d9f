"""A few seconds of real Gazebo in a partition of its own, for `simrig doctor`."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from simrig_bringup.tether import tethered
from simrig_core.errors import SimrigError
from simrig_core.waiting import wait_until
from simrig_core.xml_reader import parse_xml, xml_text
from simrig_description.systems import python_system
from simrig_description.world_draft import World
from simrig_gazebo.bindings import message_type, transport
from simrig_gazebo.install import GZ_SIM
from simrig_puppet.body import KIND
from simrig_systems import run_folder

PATIENCE = 60.0
"""Wall-clock seconds."""

_TOPIC = "/trial/image"
_WORLD = f"""
<sdf version="1.11"><world name="trial"><model name="probe"><link name="link">
  <visual name="red_wall">
    <pose>1 0 0 0 0 0</pose>
    <geometry><box><size>0.1 9 9</size></box></geometry>
    <material><diffuse>0 0 0 1</diffuse><emissive>1 0 0 1</emissive></material>
  </visual>
  <sensor name="camera" type="camera">
    <topic>{_TOPIC}</topic>
    <update_rate>10</update_rate>
    <camera><image><width>32</width><height>32</height></image></camera>
  </sensor>
</link></model></world></sdf>
"""


def trial_run(*, with_camera: bool) -> str | None:
    """Run a Python system, and a camera if asked. Return what went wrong, or None."""
    world = World(parse_xml(_WORLD, "the trial world"))
    next(world.element.iter("model")).append(python_system("simrig_puppet.system"))
    if with_camera:
        world.require_system("Sensors")
    with tempfile.TemporaryDirectory(prefix="simrig-", dir="/tmp") as folder:
        os.environ.update(
            {"GZ_PARTITION": Path(folder).name, "GZ_IP": "127.0.0.1", run_folder.VARIABLE: folder}
        )
        world_file, log = Path(folder, "world.sdf"), Path(folder, "log")
        world_file.write_text(xml_text(world.root))
        heartbeat = run_folder.run_file(run_folder.system_name(KIND, "probe"), ".status")
        pictures: list[Any] = []
        node = transport.Node()
        node.subscribe(message_type("Image"), _TOPIC, pictures.append)
        command = (*GZ_SIM, "-sr", "--headless-rendering")
        with log.open("w") as output:
            gazebo = subprocess.Popen(
                tethered((*command, str(world_file))), stdout=output, stderr=output
            )

        def has_worked() -> bool:
            if gazebo.poll() is not None:
                raise SimrigError(f"Gazebo ended with status {gazebo.returncode}")
            if with_camera:
                return any(i.data[0] > 200 and i.data[1] < 50 for i in list(pictures))
            return bool(heartbeat and heartbeat.exists() and not heartbeat.read_text())

        try:
            wait_until(has_worked, "a picture" if with_camera else "a Python system", PATIENCE)
        except SimrigError as error:
            said = [line for line in log.read_text(errors="replace").splitlines() if "Err" in line]
            return f"{error} ({said[0].strip()})" if said else str(error)
        finally:
            node.unsubscribe(_TOPIC)
            gazebo.kill()
            gazebo.wait()
    return None
