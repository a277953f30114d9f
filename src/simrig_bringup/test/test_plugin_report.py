"""What a run says of a ros2_control plugin whose library is absent."""

import pytest

from simrig_bringup.scenario import load_scenario
from simrig_description import control

ARM = """<robot name="arm"><link name="post"/><link name="boom"/>
  <joint name="pan" type="continuous"><parent link="post"/><child link="boom"/></joint>
  <gazebo><plugin filename="{}" name="control::Plugin"><parameters>c.yaml</parameters></plugin>
  </gazebo>{}</robot>"""
TAG = """<ros2_control name="s" type="system">
  <joint name="pan"><command_interface name="position"/></joint></ros2_control>"""
CONTROLLERS = """
controller_manager:
  ros__parameters: {aim: {type: position_controllers/JointGroupPositionController}}
aim: {ros__parameters: {joints: [pan]}}
"""


@pytest.mark.parametrize("library", ["gz_ros2_control-system", "libgazebo_ros2_control.so"])
@pytest.mark.parametrize(
    ("tag", "words"),
    [(TAG, "simrig stands in for aim"), ("", "is left out: the robot has no <ros2_control> tag")],
)
def test_it_says_what_stands_in_or_why_nothing_does(
    tmp_path, capsys, monkeypatch, library, tag, words
):
    monkeypatch.setattr(control, "is_installed", lambda _: False)
    (tmp_path / "c.yaml").write_text(CONTROLLERS)
    (file := tmp_path / "arm.urdf").write_text(ARM.format(library, tag))
    (folder := tmp_path / "run").mkdir()
    world = load_scenario("robot").plan({"model": str(file)}, folder).world.element
    report = capsys.readouterr().err
    assert words in report
    assert "is kept" not in report
    assert "is missing" not in report
    assert world.find(f".//plugin[@filename='{library}']") is None


POLE = """<link name="pole"/>
  <joint name="swing" type="continuous"><parent link="boom"/><child link="pole"/></joint>"""
WATCHED = '<joint name="swing"><state_interface name="position"/></joint></ros2_control>'


@pytest.mark.parametrize(
    ("is_installed", "arguments", "motors", "passive"),
    [
        (False, {}, ["pan"], ["swing"]),
        (False, {"motors": "false"}, [], []),
        (True, {}, [], ["pan", "swing"]),
        (True, {"motors": "true"}, ["swing"], ["pan"]),
    ],
)
def test_who_has_each_joint(tmp_path, monkeypatch, is_installed, arguments, motors, passive):
    monkeypatch.setattr(control, "is_installed", lambda _: is_installed)
    (tmp_path / "c.yaml").write_text(CONTROLLERS)
    tags = POLE + TAG.replace("</ros2_control>", WATCHED)
    (file := tmp_path / "arm.urdf").write_text(ARM.format(control.LIBRARY, tags))
    (folder := tmp_path / "run").mkdir()
    world = load_scenario("robot").plan({"model": str(file), **arguments}, folder).world.element
    assert world.xpath("//plugin/motor/@joint") == motors
    assert world.xpath("//plugin/passive/@joint") == passive
    assert bool(world.xpath(f"//plugin[@filename='{control.LIBRARY}']")) == is_installed
