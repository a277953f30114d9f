import pytest

from simrig_core.errors import InputError
from simrig_description.model.kinematics import Mimic
from simrig_description.report import Report
from simrig_description.robot import load_robot

JOINT = """<link name="{0}_link"/><joint name="{0}" type="continuous">
  <parent link="base"/><child link="{0}_link"/></joint>"""
ROBOT = f"""<robot name="rig"><link name="base"/>{JOINT.format("a")}{JOINT.format("b")}
  <ros2_control name="rig" type="system">
    <joint name="a"><command_interface name="position"/><command_interface name="velocity"/>
      <state_interface name="position"><param name="initial_value">0.25</param></state_interface>
    </joint>
    <joint name="b"><param name="mimic">a</param><param name="multiplier">-2</param></joint>
  </ros2_control>
  <gazebo><plugin filename="gz_ros2_control-system" name="control">
    <parameters>controllers.yaml</parameters>{{}}</plugin></gazebo>
</robot>"""
NESTED = """
controller_manager:
  ros__parameters:
    arm:
      type: joint_trajectory_controller/JointTrajectoryController
arm:
  ros__parameters:
    joints: [a]
    constraints:
      a: {goal: 0.1}
"""
DOTTED = """
/**/controller_manager:
  ros__parameters: {arm.type: joint_trajectory_controller/JointTrajectoryController}
/**/arm:
  ros__parameters: {joints: [b], joints: [a], constraints.a.goal: 0.1}
"""
UNDER_A_WILDCARD = "/**:" + NESTED.replace("\n", "\n  ")
WITH_ITS_TYPE = """
arm:
  ros__parameters:
    type: joint_trajectory_controller/JointTrajectoryController
    joints: [a]
    constraints: {a.goal: 0.1}
"""


@pytest.fixture
def read(tmp_path):
    def read_control(yaml, settings="", report=None):
        (tmp_path / "rig.urdf").write_text(ROBOT.format(settings))
        if yaml is not None:
            (tmp_path / "controllers.yaml").write_text(yaml)
        return load_robot(tmp_path / "rig.urdf").control(Report() if report is None else report)

    return read_control


@pytest.mark.parametrize("yaml", [NESTED, DOTTED, UNDER_A_WILDCARD, WITH_ITS_TYPE])
def test_each_spelling_of_a_parameter_file_gives_the_controller(read, yaml):
    (arm,) = read(yaml).controllers
    assert (arm.name, arm.words("joints")) == ("arm", ["a"])
    assert arm.type.endswith("/JointTrajectoryController")
    assert arm.number("constraints.a.goal", 0) == 0.1


def test_the_tags_give_interfaces_starts_and_mimics(read):
    control = read(NESTED)
    assert control.joints == {"a": ("position", "velocity"), "b": ()}
    assert control.initial_positions == {"a": 0.25}
    assert control.mimics == {"b": Mimic("a", -2, 0)}


def test_the_plugins_namespace_and_remappings_name_the_topics(read):
    rule = "<remapping>arm/joint_trajectory:=/go</remapping>"
    control = read(NESTED, f"<ros><namespace>left</namespace>{rule}</ros>")
    (arm,) = control.controllers
    assert control.topic(arm, "controller_state") == "/left/arm/controller_state"
    assert control.topic(arm, "joint_trajectory") == "/go"


def test_a_missing_file_is_a_warning_with_the_remedy(read):
    assert read(None, report=(report := Report())).controllers == ()
    assert "'controllers.yaml'; give controllers:=" in str(report)


def test_a_value_of_the_wrong_kind_names_its_line(read):
    (arm,) = read(NESTED.replace("0.1", "tight")).controllers
    with pytest.raises(InputError, match=r"controllers\.yaml:10"):
        arm.number("constraints.a.goal", 0)


def test_it_is_native_only_where_the_library_is_found(read, tmp_path, monkeypatch):
    for variable in ("GZ_SIM_SYSTEM_PLUGIN_PATH", "LD_LIBRARY_PATH"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert not read(NESTED).is_native
    (tmp_path / "libgz_ros2_control-system.so").touch()
    assert read(NESTED).is_native
