"""What a run and `import` make of a drive, with no simulator."""

import pytest

from simrig_bringup import import_command
from simrig_bringup.up import parse
from simrig_core.xml_reader import read_xml
from simrig_description.bridge_config import read_bridge_config
from simrig_tests import carts

CONTROL_PLUGIN = "plugin[@filename='gz_ros2_control-system']"
WHEEL_TAGS = "".join(
    f'<joint name="{side}"><command_interface name="velocity"/></joint>'
    for side in ("left", "right")
)


@pytest.fixture
def plan(tmp_path, capsys):
    def planned(urdf, *words):
        """Return the plan, and what its user is told."""
        (file := tmp_path / "cart.urdf").write_text(urdf)
        (tmp_path / "run").mkdir()
        scenario, given = parse([str(file), "hold:=false", "rosbridge:=false", *words])
        return scenario.plan(given, tmp_path / "run"), capsys.readouterr().err

    return planned


@pytest.fixture
def controlled(tmp_path):
    def urdf(**changes):
        keys = {**carts.DIFF_PARAMETERS, "tags": WHEEL_TAGS, **changes}
        tags = carts.controlled(tmp_path, "base", carts.DIFF_CONTROLLER, **keys)
        return carts.urdf(carts.TWO_WHEELS, tags)

    return urdf


def drive_node(plan):
    return next((node.parameters for node in plan.nodes if node.executable == "drive"), None)


def passive_joints(plan):
    return set(plan.world.element.xpath("model[@name='cart']/plugin//passive/@joint"))


def test_the_report_names_the_stand_in_and_what_it_ignores(plan, controlled):
    planned, told = plan(controlled(linear={"x": {"max_jerk": 3.0}}))
    assert f"simrig stands in for base ({carts.DIFF_CONTROLLER}), on /base/cmd_vel" in told
    assert "the stand-in for base does not use linear.x.max_jerk" in told
    assert planned.world.element.find(f"model/{CONTROL_PLUGIN}") is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"wheel_radius": -0.1}, "wheel_radius of base must be above 0, not -0.1"),
        ({"wheel_separation": "wide"}, "wide"),
        ({"left_wheel_names": ["lefft"]}, "'lefft'"),
        ({"right_wheel_names": []}, "needs the parameter right_wheel_names"),
        ({"right_wheel_names": ["left"]}, "names the joint 'left' twice"),
        ({"pose_covariance_diagonal": [1.0]}, "pose_covariance_diagonal"),
    ],
)
def test_a_faulty_controller_is_named_with_its_fault(plan, controlled, changes, cause):
    planned, told = plan(controlled(**changes))
    (line,) = (line for line in told.splitlines() if "nothing stands in for base" in line)
    assert "base.yaml:" in line
    assert cause in line
    assert drive_node(planned) is None


def test_a_drive_takes_its_wheels_from_another_controller(plan, controlled):
    other = {"type": "velocity_controllers/JointGroupVelocityController", "joints": ["left"]}
    planned, told = plan(controlled(others={"a_spinner": other}))
    assert "nothing stands in for a_spinner" in told
    assert passive_joints(planned) == {"left", "right", "swivel", "castor"}


@pytest.mark.parametrize(
    ("has_tf", "localization", "edges"),
    [(True, "exact", ["world"]), (False, "exact", ["world", "odom"]), (True, "external", [])],
)
def test_an_installed_gz_ros2_control_keeps_its_wheels_topics_and_edge(
    plan, controlled, tmp_path, monkeypatch, has_tf, localization, edges
):
    (tmp_path / "libgz_ros2_control-system.so").touch()
    monkeypatch.setenv("GZ_SIM_SYSTEM_PLUGIN_PATH", str(tmp_path))
    planned, told = plan(controlled(enable_odom_tf=has_tf), f"localization:={localization}")
    assert "gz_ros2_control has the joints left, right" in told
    assert planned.world.element.find(f"model/{CONTROL_PLUGIN}") is not None
    assert planned.world.element.xpath("model/plugin//acts/text()") == ["false"]
    assert passive_joints(planned) == {"left", "right", "swivel", "castor"}
    node = drive_node(planned)
    assert (node["command_topics"], node["odometry_topics"], node["edges"]) == ([], [], edges)


def test_external_localization_leaves_odom_to_a_filter_if_the_file_does(plan):
    drive = carts.classic("diff_drive", **carts.DIFF, publish_odom_tf="false")
    planned, _ = plan(carts.urdf(carts.TWO_WHEELS, drive), "localization:=external")
    assert drive_node(planned)["edges"] == []


def imported(folder, urdf):
    (folder / "cart.urdf").write_text(urdf)
    assert import_command.main([str(folder / "cart.urdf"), "--out-dir", str(folder / "out")]) == 0
    return read_xml(folder / "out/model.sdf").find("model")


def test_import_keeps_ros2_control(controlled, tmp_path):
    model = imported(tmp_path, controlled())
    assert model.findtext(f"{CONTROL_PLUGIN}/parameters") == "base.yaml"
    assert read_xml(tmp_path / "out/cart.urdf").find("ros2_control/joint") is not None


def test_import_measures_a_classic_car(tmp_path):
    model = imported(tmp_path, carts.urdf(carts.CAR, carts.CLASSIC_CAR))
    drive = model.find("plugin[@name='gz::sim::systems::AckermannSteering']")
    tags = ("wheel_radius", "wheel_separation", "wheel_base")
    measures = [float(drive.findtext(tag)) for tag in tags]
    assert measures == pytest.approx([carts.RADIUS, carts.TRACK, carts.WHEELBASE])
    bridged = {entry.ros_topic for entry in read_bridge_config(tmp_path / "out/bridge.yaml")}
    assert {"/cmd_vel", "/odom"} <= bridged
