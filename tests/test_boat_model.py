"""Composed folders under a bare `gz sim`: moved, renamed, and with nothing but the bridge."""

import math
import os
import shutil
import subprocess

import pytest

from simrig_bringup.installed import checkout, find_program, shipped
from simrig_composer.folder import vehicle_files, write_folder
from simrig_composer.vehicle import resolve
from simrig_core.waiting import wait_until
from simrig_description.bridge_config import bridge_config_text
from simrig_ros.client import Client
from simrig_ros.domains import private_domain
from simrig_tests.run import BareGazebo, Program
from simrig_tests.sailing import Pilot, archimedes, boat_config, draft_of, pose_of

TILT = math.radians(20)
STARTS = {
    "blueboat": "0 0 0.1 0 0 0",
    "loaded": "0 5 0 0 0 0",
    "rolled": f"0 10 0 {TILT} 0 0",
    "pitched": f"0 15 0 0 {TILT} 1",
    "sluggish": "0 20 0.2 0.2 0.2 0",
    "released": "0 25 0.1 0.1 0 0",
    "rov": "0 30 -2 0.3 0 0",
}
WORLD = """<sdf version="1.11"><world name="bare">
  <physics name="longest" type="dart">
    <max_step_size>0.004</max_step_size><real_time_factor>0</real_time_factor>
  </physics>
  <plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>
  {}
</world></sdf>"""


def compose_all(folder):
    """Write every folder but `blueboat`, which the build has installed. Return the bridge file."""
    plain = boat_config(folder / "plain.yaml")
    added_mass = "hydrodynamics: {xDotU: -6.8, yDotV: -6.9, zDotW: -7, kDotP: -0.9, mDotQ: -0.55}"
    configs = dict.fromkeys(STARTS, plain) | {
        "loaded": boat_config(folder / "a.yaml", parts=["{slot: payload, type: payload_15kg}"]),
        "sluggish": boat_config(folder / "b.yaml", more=added_mass),
        "rov": shipped("config", "vehicles", "bluerov2.yaml"),
    }
    vehicles = [resolve(config, name=name) for name, config in configs.items()]
    for vehicle in vehicles[1:]:
        write_folder(vehicle_files(vehicle), folder / "first" / vehicle.name)
    released = folder / "first/released"
    shutil.rmtree(released)
    shutil.copytree(checkout() / "src/simrig_composer/test/version_1/blueboat", released)
    for file in (released / "model.sdf", released / "blueboat.gazebo.urdf"):
        text = file.read_text().replace("model://blueboat", "model://released")
        file.write_text(text.replace("/blueboat/", "/released/"))
    (folder / "first").rename(folder / "moved here")
    return bridge_config_text(vehicle.topics.odometry for vehicle in vehicles)


@pytest.fixture(scope="module")
def sea(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sea")
    (folder / "bridge.yaml").write_text(compose_all(folder))
    includes = (
        f"<include><uri>model://{name}</uri><name>my {name}</name><pose>{pose}</pose></include>"
        for name, pose in STARTS.items()
    )
    (folder / "bare.sdf").write_text(WORLD.format("\n".join(includes)))
    bridge = (find_program("simrig_gazebo", "topic_bridge"), "--ros-args", "-p")
    with private_domain() as domain, Client(domain) as ros:
        env = os.environ | {
            "ROS_DOMAIN_ID": str(domain),
            "GZ_PARTITION": f"simrig-test-{os.getpid()}-{domain}",
            "GZ_SIM_RESOURCE_PATH": f"{folder / 'moved here'}:{os.environ['GZ_SIM_RESOURCE_PATH']}",
        }
        with (
            Program(*bridge, f"config_file:={folder / 'bridge.yaml'}", env=env),
            BareGazebo("-s", "-r", folder / "bare.sdf", env=env),
        ):
            pilots = {name: Pilot(ros, name) for name in STARTS}
            pilots["rov"].at(31)
            ends = {name: pilot.odometry.latest() for name, pilot in pilots.items()}
            dive = pilots["rov"].odometry.messages
            current = ("-t", "/ocean_current", "-m", "gz.msgs.Vector3d", "-p", "y: 0.4")

            def is_carried():
                subprocess.run(["gz", "topic", *current], env=env, check=True)
                return pilots["loaded"].after(6).twist.twist.linear.y > 0.39

            wait_until(is_carried, "the current of Gazebo's own topic")
    return ends, dive


@pytest.mark.parametrize(
    ("name", "mass"),
    [
        ("blueboat", 14.5),
        ("loaded", 29.5),
        ("rolled", 14.5),
        ("pitched", 14.5),
        ("sluggish", 14.5),
        ("released", 14.5),
    ],
)
def test_a_boat_comes_to_rest_upright_at_archimedes_draft(sea, name, mass):
    odometry = sea[0][name]
    assert draft_of(odometry) == pytest.approx(archimedes(mass), abs=0.001)
    assert pose_of(odometry).rpy[:2] == pytest.approx((0, 0), abs=0.002)
    assert abs(odometry.twist.twist.linear.z) < 1e-4


def test_a_neutral_submersible_rights_itself_and_keeps_its_depth_for_30_s(sea):
    centre_of_mass = (0.002, 0, 0.138)
    start = -2 + 0.138 * math.cos(0.3)
    depths = [pose_of(odometry).apply(centre_of_mass)[2] for odometry in sea[1]]
    assert len(depths) > 100
    assert depths == pytest.approx([start] * len(depths), abs=0.02)
    assert pose_of(sea[0]["rov"]).rpy[:2] == pytest.approx((0, 0), abs=0.002)
