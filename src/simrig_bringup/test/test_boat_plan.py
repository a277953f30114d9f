"""What the boat scenario plans, with no simulator."""

import contextlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree

from simrig_bringup.installed import shipped
from simrig_bringup.scenario import load_scenario
from simrig_core.errors import InputError

BLUEBOAT = shipped("config", "vehicles", "blueboat.yaml").read_text()
BUOYANCY = '<plugin filename="gz-sim-buoyancy-system" name="gz::sim::systems::Buoyancy">{}</plugin>'


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("stock.yaml").write_text(BLUEBOAT + "hydrostatics: gazebo")
    (tmp_path / "run").mkdir()
    return lambda **given: load_scenario("boat").plan(given, tmp_path / "run")


def lifted(planned):
    """Return what the world's Buoyancy system is enabled on, or None if there is no such system."""
    plugins = planned.world.element.xpath("plugin[contains(@name, 'Buoyancy')]")
    return plugins[0].xpath("enable/text()") if plugins else None


def systems(planned):
    return next(node.parameters["systems"] for node in planned.nodes if node.label == "world")


def test_arguments_reach_the_world_and_the_model(plan):
    planned = plan(name="gull", x="3", z="1", yaw="90deg", wind="5,-2", current="0.5")
    (pose,) = planned.world.element.xpath("model[@name='gull']/pose/text()")
    assert [float(word) for word in pose.split()] == pytest.approx([3, 0, 1, 0, 0, 1.571], abs=1e-3)
    model = etree.parse(planned.world_file)
    assert model.xpath("//wind/text() | //default_current/text()") == ["5 -2 0", "0.5 0 0"]
    assert systems(planned) == ["hydrostatics of gull"]
    assert lifted(planned) is None


def test_stock_buoyancy_lifts_that_names_hull_alone(plan):
    planned = plan(config_file="stock.yaml", name="gull")
    assert (lifted(planned), systems(planned)) == (["gull::hull_displacement"], [])


@pytest.mark.parametrize(
    ("enable", "config", "expected"),
    [
        ("", "blueboat", ["raft"]),
        ("<enable>blueboat::hull_displacement</enable>", "blueboat", None),
        ("<enable>raft</enable>", "stock.yaml", ["raft", "blueboat::hull_displacement"]),
    ],
)
def test_a_worlds_own_buoyancy_never_lifts_a_boat_twice(plan, enable, config, expected):
    content = f'{BUOYANCY.format(enable)}<model name="raft"><link name="deck"/></model>'
    Path("lake.sdf").write_text(f'<sdf version="1.11"><world name="lake">{content}</world></sdf>')
    assert lifted(plan(world="lake.sdf", config=config)) == expected


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"config": "dinghy"}, "valid: blueboat, bluerov2, survey_boat, or a file"),
        ({"name": "my boat"}, "ROS cannot use the name 'my boat'"),
        ({"wind": "1,2,3,4"}, "wind must be x, x,y or x,y,z"),
        ({"wind": "3", "config": "stock.yaml"}, "wind needs simrig's hydrostatics"),
        ({"fleet": "harbour", "x": "1"}, "x is for a single vehicle"),
        ({"parts": "nowhere"}, "no parts here"),
    ],
)
def test_a_bad_argument_is_explained(plan, given, words):
    with pytest.raises(InputError, match=re.escape(words)):
        plan(**given)


def test_a_fleets_faults_come_at_once(plan):
    Path("shared.yaml").write_text(BLUEBOAT.replace("motor_port,", "motor_port, topic: /left,"))
    Path("fleet.yaml").write_text(
        "vehicles:\n- {}\n- {}\n- {name: c, heading: 1}\n"
        "- {name: d, config: shared.yaml}\n- {name: e, config: shared.yaml}\n"
    )
    with pytest.raises(InputError) as caught:
        plan(fleet="fleet.yaml")
    assert "fleet.yaml:3: duplicate name 'blueboat'" in str(caught.value)
    assert "fleet.yaml:4: unknown key 'heading'" in str(caught.value)
    assert "both on the ROS topic /left/thrust" in str(caught.value)


def test_a_damaged_fleet_file_is_read_or_refused_but_never_crashes(plan, tmp_path):
    dice = random.Random(2)
    words = re.split(r"([\w.-]+)", "vehicles:\n- {name: a, config: blueboat, x: 1, yaw: 2}\n")
    for _ in range(40):
        damaged = list(words)
        damaged[dice.randrange(1, len(words), 2)] = dice.choice(["", "[]", "{a: b}", "1e999", "z"])
        (tmp_path / "fleet.yaml").write_text("".join(damaged))
        with contextlib.suppress(InputError):
            assert len(plan(fleet="fleet.yaml").viewer["robots"]) == 1


def test_the_build_installs_the_default_boat_and_fails_on_a_bad_one(tmp_path):
    assert str(shipped("models")) in os.environ["GZ_SIM_RESOURCE_PATH"].split(os.pathsep)
    assert shipped("models", "blueboat", "model.sdf").is_file()
    package = shutil.copytree(Path(__file__).parents[1], tmp_path / "package")
    (package / "config/vehicles/blueboat.yaml").write_text(BLUEBOAT.replace("1.05", "0.1"))
    command = [sys.executable, "setup.py", "install_data", "--install-dir", tmp_path / "prefix"]
    build = subprocess.run(command, cwd=package, capture_output=True, text=True)
    assert build.returncode == 2
    assert "the boat would sink" in build.stderr


@pytest.mark.parametrize(("more", "survives"), [("", True), ("hydrostatics: gazebo", False)])
def test_a_script_is_told_whether_a_reset_would_sink_the_boat(tmp_path, more, survives):
    text = shipped("config", "vehicles", "survey_boat.yaml").read_text()
    (config := tmp_path / "mine.yaml").write_text(f"{text}\n{more}")
    (folder := tmp_path / "run").mkdir()
    load_scenario("boat").plan({"config": str(config)}, folder)
    assert json.loads((folder / "script.json").read_text())["survives_reset"] is survives
