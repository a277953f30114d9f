from pathlib import Path

import pytest

from simrig_bringup.installed import shipped
from simrig_bringup.scenario import load_scenario
from simrig_core.errors import InputError
from simrig_dance.dance_file import read_dance
from simrig_dance.fit import check_limits
from simrig_description import load_robot


def dancer(folder, scenario, **arguments):
    plan = load_scenario(scenario).plan(arguments, folder)
    (parameters,) = (node.parameters for node in plan.nodes if node.label == "dance")
    return Path(parameters["file"]).stem, parameters["autostart"]


@pytest.mark.parametrize(
    ("scenario", "arguments", "expected"),
    [
        ("pabi", {}, ("default", True)),
        ("pabi", {"dance": "false"}, ("default", False)),
        ("roboy", {}, ("roboy", False)),
        ("roboy", {"dance": "true"}, ("roboy", True)),
        ("roboy", {"dance": "roboy"}, ("roboy", True)),
    ],
)
def test_the_argument_picks_the_dance_and_whether_it_plays(tmp_path, scenario, arguments, expected):
    assert dancer(tmp_path, scenario, **arguments) == expected


@pytest.mark.parametrize(("dance", "model"), [("default", "pabi"), ("roboy", "roboy")])
def test_a_shipped_dance_moves_every_joint_within_its_limits_and_loops_smoothly(dance, model):
    joints = load_robot(shipped("models", model)).movable_joints
    moves = read_dance(shipped("config/dances", f"{dance}.yaml"))
    check_limits(moves, joints)
    assert set(moves.tracks) == {joint.name for joint in joints}
    assert moves.at(moves.duration - 1e-6) == pytest.approx(moves.at(0), abs=1e-4)


@pytest.mark.parametrize(
    ("track", "message"),
    [
        ("knee_left: [[0, 0]]", r"jig.yaml:3: unknown joint 'knee_left' \(did you mean 'Knee_left"),
        ("Knee_left: [[0, 0], [2, -400]]", "jig.yaml:3: Knee_left is at -400 at 2 s, but its limi"),
    ],
)
def test_a_dance_that_the_robot_cannot_do_is_refused(tmp_path, track, message):
    (tmp_path / "jig.yaml").write_text(f"units: degrees\ntracks:\n  {track}")
    with pytest.raises(InputError, match=message):
        dancer(tmp_path, "pabi", dance=str(tmp_path / "jig.yaml"))


def test_an_unknown_dance_is_refused_with_the_shipped_ones(tmp_path):
    with pytest.raises(InputError, match=r"unknown dance 'tango'.*default, roboy"):
        dancer(tmp_path, "pabi", dance="tango")


def test_a_robot_that_is_fixed_to_the_world_takes_no_root_track(tmp_path):
    (file := tmp_path / "hop.yaml").write_text("units: radians\ntracks: {}\nroot:\n  z: [[0, 1]]")
    with pytest.raises(InputError, match=r"hop\.yaml:4: the robot is fixed to the world"):
        load_scenario("arm").plan({"arm.dance": str(file)}, tmp_path)
