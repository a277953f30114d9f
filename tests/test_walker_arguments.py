"""What the walker scenario makes of its arguments, short of starting Gazebo."""

import math

import pytest
import trimesh

from simrig_bringup.scenario import load_scenario
from simrig_core.errors import InputError


@pytest.fixture
def plan_with(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trimesh.creation.box((300, 500, 1200)).export("millimetres.stl")
    (run_dir := tmp_path / "run").mkdir()
    return lambda **given: load_scenario("walker").plan(given, run_dir)


def walker_of(plan):
    return plan.world.element.find("model[@name='walker']")


@pytest.mark.parametrize(
    "given",
    [
        {"size": "0.3 0.5 1.2"},
        {"size": "3 5 12", "scale": "0.1"},
        {"mesh": "millimetres.stl", "scale": "0.001"},
    ],
)
def test_the_body_fits_given_dimensions_or_a_mesh(plan_with, given):
    model = walker_of(plan_with(mass="20", **given))
    assert float(model.findtext(".//sphere/radius")) == pytest.approx(0.15)
    assert float(model.findtext(".//capsule/length")) == pytest.approx(1.2 - 4 * 0.15)
    assert sum(float(mass.text) for mass in model.iterfind(".//inertial/mass")) == pytest.approx(20)


def test_start_and_heading_place_it(plan_with):
    pose = walker_of(plan_with(start="1 -2 3", heading="-90deg")).findtext("pose")
    assert list(map(float, pose.split())) == pytest.approx([1, -2, 3, 0, 0, -math.pi / 2])


@pytest.mark.parametrize(("start", "z"), [("0 0", 0), ("13.5 0", 1.2), ("11 -7", 0.05)])
def test_with_no_z_it_starts_on_the_ground(plan_with, start, z):
    assert float(walker_of(plan_with(start=start)).findtext("pose").split()[2]) == pytest.approx(z)


def test_the_viewer_is_told_how_to_drive_it(plan_with):
    [robot] = plan_with().viewer["robots"]
    assert robot["cmd_vel_topic"] == "/walker/cmd_vel"


def test_without_control_there_is_no_system(plan_with):
    plan = plan_with(control="false")
    assert walker_of(plan).find("plugin") is None
    assert [node.parameters["systems"] for node in plan.nodes if node.label == "world"] == [[]]


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ({"mesh": "millimetres.stl"}, r"millimetres\.stl: .*300 x 500 x 1200 m; check scale"),
        ({"mesh": "missing.stl"}, r"missing\.stl: cannot read it"),
        ({"mesh": "millimetres.stl", "size": "1 1 2"}, "a mesh has a size of its own"),
        ({"mesh": "millimetres.stl", "up_axis": "w"}, "unknown up_axis 'w'; valid: x, y, z"),
        ({"up_axis": "y"}, "up_axis describes a mesh"),
        ({"size": "1 2"}, "size must be 3 numbers"),
        ({"size": "-1 1 2"}, "too thin"),
        ({"scale": "0"}, "scale must be above 0"),
        ({"mass": "nan"}, "mass must be a finite number"),
        ({"heading": "north"}, "heading must be a finite number"),
    ],
)
def test_bad_arguments_are_refused(plan_with, given, text):
    with pytest.raises(InputError, match=text):
        plan_with(**given)
