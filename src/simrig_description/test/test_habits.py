"""What published robots get away with in Classic. libsdformat judges what is made of it."""

import subprocess
import sys

import pytest
import sdformat14

from simrig_core.errors import InputError
from simrig_core.xml_reader import xml_text
from simrig_description import load_robot
from simrig_description.model.kinematics import link_poses
from simrig_description.model.portions import MOST_PARTS
from simrig_description.worlds import load_world

BALL = "<geometry><sphere><radius>1</radius></sphere></geometry>"


@pytest.fixture
def load(write):
    def load_valid(text, name="m.sdf"):
        if name.endswith(".sdf"):
            text = f"<sdf version='1.5'><model name='m'>{text}</model></sdf>"
        robot = load_robot(write(name, text))
        sdformat14.Root().load_sdf_string(robot.sdf())
        return robot

    return load_valid


def hinge(name, parent, child, more=""):
    ends = f"<parent>{parent}</parent><child>{child}</child>"
    return f"<joint name='{name}' type='revolute'>{ends}{more}</joint>"


def friction(settings):
    surface = f"<surface><friction><ode>{settings}</ode></friction></surface>"
    return f"<link name='a'><collision name='c'>{BALL}{surface}</collision></link>"


def camera(settings):
    sensor = f"<sensor name='s' type='camera'><camera>{settings}</camera></sensor>"
    return f"<link name='a'>{sensor}</link>"


def test_dashes_in_comments_bare_values_and_undeclared_prefixes_are_read(load):
    surface = "<fdir1 gz:expressed_in='a'>1 0 0</fdir1>"
    robot = load(f"<!---- x -- y\n---->{friction(surface)}\n<link name=b/>{hinge('j', 'a', 'b')}")
    assert robot.links == ("a", "b")
    assert "m.sdf:3: link 'b' has no inertia" in str(robot.report)
    assert 'gz:expressed_in="a"' in robot.sdf()


def test_loose_xml_leaves_quoted_text_alone_and_a_real_fault_at_its_line(load):
    assert load("<!-- -- --><link name='a=b c:d'/>").links == ("a=b c:d",)
    with pytest.raises(InputError, match=r"m\.sdf:3: not valid XML"):
        load("<!-- --\n-->\n<link name=a>")


def test_xacro_is_recognised_without_its_namespace(load):
    text = "<robot name='r'><xacro:property name='n' value='2'/><link name='l${n}'/></robot>"
    assert load(text, "r.urdf").links == ("l2",)


def test_negative_friction_means_no_slip(load):
    model = load(friction("<mu>-1</mu><mu2>0.5</mu2>")).model()
    assert (float(model.findtext(".//mu")), model.findtext(".//mu2")) == (1e6, "0.5")


def test_a_value_outside_harmonics_range_is_brought_into_it(load):
    robot = load(camera("<horizontal_fov>0.05</horizontal_fov>"))
    assert robot.model().findtext(".//horizontal_fov") == "0.1"
    assert "no <horizontal_fov> of 0.05; now 0.1" in str(robot.report)


@pytest.mark.parametrize("pixels", ["B8G8R8", "R16G16B16"])
def test_a_classic_pixel_format_becomes_rgb(load, pixels):
    robot = load(camera(f"<image><format>{pixels}</format></image>"))
    assert robot.model().findtext(".//format") == "R8G8B8"
    assert pixels in str(robot.report)


def test_a_shader_goes_with_its_normal_map(load):
    shader = "<shader type='normal_map_tangent_space'><normal_map>n.png</normal_map></shader>"
    robot = load(
        f"<link name='a'><visual name='v'>{BALL}<material>{shader}</material></visual></link>"
    )
    assert "normal map is left out" in str(robot.report)


def test_an_axis_of_no_length_gets_the_default(load):
    robot = load(
        "<link name='a'/><link name='b'/>" + hinge("j", "a", "b", "<axis><xyz>0 0 0</xyz></axis>")
    )
    assert robot.joints[0].axis == (0, 0, 1)
    assert "taken as 0 0 1" in str(robot.report)


@pytest.mark.parametrize("more", ["", "<link name='world'/>"])
def test_a_joint_named_world_holds_a_link_to_the_world(load, more):
    robot = load(f"{more}<link name='a'/>{hinge('world', 'world', 'a')}")
    assert robot.is_fixed_to_world
    assert [joint.name for joint in robot.movable_joints] == ["world_joint"]


def test_a_link_named_world_keeps_its_shapes(load):
    body = f"<link name='world'><visual name='v'>{BALL}</visual></link><link name='a'/>"
    robot = load(body + hinge("j", "world", "a"))
    assert (robot.root_link, robot.is_fixed_to_world) == ("world_link", False)


def test_the_world_may_be_a_joints_child(load):
    link = "<link name='a'><pose>3 0 0 0 0 0</pose></link>"
    robot = load(link + hinge("j", "a", "world", "<pose>1 0 0 0 0 0</pose>"))
    assert robot.is_fixed_to_world
    # The world turns a quarter to the left of the link, so the link swings to the right.
    swung = link_poses(robot.root_link, robot.joints, {"j": 1.57079633})["a"]
    assert swung.position == pytest.approx((1, -2, 0), abs=1e-6)


def test_the_urdfs_joints_win_over_those_that_only_gazebo_sees(load):
    joints = "".join(
        f"<joint name='{name}' type='continuous'><parent link='a'/><child link='{name}_tip'/>"
        f"</joint><link name='{name}_tip'/>"
        for name in ("left", "right")
    )
    linkage = "<link name='bar'/>" + hinge("left", "left_tip", "right_tip")
    linkage += hinge("root", "bar", "a") + hinge("end", "bar", "left_tip")
    blocks = f"<gazebo reference='bar'><gravity>0</gravity></gazebo><gazebo>{linkage}</gazebo>"
    robot = load(f"<robot name='r'><link name='a'/>{joints}{blocks}</robot>", "r.urdf")
    ends = {joint.name: (joint.parent, joint.child) for joint in robot.joints}
    assert ends == {"left": ("a", "left_tip"), "right": ("a", "right_tip"), "root": ("a", "bar")}
    assert robot.model().findtext("link[@name='bar']/gravity") == "0"
    assert "the URDF has a joint 'left'; this one is left out" in str(robot.report)


def test_fuels_ground_plane_needs_no_download(write):
    plane = "<sdf version='1.7'><model name='ground'><link name='l'/></model></sdf>"
    write("ground_plane/model.sdf", plane)
    includes = "".join(
        f"<include><uri>https://fuel.gazebosim.org/1.0/OpenRobotics/models/{name}</uri></include>"
        for name in ("Ground Plane", "Table")
    )
    world = load_world(write("w.world", f"<world name='w'>{includes}</world>"))
    world.check()
    assert world.root.find("world/model").get("name") == "ground"
    assert xml_text(world.root).count("https://") == 1


def test_what_gazebo_would_refuse_is_named_at_the_users_line(write, capfd):
    sensor = "<sensor name='s' type='imu'>\n<always_on>ja</always_on></sensor>"
    blocks = f"<gazebo reference='a'>{sensor}</gazebo>"
    robot = load_robot(write("r.urdf", f"<robot name='r'><link name='a'/>{blocks}</robot>"))
    with pytest.raises(
        InputError, match=r"r\.urdf:2: Gazebo refuses 'ja' as <always_on>: Invalid bool"
    ):
        robot.check()
    assert not capfd.readouterr().err


def chain(links, last=""):
    """Return an SDF model, a line for each link and its joint, each of which mimics the first."""
    mimic = "<mimic joint='j1'><multiplier>1</multiplier></mimic>"
    lines = [
        f"<link name='l{n}'>{last if n == links - 1 else ''}</link>"
        f"<joint name='j{n}' type='REVOLUTE'><parent>l{n - 1}</parent><child>l{n}</child>"
        f"<axis>{mimic if n > 1 else ''}</axis></joint>"
        for n in range(1, links)
    ]
    return "\n".join(["<model name='m'><link name='l0'/>", *lines, "</model>"])


@pytest.mark.parametrize("is_in_world", [False, True])
def test_a_large_model_is_checked_to_its_last_line(write, is_in_world):
    def checked(last):
        text = chain(MOST_PARTS * 2, last)
        text = f"<world name='w'>{text}</world>" if is_in_world else text
        path = write("m.sdf", f"<sdf version='1.11'>{text}</sdf>")
        loaded = load_world(path) if is_in_world else load_robot(path)
        loaded.check()
        return str(loaded.report)

    line = MOST_PARTS * 2
    assert f"m.sdf:{line}: Harmonic knows no <haze>" in checked("<haze>1</haze>")
    with pytest.raises(InputError, match=rf"m\.sdf:{line}: Gazebo refuses 'ja' as <kinematic>"):
        checked("<kinematic>ja</kinematic>")


def test_checking_a_world_takes_no_more_memory_for_more_models(write):
    def peak(count):
        box = "<visual name='v'><geometry><box/></geometry></visual>"
        models = (f"<model name='m{n}'><link name='l'>{box}</link></model>" for n in range(count))
        path = write("w.world", f"<world name='w'>{''.join(models)}</world>")
        code = (
            "import pathlib, sys; from simrig_description.worlds import load_world;"
            "load_world(pathlib.Path(sys.argv[1])).check();"
            "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        )
        return int(subprocess.check_output([sys.executable, "-c", code, path]))

    assert peak(300) < 1.3 * peak(50)


def test_what_gazebo_would_ignore_is_reported(write):
    world = load_world(write("w.world", "<world name='w'><scene>\n<haze>1</haze></scene></world>"))
    world.check()
    assert "w.world:2: Harmonic knows no <haze> in <scene>" in str(world.report)


def test_of_two_tops_the_one_with_more_below_it_is_the_root(load):
    links = "".join(f"<link name='{name}'/>" for name in ("head", "neck", "hip", "leg"))
    joints = (
        hinge("nod", "head", "neck") + hinge("spine", "hip", "neck") + hinge("groin", "hip", "leg")
    )
    assert load(links + joints).root_link == "hip"


def test_a_links_collision_shapes_stand_in_for_its_missing_meshes(load):
    gone = "<geometry><mesh><uri>gone.dae</uri></mesh></geometry>"
    red = "<material><diffuse>1 0 0 1</diffuse></material>"
    parts = f"<visual name='v'><pose>5 0 0 0 0 0</pose>{gone}{red}</visual>"
    parts += f"<visual name='w'>{gone}</visual><collision name='d'>{gone}</collision>"
    parts += f"<collision name='c'><pose>0 0 1 0 0 0</pose>{BALL}</collision>"
    robot = load(f"<link name='a'>{parts}</link>")
    (visual,) = robot.model().iterfind("link/visual")
    found = [visual.findtext(path) for path in ("pose", ".//radius", ".//diffuse")]
    assert found == ["0 0 1 0 0 0", "1", "1 0 0 1"]
    assert "'gone.dae'; the link's collision shapes stand in" in str(robot.report)


def test_a_projector_with_no_pattern_is_left_out(load):
    robot = load("<link name='a'><projector name='p'><texture>a.png</texture></projector></link>")
    assert robot.model().find(".//projector") is None
    assert "'a.png'; its projector is left out" in str(robot.report)


def test_an_imu_plugins_offset_does_not_turn_the_sensor_as_it_did_not_in_classic(load):
    settings = "<bodyName>a</bodyName><rpyOffset>0 -180 0</rpyOffset>"
    robot = load(
        f"<link name='a'/><plugin name='p' filename='libgazebo_ros_imu.so'>{settings}</plugin>"
    )
    assert robot.model().find(".//sensor/pose") is None
    assert "not used: rpyOffset\n" in str(robot.report)


def test_a_mimic_joint_follows_beyond_its_own_limits(load):
    joints = "".join(
        f"<link name='{name}_tip'/><joint name='{name}' type='revolute'><parent link='a'/>"
        f"<child link='{name}_tip'/><limit lower='0' upper='0.8'/>{rule}</joint>"
        for name, rule in (
            ("finger", ""),
            ("pad", "<mimic joint='finger' multiplier='-2' offset='0.1'/>"),
            ("twin", "<mimic joint='finger'/>"),
        )
    )
    robot = load(f"<robot name='r'><link name='a'/>{joints}</robot>", "r.urdf")
    assert [joint.lower for joint in robot.joints] == pytest.approx([0, -1.5, 0])
    assert [e.text for e in robot.model().find("joint[@name='pad']/axis/limit")] == ["-1.5", "0.8"]
    assert str(robot.report).count("widened") == 1


@pytest.mark.parametrize(
    ("content", "diffuse"),
    [
        (BALL, "0.7 0.7 0.7 1"),
        (f"{BALL}<material><ambient>0 1 0 1</ambient></material>", "0 1 0 1"),
        ("<geometry><mesh><uri>m.sdf</uri></mesh></geometry><material><script/></material>", None),
    ],
)
def test_a_visual_with_no_diffuse_colour_is_not_left_black(load, content, diffuse):
    model = load(f"<link name='a'><visual name='v'>{content}</visual></link>").model()
    assert next((each.findtext("diffuse", "") for each in model.iter("material")), None) == diffuse
