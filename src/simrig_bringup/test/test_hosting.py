"""Which process runs which node."""

import inspect
import json
import pkgutil
from pathlib import Path

import pytest

from simrig_bringup.hosting import HOSTED, processes_for
from simrig_bringup.installed import find_program
from simrig_bringup.lifetime import failure
from simrig_bringup.nodes import Node
from simrig_core.errors import InputError
from simrig_ros.host_file import read_host_file

PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"


def hosted(folder, *nodes, debug=False):
    return {p.name: p for p in processes_for(nodes, folder, use_sim_time=True, debug=debug)}


def boat(name):
    driver = Node("simrig_marine", "driver", namespace=name, side="sim")
    return driver, Node("simrig_gazebo", "state_publisher", namespace=name)


@pytest.mark.parametrize("program", HOSTED)
def test_a_hosted_node_takes_rclpys_options_and_can_be_started_alone(program):
    assert find_program(*program.split("/"))
    parameters = inspect.signature(pkgutil.resolve_name(HOSTED[program][1])).parameters
    assert [each.kind for each in parameters.values()] == [inspect.Parameter.VAR_KEYWORD]


def test_32_boats_take_as_many_processes_as_one(tmp_path):
    fleet = hosted(tmp_path, *(node for number in range(32) for node in boat(f"b{number}")))
    assert fleet.keys() == hosted(tmp_path, *boat("gull")).keys()
    assert (len(fleet["control"].nodes), fleet["control"].side) == (32, "sim")


def test_a_hosted_node_gets_its_name_parameters_and_remappings(tmp_path):
    values = {"model": "1", "none": []}
    node = Node("simrig_puppet", "puppet", values, "strings", "arm", {"a": "b"}, follows_clock=True)
    assert "arm.strings:=debug" in hosted(tmp_path, node, debug=True)["control"].command
    (guest,), _ = read_host_file(tmp_path / "hosts/control.json")
    assert {"__ns:=/arm", "__node:=strings", "a:=b"} <= set(guest.arguments)
    written = json.loads(Path(guest.arguments[-1]).read_text())["/**"]["ros__parameters"]
    assert written == {"model": "1", "use_sim_time": True}


@pytest.mark.parametrize(("direction", "host"), [("GZ_TO_ROS", "topics"), ("ROS_TO_GZ", "watch")])
def test_frames_never_share_a_process_with_commands(tmp_path, direction, host):
    (file := tmp_path / "bridge.yaml").write_text(
        f"- {{topic_name: /cmd_vel, direction: {direction},"
        " ros_type_name: geometry_msgs/msg/Twist, gz_type_name: gz.msgs.Twist}"
    )
    relay = Node("simrig_camera", "relay")
    processes = hosted(
        tmp_path, relay, Node("simrig_gazebo", "topic_bridge", {"config_file": file})
    )
    assert relay in processes[host].nodes
    assert read_host_file(tmp_path / f"hosts/{host}.json")[1]


def test_a_stock_node_is_a_process_that_greets_the_whole_domain(tmp_path, monkeypatch):
    # Planning only looks whether the program is there.
    for name in ("share/ament_index/resource_index/packages/rviz2", "lib/rviz2/rviz2"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    monkeypatch.delenv(PROFILE, raising=False)
    profile = hosted(tmp_path, Node("rviz2", "rviz2"))["rviz2"].environment[PROFILE]
    assert "maxInitialPeersRange" in Path(profile).read_text()
    monkeypatch.setenv(PROFILE, "mine.xml")
    assert PROFILE not in hosted(tmp_path, Node("rviz2", "rviz2"))["rviz2"].environment


def test_a_missing_stock_package_is_named(tmp_path):
    with pytest.raises(InputError, match="ros-jazzy-no-such"):
        hosted(tmp_path, Node("no_such", "node"))


def test_a_dead_host_is_named_with_its_nodes_and_a_failed_node_alone(tmp_path):
    host = hosted(tmp_path, *boat("gull"), *boat("tern"))["control"]
    assert str(failure(host, -9)) == (
        "process 'control' was killed by signal 9 (Killed); it hosted gull/driver, tern/driver"
    )
    host.failure_file.write_text("tern/driver")
    assert str(failure(host, 1)) == "node 'tern/driver' failed"
