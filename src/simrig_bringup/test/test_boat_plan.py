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
    weather = json.loads(etree.parse(planned.world_file).findtext(".//weather"))
    assert (weather["wind"], weather["current"]) == ([5, -2, 0], [0.5, 0, 0])
    assert systems(planned) == ["vessel of gull", "autopilot of gull", "sea of gull"]
    assert lifted(planned) is None


def test_stock_buoyancy_lifts_that_names_hull_alone(plan):
    planned = plan(config_file="stock.yaml", name="gull")
    assert (lifted(planned), systems(planned)) == (
        ["gull::hull_displacement"],
        ["sea of simrig_sea"],
    )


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
        ({"swell": "1,5", "config": "stock.yaml"}, "swell needs simrig's hydrostatics"),
        ({"goal": "1,5", "config": "stock.yaml"}, "cannot go to a goal"),
        ({"thrust_lag": "1", "config": "stock.yaml"}, "thrust_lag needs simrig's hydrostatics"),
        ({"goal": "1,5", "mission": "a.csv"}, "a goal or a mission, not both"),
        ({"mission": "stock.yaml"}, "stock.yaml:"),
        ({"seabed": "stock.yaml"}, "cannot read the heightmap"),
        ({"seabed_size": "5,5"}, "give seabed too"),
        ({"origin": "100,5"}, "origin must be a latitude"),
        ({"fleet": "harbour", "x": "1"}, "x is for a single vehicle"),
        ({"parts": "nowhere"}, "no parts here"),
    ],
)
def test_a_bad_argument_is_explained(plan, given, words):
    with pytest.raises(InputError, match=re.escape(words)):
        plan(**given)


def test_a_boat_starts_on_its_wave(plan):
    (pose,) = plan(swell="1,5").world.element.xpath("model[@name='blueboat']/pose/text()")
    assert float(pose.split()[2]) == pytest.approx(0.5, abs=0.01)


def test_weather_needs_water(tmp_path):
    with pytest.raises(InputError, match="waves needs water, and this world has none"):
        load_scenario("walker").plan({"waves": "1,5"}, tmp_path)


def test_a_wind_among_a_boats_keys_is_the_worlds(tmp_path):
    def wind(*keys):
        boats = (f"- {{name: b{n}, kind: boat, y: {n}, {key}}}\n" for n, key in enumerate(keys))
        (tmp_path / "s.yaml").write_text("robots:\n" + "".join(boats))
        world = load_scenario(str(tmp_path / "s.yaml")).plan({}, tmp_path).world.element
        return json.loads(world.findtext(".//weather"))["wind"]

    assert wind("wind: [6, 3]", "x: 1") == [6, 3, 0]
    with pytest.raises(InputError, match=r"s\.yaml:3: a world has one wind"):
        wind("wind: [6, 3]", "wind: 2")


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
