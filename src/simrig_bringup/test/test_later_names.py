"""Words that the first release left to its users keep their meaning."""

import pytest

from simrig_bringup.up import parse

TOP = """<robot name="rig" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <link name="base_$(arg size)"/><xacro:include filename="hand.xacro"/>
</robot>"""
HAND = """<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="gripper" default="none"/></robot>"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    (tmp_path / "rig.xacro").write_text(TOP)
    (tmp_path / "hand.xacro").write_text(HAND)
    monkeypatch.chdir(tmp_path)


def test_an_argument_that_the_xacro_file_takes_goes_to_it(capsys):
    _, given = parse(["rig.xacro", "size:=2", "gripper:=claw", "motors:=true"])
    assert given.pop("xacro_args").split() == ["size:=2", "gripper:=claw"]
    assert given == {"motors": "true", "model": "rig.xacro"}
    assert "gripper:= goes to rig.xacro" in capsys.readouterr().err


def test_it_is_simrigs_once_the_file_has_its_own():
    _, given = parse(["rig.xacro", "xacro_args:=size:=2 gripper:=claw", "gripper:=thumb"])
    assert (given["gripper"], given["xacro_args"]) == ("thumb", "size:=2 gripper:=claw")


def test_a_model_folder_comes_before_the_scenario_of_its_name(tmp_path):
    (tmp_path / "arm").mkdir()
    assert parse(["arm"])[0].name == "arm"
    (tmp_path / "arm/model.sdf").touch()
    assert parse(["arm"])[1] == {"model": "arm"}
