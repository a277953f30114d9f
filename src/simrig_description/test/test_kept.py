"""What a description keeps: plugins, joints' settings, and the shapes that it feels with."""

import math

import pytest
import sdformat14
import yaml
from lxml import etree

from simrig_description import load_robot
from simrig_description.export import exported_files
from simrig_description.model.kinematics import link_poses
from simrig_description.own_file import load_own_file
from simrig_description.plugin_search import is_installed
from simrig_description.worlds import load_world

BALL = "<geometry><sphere radius='0.1'/></geometry>"


@pytest.fixture
def file_with(write):
    def make(more="", joint="", kind="continuous"):
        return write(
            "r.urdf",
            f"""<robot name="r">
            <link name="base"><collision>{BALL}</collision><collision>{BALL}</collision>
              <collision name="skirt">{BALL}</collision></link>
            <link name="tip"><collision>{BALL}</collision></link>
            <joint name="j" type="{kind}"><parent link="base"/><child link="tip"/>{joint}</joint>
            {more}</robot>""",
        )

    return make


def stock(library, name, settings=""):
    attributes = f'filename="gz-sim-{library}-system" name="gz::sim::systems::{name}"'
    return f"<gazebo><plugin {attributes}><joint_name>j</joint_name>{settings}</plugin></gazebo>"


POSITION = ("joint-position-controller", "JointPositionController")
THRUSTER = ("thruster", "Thruster")


@pytest.mark.parametrize(
    ("plugin", "namespace", "ros", "gazebo"),
    [
        (stock(*POSITION), "", "/r/j/cmd_pos", "/model/r/joint/j/0/cmd_pos"),
        (stock(*POSITION, "<topic>pan</topic>"), "left", "/left/pan", "/left/pan"),
        (stock(*POSITION, "<sub_topic>pan</sub_topic>"), "", "/r/pan", "/model/r/pan"),
        (
            stock("joint-controller", "JointController"),
            "",
            "/r/j/cmd_vel",
            "/model/r/joint/j/cmd_vel",
        ),
        (stock(*THRUSTER), "", "/r/j/cmd_thrust", "/model/r/joint/j/cmd_thrust"),
        (stock(*THRUSTER, "<topic>push</topic>"), "", "/r/push", "/r/push"),
        (
            stock(*THRUSTER, "<namespace>sub</namespace><use_angvel_cmd>1</use_angvel_cmd>"),
            "left",
            "/left/sub/j/cmd_vel",
            "/model/left/sub/joint/j/cmd_vel",
        ),
    ],
)
def test_a_controllers_command_is_bridged_and_named(file_with, plugin, namespace, ros, gazebo):
    robot = load_robot(file_with(plugin), namespace=namespace)
    assert [(e.ros_topic, e.gz_topic, e.direction) for e in robot.bridge] == [
        (ros, gazebo, "ROS_TO_GZ")
    ]
    assert f"is kept; it takes std_msgs/msg/Float64 on {ros}\n" in robot.report.for_run()


def test_a_trajectory_controller_that_names_no_joint_drives_them_all(file_with):
    plugin = stock("joint-trajectory-controller", "JointTrajectoryController")
    robot = load_robot(file_with(plugin.replace("<joint_name>j</joint_name>", "")))
    assert robot.driven_joints == ("j",)


def test_a_plugin_that_is_not_installed_is_said_to_be_missing(file_with, write, monkeypatch):
    file = file_with('<gazebo><plugin filename="Winch" name="acme::Winch"/></gazebo>')
    report = load_robot(file).report.for_run()
    assert "r.urdf:6: plugin acme::Winch is missing: its library 'Winch'" in report
    assert "is kept" not in report
    monkeypatch.setenv("GZ_SIM_SYSTEM_PLUGIN_PATH", str(write("lib/libWinch.so", "").parent))
    assert "plugin acme::Winch is kept" in load_robot(file).report.for_run()


def test_a_library_is_found_wherever_gazebo_looks(write, tmp_path, monkeypatch):
    names = ("at_home", "libexported.so", str(tmp_path / "loose.so"))
    assert is_installed("gz-sim-physics-system")
    assert not any(map(is_installed, names))
    for file in ("home/.gz/sim/plugins/libat_home.so", "ws/share/p/x/libexported.so", "loose.so"):
        write(file, "")
    write("ws/share/ament_index/resource_index/packages/p", "")
    export = '<export><gazebo_ros plugin_path="${prefix}/x"/></export>'
    write("ws/share/p/package.xml", f"<package>{export}</package>")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "ws"))
    assert all(map(is_installed, names))


@pytest.mark.parametrize(
    ("library", "outcome"),
    [("gz_ros2_control-absent", "is missing"), ("libgazebo_ros2_control.so", "is left out")],
)
def test_a_run_is_left_to_report_on_ros2_control(file_with, library, outcome):
    report = load_robot(
        file_with(f'<gazebo><plugin filename="{library}" name="c"/></gazebo>')
    ).report
    assert outcome in str(report)
    assert "plugin" not in report.for_run()


def test_the_urdf_keeps_dynamics_and_the_safety_controller(file_with):
    settings = '<dynamics damping="0.7"/><safety_controller k_velocity="9" soft_upper_limit="1"/>'
    joint = etree.fromstring(load_robot(file_with(joint=settings)).urdf().encode()).find("joint")
    assert {k: float(v) for k, v in joint.find("dynamics").items()} == {
        "damping": 0.7,
        "friction": 0,
    }
    assert joint.find("safety_controller").attrib == {"k_velocity": "9", "soft_upper_limit": "1"}


def test_a_floating_joint_needs_no_axis(file_with):
    robot = load_robot(file_with(joint='<axis xyz="0 0 0"/>', kind="floating"))
    assert robot.links == ("base", "tip")


def bumper(shape):
    contact = f"<contact><collision>{shape}</collision></contact>"
    return f'<gazebo reference="base"><sensor name="s" type="contact">{contact}</sensor></gazebo>'


@pytest.mark.parametrize(
    ("name", "link", "shapes"),
    [
        ("base_collision", "base", ["base_collision"]),
        ("base_collision_1", "base", ["base_collision_2"]),
        ("skirt", "base", ["skirt"]),
        ("base_fixed_joint_lump__skirt_collision_2", "base", ["skirt"]),
        ("base_fixed_joint_lump__tip_collision_3", "tip", ["tip_collision"]),
        ("typo", "base", ["base_collision", "base_collision_2", "skirt"]),
    ],
)
def test_a_contact_sensor_finds_its_shape_by_gazebos_name_for_it(file_with, name, link, shapes):
    robot = load_robot(file_with(bumper(name), kind="fixed"))
    assert robot.model().xpath(f"link[@name='{link}']/sensor/contact/collision/text()") == shapes
    assert ("no collision shape is named" in str(robot.report)) == (name == "typo")


def test_an_import_bridges_contacts_with_the_stock_bridges_type(file_with, write):
    world = load_world(write("w.sdf", "<world name='w'/>"))
    files = exported_files(load_own_file(file_with(bumper("skirt")), [], {}), world)
    entry = yaml.safe_load(files["bridge.yaml"])[-1]
    assert (entry["ros_type_name"], entry["gz_topic_name"]) == (
        "ros_gz_interfaces/msg/Contacts",
        "/r/s",
    )
    assert "gz-sim-contact-system" in files["world.sdf"]


@pytest.mark.parametrize(("rpy", "frame"), [("-1.57 0 -1.57", "tip"), ("0 0 0", "c_optical_frame")])
def test_a_cameras_named_frame_is_used_only_if_it_is_optical(file_with, rpy, frame):
    camera = '<sensor name="c" type="camera"><gz_frame_id>tip</gz_frame_id></sensor>'
    more = f'<gazebo reference="base">{camera}</gazebo>'
    robot = load_robot(file_with(more, f'<origin rpy="{rpy}"/>', "fixed"))
    assert robot.cameras[0].frame == frame
    pose = link_poses("base", robot.joints, {})[frame]
    assert pose.rpy == pytest.approx((-math.pi / 2, 0, -math.pi / 2), abs=1e-3)
    assert ("does not have z along" in str(robot.report)) == (frame != "tip")


def test_only_an_impossible_inertia_is_taken_from_a_static_model(write):
    inertia = "<inertial><inertia><ixx>1</ixx><iyy>1</iyy><izz>{}</izz></inertia></inertial>"
    text = f"""<world name="w"><model name="shed"><static>1</static>
      <link name="roof">{inertia.format(5)}</link>
      <link name="wall">{inertia.format(1.5)}</link><link name="floor"/></model></world>"""
    world = load_world(write("w.world", text))
    world.check()
    (line,) = str(world.report).splitlines()
    assert "w.world:2: link 'roof' has an inertia that no body can have" in line
    assert world.root.xpath(".//link[inertial]/@name") == ["wall"]


@pytest.mark.parametrize(
    "part",
    [
        '<sensor name="s" type="imu">{}</sensor>',
        '<visual name="v">{}<geometry><sphere/></geometry></visual>',
    ],
)
def test_a_part_posed_in_an_unknown_frame_loads_as_it_does_in_sdformat(write, part):
    part = part.format('<pose relative_to="gone">0 0 2 0 0 0</pose>')
    text = f'<sdf version="1.9"><model name="m"><link name="a">{part}</link></model></sdf>'
    sdformat14.Root().load_sdf_string(text)
    robot = load_robot(write("m.sdf", text))
    assert "m.sdf:1: no frame is named 'gone'" in str(robot.report)
    assert float(robot.model().findtext("link/*[@name]/pose").split()[2]) == 2
