"""URDF, xacro and SDF in; SDF and URDF out. libsdformat gives the independent answer."""

import math
import random

import pytest
import sdformat14

from simrig_core.transforms import Transform
from simrig_description import load_robot
from simrig_description.model.kinematics import link_poses

INERTIAL = "<inertial><mass>1</mass><inertia/></inertial>"
CUBE = "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 4\nf 1 2 3\nf 1 2 4\n"


def sdf(body, version="1.7", name="m"):
    return f"<sdf version='{version}'><model name='{name}'>{body}</model></sdf>"


def link(name, more=""):
    return f"<link name='{name}'>{INERTIAL}{more}</link>"


def joint(name, parent, child, more="", kind="revolute"):
    ends = f"<parent>{parent}</parent><child>{child}</child>"
    return f"<joint name='{name}' type='{kind}'>{ends}{more}</joint>"


def urdf_joint(name, parent, child, more="", kind="continuous"):
    ends = f"<parent link='{parent}'/><child link='{child}'/>"
    return f"<joint name='{name}' type='{kind}'>{ends}{more}</joint>"


def mesh_urdf(uri):
    shape = f"<visual><geometry><mesh filename='{uri}'/></geometry></visual>"
    return f"<robot name='r'><link name='a'>{shape}</link></robot>"


def upstream(text):
    """Return the model as libsdformat reads it, which raises if it is not valid."""
    root = sdformat14.Root()
    root.load_sdf_string(text)
    return root, root.model()


def upstream_geometry(text):
    """Return each link's origin and x axis, and each joint's origin and axis, in the model."""
    _root, model = upstream(text)
    found = {}
    for part in [model.link_by_index(i) for i in range(model.link_count())]:
        pose = part.semantic_pose().resolve("__model__")
        found[part.name()] = (pose.pos(), pose.rot().x_axis())
    for part in [model.joint_by_index(i) for i in range(model.joint_count())]:
        origin = part.semantic_pose().resolve("__model__").pos()
        found[part.name()] = (origin, part.axis(0).resolve_xyz("__model__"))
    return {name: [n for v in pair for n in (v.x(), v.y(), v.z())] for name, pair in found.items()}


def random_numbers(rng, count):
    return " ".join(f"{rng.uniform(-1.5, 1.5):.4f}" for _ in range(count))


def random_sdf(rng, version):
    body = ""
    for i in range(6):
        base = f" relative_to='l{rng.randrange(i)}'" if i and version == "1.7" else ""
        body += link(f"l{i}", f"<pose{base}>{random_numbers(rng, 6)}</pose>")
        if i:
            flag = f"<use_parent_model_frame>{rng.randrange(2)}</use_parent_model_frame>"
            axis = f"<xyz>{random_numbers(rng, 3)}</xyz>{flag * (version in ('1.5', '1.6'))}"
            more = f"<pose>{random_numbers(rng, 6)}</pose><axis>{axis}</axis>"
            body += joint(f"j{i}", f"l{rng.randrange(i)}", f"l{i}", more)
    return sdf(body, version)


@pytest.mark.parametrize("version", ["1.4", "1.5", "1.6", "1.7"])
@pytest.mark.parametrize("seed", range(3))
def test_sdf_keeps_its_frames_and_axes_and_its_urdf_moves_alike(write, version, seed):
    rng = random.Random(seed)
    source = random_sdf(rng, version)
    robot = load_robot(write("m.sdf", source))
    expected, found = upstream_geometry(source), upstream_geometry(robot.sdf())
    for name, values in expected.items():
        assert found[name] == pytest.approx(values, abs=1e-6), name

    twin = load_robot(write("m.urdf", robot.urdf()))
    angles = {each.name: rng.uniform(-3, 3) for each in robot.movable_joints}
    ours, theirs = (link_poses(each.root_link, each.joints, angles) for each in (robot, twin))
    for name in robot.links:
        assert theirs[name].apply((1, 2, 3)) == pytest.approx(ours[name].apply((1, 2, 3)))


@pytest.mark.parametrize("seed", range(5))
def test_urdf_converts_as_libsdformat_converts_it(write, seed):
    rng = random.Random(seed)
    mass = "<inertial><mass value='1'/><inertia ixx='1' ixy='0' ixz='0' iyy='1' iyz='0' izz='1'/>"
    source = "<robot name='r'>"
    for i in range(6):
        source += f"<link name='l{i}'>{mass}</inertial></link>"
        origin = f"<origin xyz='{random_numbers(rng, 3)}' rpy='{random_numbers(rng, 3)}'/>"
        more = f"{origin}<axis xyz='{random_numbers(rng, 3)}'/>"
        source += urdf_joint(f"j{i}", f"l{rng.randrange(i)}", f"l{i}", more) if i else ""
    source += "</robot>"
    found = upstream_geometry(load_robot(write("r.urdf", source)).sdf())
    for name, values in upstream_geometry(source).items():
        assert found[name] == pytest.approx(values, abs=1e-4), name


@pytest.mark.parametrize(
    "uri",
    [
        "package://parts/meshes/a b.obj",
        "package://parts/meshes/a%20b.obj",
        "model://parts/meshes/a b.obj",
        "$(find parts)/meshes/a b.obj",
        "file://$(find parts)/meshes/a b.obj",
        "../../vendor/parts-main/meshes/a b.obj",
    ],
)
def test_meshes_are_found_in_a_workspace_that_was_never_built(write, uri):
    mesh = write("src/vendor/parts-main/meshes/a b.obj", CUBE)
    write("src/vendor/parts-main/package.xml", "<package><name>parts</name></package>")
    robot = load_robot(write("src/mine/urdf/r.urdf", mesh_urdf(uri)))
    assert robot.model().findtext(".//mesh/uri") == str(mesh)


def test_a_missing_mesh_gets_a_warning_and_a_box(write):
    robot = load_robot(write("r.urdf", "\n" + mesh_urdf("package://gone/a.stl")))
    assert "r.urdf:2: cannot find the mesh 'package://gone/a.stl'" in str(robot.report)
    assert robot.model().find("link/visual/geometry/box") is not None


def test_a_missing_inertia_is_estimated_from_the_mesh(write):
    write("a.obj", CUBE)
    robot = load_robot(write("r.urdf", mesh_urdf("a.obj")))
    assert "link 'a' has no inertia" in str(robot.report)
    mass = 500 * 2 * 1 * 4
    assert float(robot.model().findtext(".//mass")) == mass
    assert float(robot.model().findtext(".//ixx")) == pytest.approx(mass * (1 + 16) / 12)


def test_an_impossible_inertia_is_replaced_and_the_mass_kept(write):
    values = "<inertial><mass>3</mass><inertia><ixx>9</ixx></inertia></inertial>"
    robot = load_robot(write("m.sdf", sdf(f"<link name='a'>{values}</link>")))
    upstream(robot.sdf())
    assert robot.model().findtext(".//mass") == "3"
    assert "an inertia that no body can have" in str(robot.report)


def test_a_shell_welded_to_the_link_with_the_mass_adds_little(write):
    box = "<collision name='c'><geometry><box><size>1 1 1</size></box></geometry></collision>"
    body = f"<link name='shell'>{box}</link>{link('b')}{joint('j', 'shell', 'b', kind='fixed')}"
    model = load_robot(write("m.sdf", sdf(body))).model()
    assert sum(float(mass.text) for mass in model.iter("mass")) == pytest.approx(1.01)


def test_a_moving_link_is_no_mere_frame_though_only_a_frame_is_welded_to_it(write):
    body = link("a") + "<link name='b'/><link name='tip'/>" + joint("j", "a", "b")
    robot = load_robot(write("m.sdf", sdf(body + joint("weld", "b", "tip", kind="fixed"))))
    assert [float(mass.text) for mass in robot.model().iter("mass")] == [1, 0.01, 1e-6]
    assert "link 'b' has no inertia" in str(robot.report)


def test_xacro_takes_arguments_and_finds_its_package(write):
    head = "<robot xmlns:xacro='http://www.ros.org/wiki/xacro' name='r'>"
    write("mine/package.xml", "<package><name>mine</name></package>")
    macro = "<xacro:macro name='part' params='n'><link name='${n}_${1+1}'/></xacro:macro>"
    write("mine/urdf/parts.xacro", f"{head}{macro}</robot>")
    body = "<xacro:arg name='side' default='left'/><xacro:part n='$(arg side)'/>"
    include = "<xacro:include filename='$(find mine)/urdf/parts.xacro'/>"
    path = write("mine/urdf/r.urdf.xacro", f"{head}{include}{body}</robot>")
    assert load_robot(path).links == ("left_2",)
    assert load_robot(path, xacro_args={"side": "right"}).links == ("right_2",)


def test_a_chain_of_mimics_follows_its_first_joint(write):
    body = "".join(f"<link name='{name}'/>" for name in "abcd") + urdf_joint("j1", "a", "b")
    body += urdf_joint("j2", "b", "c", "<mimic joint='j1' multiplier='2' offset='1'/>")
    body += urdf_joint("j3", "c", "d", "<mimic joint='j2' multiplier='-3' offset='0.5'/>")
    rule = load_robot(write("r.urdf", f"<robot name='r'>{body}</robot>")).joints[2].mimic
    assert (rule.joint, rule.multiplier, rule.offset) == ("j1", -6, -2.5)


@pytest.mark.parametrize("kind", ["fixed", "continuous"])
def test_a_robot_may_hang_from_the_world(write, kind):
    mount = urdf_joint("j", "world", "a", "<origin xyz='0 0 2'/>", kind)
    path = write("r.urdf", f"<robot name='r'><link name='world'/><link name='a'/>{mount}</robot>")
    robot = load_robot(path)
    upstream(robot.sdf())
    assert robot.is_fixed_to_world
    pose = robot.root_offset @ link_poses(robot.root_link, robot.joints, {})["a"]
    assert pose.position == pytest.approx((0, 0, 2))


@pytest.mark.parametrize("version", ["1.5", "1.7"])
def test_included_models_are_flattened_in_place(write, version):
    write("hand/model.sdf", sdf(link("palm", "<pose>1 0 0 0 0 0</pose>"), version, "hand"))
    include = f"<include><uri>model://hand</uri><pose>0 0 1 0 0 {math.pi / 2}</pose></include>"
    body = link("arm") + include + joint("wrist", "arm", "hand::palm")
    robot = load_robot(write("arm/model.sdf", sdf(body, version)).parent)
    assert upstream_geometry(robot.sdf())["hand_palm"][:3] == pytest.approx([0, 1, 1], abs=1e-6)
    assert not str(robot.report)


def test_a_joint_keeps_a_name_that_it_shares_with_a_link(write):
    body = link("a") + link("b", "<pose>1 0 0 0 0 0</pose>") + joint("b", "a", "b")
    robot = load_robot(write("m.sdf", sdf(body, "1.4")))
    upstream(robot.sdf())
    assert [each.name for each in robot.movable_joints] == ["b"]
    assert link_poses("a", robot.joints, {})["b"] == Transform((1, 0, 0))


def test_a_closed_mechanism_is_opened_with_a_warning(write):
    body = "".join(map(link, "abc")) + joint("j1", "a", "b") + joint("j2", "a", "c")
    robot = load_robot(write("m.sdf", sdf(body + "\n" + joint("j3", "b", "c"))))
    assert [each.name for each in robot.joints] == ["j1", "j2"]
    assert "m.sdf:2: joint 'j3' closes a loop" in str(robot.report)


def test_a_universal_joint_becomes_two_even_with_default_axes(write):
    body = link("a") + link("b") + joint("j", "a", "b", kind="universal")
    robot = load_robot(write("m.sdf", sdf(body, "1.5")))
    upstream(robot.sdf())
    assert [each.name for each in robot.movable_joints] == ["j", "j_axis2"]
