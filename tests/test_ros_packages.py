"""A run beside other ROS packages: their nodes, their Gazebo systems and their models."""

import json
import os
import shutil
from pathlib import Path

import pytest
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage

from simrig_bringup.installed import find_program, shipped
from simrig_bringup.scenario import load_scenario
from simrig_core.waiting import wait_until
from simrig_ros.conversions import to_seconds
from simrig_tests.run import Run
from simrig_tests.vendored import add_package, gazebo_system, prepended, vendored_shell

STOCK = "robot_state_publisher"

WORLD = """
<sdf version="1.11"><world name="yard">
  <plugin filename="in_lib" name="gz::sim::systems::Contact"/>
  <plugin filename="exported" name="gz::sim::systems::ApplyLinkWrench"/>
  <include><uri>model://ground_plane</uri></include>
</world></sdf>
"""


def test_a_stock_node_is_planned_with_the_vendored_gazebo_and_for_any_stamp(tmp_path, monkeypatch):
    # Planning only looks whether the program is there.
    add_package(tmp_path, STOCK)
    (folder := tmp_path / "lib" / STOCK).mkdir(parents=True)
    (folder / STOCK).touch()
    shell = prepended(vendored_shell(tmp_path, with_simulator=True), AMENT_PREFIX_PATH=tmp_path)
    for name, value in shell.items():
        monkeypatch.setenv(name, value)
    (run_dir := tmp_path / "run").mkdir()
    plan = load_scenario("pabi").plan({"gui": "false", "state_publisher": "stock"}, run_dir)
    (node,) = (process for process in plan.processes if process.name == STOCK)
    for name in ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "GZ_CONFIG_PATH"):
        assert node.environment[name] == shell[name] != plan.environment[name]
    file = Path(node.command[node.command.index("--params-file") + 1])
    assert json.loads(file.read_text())["/**"]["ros__parameters"]["ignore_timestamp"] is True


@pytest.mark.skipif(not find_program(STOCK, STOCK), reason=f"{STOCK} is not installed")
def test_the_stock_publisher_takes_a_state_whose_stamp_has_not_advanced():
    with Run("pabi", state_publisher="stock") as run:
        state = run.ros.listen("/joint_states", JointState).next()
        run.pause()
        state.header.stamp.sec, state.header.stamp.nanosec = 0, 1  # Before the run's first.
        transforms = run.ros.listen("/tf", TFMessage)

        def has_followed():
            run.ros.publish("/joint_states", state)
            latest = transforms.count and transforms.latest().transforms[0]
            return latest and to_seconds(latest.header.stamp) == to_seconds(state.header.stamp)

        wait_until(has_followed, "TF for a joint state whose stamp has not advanced")


def test_gazebo_loads_systems_from_a_prefixs_lib_and_from_an_export(tmp_path):
    share = add_package(tmp_path, "tools", '<gazebo_ros plugin_path="${prefix}/systems"/>')
    copies = {
        tmp_path / "lib/libin_lib.so": "contact",
        share / "systems/libexported.so": "apply-link-wrench",
    }
    for copy, system in copies.items():
        copy.parent.mkdir()
        shutil.copy(gazebo_system(system), copy)
    (world := tmp_path / "yard.sdf").write_text(WORLD)
    shell = prepended(
        dict(os.environ), AMENT_PREFIX_PATH=tmp_path, LD_LIBRARY_PATH=tmp_path / "lib"
    )
    with Run("pabi", env=shell, world=world) as run:
        assert {*map(str, copies)} <= {part.path for part in run.process("gz sim").memory_maps()}
        assert "Failed to load" not in run.program.output


@pytest.mark.parametrize("attribute", ["gazebo_model_path", "gazebo_media_path"])
def test_exported_folders_come_after_the_users_and_simrigs(tmp_path, monkeypatch, attribute):
    share = add_package(tmp_path, "props", f'<gazebo_ros {attribute}="${{prefix}}/models"/>')
    add_package(tmp_path, "broken", "<gazebo_ros")
    monkeypatch.setenv("AMENT_PREFIX_PATH", f"{tmp_path}:{os.environ['AMENT_PREFIX_PATH']}")
    monkeypatch.setenv("GZ_SIM_RESOURCE_PATH", "/my/models")
    monkeypatch.setenv("GZ_SIM_SYSTEM_PLUGIN_PATH", "/my/systems")
    variables = load_scenario("pabi").plan({"gui": "false"}, tmp_path).environment
    folders = variables["GZ_SIM_RESOURCE_PATH"].split(":")
    assert folders[0] == "/my/models"
    assert folders.index(str(shipped("models"))) < folders.index(str(share / "models"))
    assert variables["GZ_SIM_SYSTEM_PLUGIN_PATH"].startswith("/my/systems:")
