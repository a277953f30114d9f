"""`simrig up FILE` and `simrig import`, on small models with the habits of real ones."""

import math
import os
import subprocess

import numpy
import pytest
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image, Imu, JointState, LaserScan, NavSatFix

import simrig
from simrig_bringup.up import parse
from simrig_core.errors import InputError
from simrig_core.waiting import wait_until
from simrig_core.xml_reader import read_xml
from simrig_description.bridge_config import read_bridge_config
from simrig_ros.client import Client
from simrig_tests.many_joints import JOINTS_OF_A_LIMB, LIMB_GAP, SEGMENT, many_jointed_urdf
from simrig_tests.puppet import PuppetTopics, positions_of
from simrig_tests.run import SIMRIG, Run
from simrig_tests.tf import TfTree

# Fixed to the world, with no inertias, a missing mesh and a mimic joint.
ARM = """<robot name="arm" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="reach" default="0.5"/>
  <link name="world"/><link name="tip"/>
  <link name="base"><visual><geometry><mesh filename="package://arm/gone.stl"/></geometry></visual>
  </link>
  <link name="upper"/><link name="lower"/>
  <joint name="mount" type="fixed">
    <parent link="world"/><child link="base"/><origin xyz="0 0 1"/></joint>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="upper"/><axis xyz="0 0 1"/>
    <limit lower="-2" upper="2" effort="0" velocity="0"/></joint>
  <joint name="elbow" type="continuous">
    <parent link="upper"/><child link="lower"/><origin xyz="$(arg reach) 0 0"/><axis xyz="0 0 1"/>
    <mimic joint="shoulder" multiplier="-2" offset="0.25"/></joint>
  <joint name="weld" type="fixed">
    <parent link="lower"/><child link="tip"/><origin xyz="1 0 0"/></joint>
</robot>"""

WHEEL = """<link name="{0}_wheel"><pose frame="">0.15 {1} 0.1 1.5707963 0 0</pose>
  <collision name="c"><geometry><sphere><radius>0.1</radius></sphere></geometry></collision></link>
<joint name="{0}" type="revolute"><parent>body</parent><child>{0}_wheel</child>
  <axis><xyz>0 1 0</xyz></axis></joint>"""
CART = f"""<sdf version="1.4"><model name="cart">
  <link name="body">
    <inertial><pose>0 0 0.1 0 0 0</pose><mass>5</mass></inertial>
    <collision name="skid"><pose>-0.2 0 0.05 0 0 0</pose>
      <geometry><sphere><radius>0.05</radius></sphere></geometry>
      <surface><friction><ode><mu>0</mu><mu2>0</mu2></ode></friction></surface></collision>
    <sensor name="eye" type="camera"><update_rate>30</update_rate>
      <camera><pose>0 0 0.5 0 0 1.5707963</pose><horizontal_fov>1.2</horizontal_fov>
        <image><width>160</width><height>120</height></image></camera>
      <plugin name="c" filename="libgazebo_ros_camera.so">
        <cameraName>front</cameraName><imageTopicName>rgb</imageTopicName>
        <cameraInfoTopicName>info</cameraInfoTopicName><frameName>lens</frameName>
        <updateRate>4</updateRate><hackBaseline>0.07</hackBaseline>
        <distortionK1>-0.2</distortionK1><distortionT2>0.01</distortionT2></plugin></sensor>
    <sensor name="laser" type="ray"><pose>0 0 0.8 0 0 1.5707963</pose><update_rate>4</update_rate>
      <ray><scan><horizontal><samples>21</samples><resolution>1</resolution>
        <min_angle>-0.1</min_angle><max_angle>0.1</max_angle></horizontal></scan>
        <range><min>0.1</min><max>10</max></range></ray>
      <plugin name="l" filename="libgazebo_ros_laser.so">
        <topicName>scan</topicName><frameName>laser</frameName></plugin></sensor>
    <sensor name="imu" type="imu"><update_rate>20</update_rate></sensor>
    <sensor name="gps" type="gps"><update_rate>5</update_rate>
      <plugin name="g" filename="libgazebo_ros_gps_sensor.so">
        <ros><remapping>~/out:=fix</remapping></ros></plugin></sensor>
  </link>
  {WHEEL.format("left", 0.2)}{WHEEL.format("right", -0.2)}
  <plugin name="d" filename="libgazebo_ros_diff_drive.so">
    <leftJoint>left</leftJoint><rightJoint>right</rightJoint>
    <wheelSeparation>0.4</wheelSeparation><wheelDiameter>0.2</wheelDiameter></plugin>
  <plugin name="p" filename="libgazebo_ros_p3d.so"/>
</model></sdf>"""
BALL = (0.9, 2.5, 0.9)
WORLD = f"""<world name="default">
  <include><uri>model://sun</uri></include>
  <include><uri>model://ground_plane</uri></include>
  <include><uri>model://cart</uri></include>
  <include><uri>arm.xacro</uri><pose>0 -5 0 0 0 0</pose></include>
  <model name="wall"><static>true</static><link name="l">
    <visual name="wall"><pose frame="">0 3.5 1 0 0 0</pose>
      <geometry><box><size>8 1 2</size></box></geometry></visual>
    <visual name="ball"><pose>{" ".join(map(str, BALL))} 0 0 0</pose>
      <geometry><sphere><radius>0.1</radius></sphere></geometry>
      <material><script><name>Gazebo/RedGlow</name></script></material></visual></link></model>
  <gui fullscreen="0"><camera name="user"><pose>5 -4 3 0 0.3 2.4</pose></camera></gui>
</world>"""
ROBOY_WORLD = """<world name="default">
  <include><uri>model://Roboy_with_camera_simplified</uri><pose>3 0 0 0 0 0</pose></include>
</world>"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my robots")
    (folder / "cart").mkdir()
    for name, text in (
        ("arm.xacro", ARM),
        ("cart/model.sdf", CART),
        ("yard.world", WORLD),
        ("roboy.world", ROBOY_WORLD),
    ):
        (folder / name).write_text(text)
    return folder


ARM_POSE = {"shoulder": 0.5, "elbow": -0.75}


def tip_at(reach, y=0):
    """Return where the tip of an arm in ARM_POSE is."""
    tip = reach * numpy.exp(0.5j) + numpy.exp(-0.25j)
    return (tip.real, y + tip.imag, 1)


def angles_of(robot):
    return {name: joint.position for name, joint in robot.joints.items()}


def test_a_xacro_arm_is_held_and_obeys(start_sim, files):
    sim = start_sim(files / "arm.xacro", reach=0.8, rosbridge=False)
    arm = sim.robot()
    arm.command({"shoulder": 0.5})
    sim.step()
    assert angles_of(arm) == pytest.approx(ARM_POSE, abs=1e-6)
    assert arm.link_pose("tip").position == pytest.approx(tip_at(0.8), abs=1e-4)
    for words in ("cannot find the mesh", "has no inertia", "-2 to 2 rad", "follows shoulder"):
        assert words in sim.log


def test_a_fixed_base_ignores_the_ground_and_both_bear_what_falls(start_sim, tmp_path):
    def model(name, pose, size, more=""):
        shape = f"<geometry><box><size>{size} {size} {size}</size></box></geometry>"
        link = f"<link name='l'><collision name='c'>{shape}</collision></link>"
        return f"<model name='{name}'><pose>{pose} 0 0 0</pose>{link}{more}</model>"

    weld = "<joint name='j' type='fixed'><parent>world</parent><child>l</child></joint>"
    models = (
        model("sunk", "0 0 0", 1, weld)
        + model("on_it", "0 0 0.7", 0.2)
        + model("by_it", "2 0 0.2", 0.2)
    )
    ground = "<include><uri>model://ground_plane</uri></include>"
    (tmp_path / "w.world").write_text(f"<world name='w'>{ground}{models}</world>")
    names = ["sunk", "on_it", "by_it"]
    sim = start_sim(tmp_path / "w.world", robots=names, hold=False, rosbridge=False)
    sim.step(seconds=1)
    heights = [sim.robot(name).link_pose("l").position[2] for name in names]
    assert heights[0] == pytest.approx(0, abs=2e-5)
    assert heights[1:] == pytest.approx([0.6, 0.1], abs=0.005)


def test_a_robot_of_200_joints_takes_a_pose_from_a_topic(start_sim, tmp_path):
    (tmp_path / "limbs.urdf").write_text(many_jointed_urdf(200))
    angles = numpy.random.default_rng(7).uniform(-0.5, 0.5, (20, JOINTS_OF_A_LIMB))
    headings = angles.cumsum(axis=1)
    ends = (SEGMENT * numpy.exp(1j * headings)).cumsum(axis=1)
    sim = start_sim(tmp_path / "limbs.urdf", pose=(0, 0, 1), rosbridge=False)
    with Client(sim.domain_id) as ros, TfTree(ros) as tf:
        puppet = PuppetTopics(ros, "limbs")
        puppet.command(**{f"joint_{i}_{j}": angle for (i, j), angle in numpy.ndenumerate(angles)})
        sim.step(10)
        links = puppet.links()
        for (limb, segment), end in numpy.ndenumerate(ends[:, :-1]):
            name, place = f"{limb}_{segment + 1}", (end.real, end.imag, 1 + LIMB_GAP * (limb + 1))
            assert sim.robot().link_pose(name).position == pytest.approx(place, abs=1e-5), name
            assert links[name][:3, 3] == pytest.approx(place, abs=1e-4), name
            wait_until(lambda n=name, p=place: math.dist(tf.world_pose(n).position, p) < 1e-4, name)


@pytest.fixture(scope="class")
def sim(start_shared_sim, files):
    with start_shared_sim(files / "yard.world", hold=False, rosbridge=False) as sim:
        yield sim


@pytest.fixture(scope="class")
def ros(sim):
    with Client(sim.domain_id) as client:
        yield client


class TestClassicWorld:
    def test_each_robot_has_its_namespace(self, sim, ros):
        arm, tip = sim.robot("arm"), tip_at(0.5, y=-5)
        with ros.listen("/arm/joint_states", JointState) as states, TfTree(ros) as tf:
            ros.publish("/arm/joint_commands", JointState(name=["shoulder"], position=[0.5]))
            sim.run_until(lambda: angles_of(arm)["shoulder"] > 0.4, 60, every=0.01)
            state = states.latest(lambda message: abs(message.position[0] - 0.5) < 1e-4)
            assert positions_of(state) == pytest.approx(ARM_POSE, abs=1e-3)
            wait_until(lambda: math.dist(tf.world_pose("arm/tip").position, tip) < 2e-3, "the tip")

    def test_an_unknown_plugin_is_reported(self, sim):
        assert "p3d.so (p) is left out; Harmonic has gz::sim::systems::Odo" in sim.log

    def test_camera_info_is_classics_and_true_of_the_picture(self, sim, ros):
        sim.run()
        with ros.listen("/cart/front/info", CameraInfo, keep=9) as infos:
            infos.latest(lambda _: infos.count > 3)
            info = infos.messages[-1]
        times = [m.header.stamp.sec + m.header.stamp.nanosec / 1e9 for m in infos.messages]
        assert min(numpy.diff(times)[1:]) == pytest.approx(0.25, abs=0.01)
        focal = 80 / math.tan(0.6)
        assert list(info.k) == pytest.approx([focal, 0, 80.5, 0, focal, 60.5, 0, 0, 1])
        assert list(info.d) == pytest.approx([-0.2, 0, 0, 0.01, 0])
        assert info.p[3] == pytest.approx(-0.07 * focal)

        with ros.listen("/cart/front/rgb", Image) as images, TfTree(ros) as tf:
            image = images.next()
            assert image.header.frame_id == info.header.frame_id == "cart/lens"
            x, y, z = tf.world_pose("cart/lens").inverse().apply(BALL)
        pixels = numpy.array(image.data, dtype=int).reshape(120, 160, 3)
        assert pixels[60, 60].min() > 60, "the wall has no material, and must not be black"
        rows, columns = numpy.nonzero(pixels[..., 0] - pixels[..., 1] > 110)
        x, y = x / z, y / z
        square = x * x + y * y
        u = x * (1 - 0.2 * square) + 0.01 * (square + 2 * x * x)
        v = y * (1 - 0.2 * square) + 0.02 * x * y
        seen = (columns.mean(), rows.mean())
        assert seen == pytest.approx((80.5 + focal * u, 60.5 + focal * v), abs=0.5)

    def test_lidar_imu_and_gps_measure_the_world(self, sim, ros):
        sim.run()
        with ros.listen("/cart/scan", LaserScan) as scans:
            scan = scans.next()
        assert (scan.header.frame_id, scan.ranges[10]) == ("cart/laser", pytest.approx(3, abs=0.02))
        with ros.listen("/cart/imu", Imu) as imu:
            imu.latest(lambda message: abs(message.linear_acceleration.z - 9.8) < 0.05)
        with ros.listen("/cart/fix", NavSatFix) as fixes:
            fix = fixes.next()
        assert (fix.header.frame_id, fix.latitude) == ("cart/body", pytest.approx(0, abs=1e-6))

    def test_the_carts_own_controller_drives_it(self, sim, ros):
        cart = sim.robot("cart")
        with ros.listen("/cart/odom", Odometry) as odometry, TfTree(ros) as tf:
            ros.publish("/cart/cmd_vel", Twist(linear=Vector3(x=0.5)))
            sim.run_until(lambda: odometry.count and cart.pose.position[0] > 0.4, 60, every=0.05)
            ros.publish("/cart/cmd_vel", Twist())
            sim.run_until(lambda: abs(cart.velocity.linear[0]) < 1e-3, 60, every=0.05)
            sim.step(seconds=0.3)
            counted = odometry.latest(lambda message: abs(message.twist.twist.linear.x) < 1e-3)
            place = cart.link_pose("body").position
            wait_until(lambda: math.dist(tf.world_pose("cart/body").position, place) < 1e-3, "TF")
        assert place[0] == pytest.approx(counted.pose.pose.position.x, abs=0.05)


@pytest.mark.parametrize("arguments", [{}, {"paused": True}, {"passive_joints": "wrist"}])
def test_a_joint_whose_limits_exclude_zero_starts_at_one_and_moves_no_other(tmp_path, arguments):
    inertia = '<inertia ixx=".01" iyy=".01" izz=".01" ixy="0" ixz="0" iyz="0"/>'
    inertial = f'<inertial><origin xyz="0.2 0 0"/><mass value="1"/>{inertia}</inertial>'
    parts = [
        f'<link name="{name}_link">{inertial}</link><joint name="{name}" type="revolute">'
        f'<parent link="{parent}"/><child link="{name}_link"/><origin xyz="0.4 0 1"/>'
        f'<axis xyz="0 0 1"/><limit lower="{lower}" upper="{upper}" effort="50" velocity="9"/>'
        "</joint>"
        for name, parent, lower, upper in (
            ("shoulder", "world", -2, 2),
            ("elbow", "shoulder_link", -3, -0.6),
            ("wrist", "elbow_link", 0.4, 1),
        )
    ]
    (arm := tmp_path / "arm.urdf").write_text(
        f'<robot name="arm"><link name="world"/>{"".join(parts)}</robot>'
    )
    # A script's own run always begins paused, and the first iteration is what matters here.
    with Run(str(arm), **arguments) as run, simrig.connect(run.domain_id) as sim:
        for _ in ("at the start", "after a reset"):
            sim.step(100)
            expected = {"shoulder": 0, "elbow": -0.6, "wrist": 0.4}
            assert angles_of(sim.robot()) == pytest.approx(expected, abs=1e-5)
            sim.reset()


def planned(folder, *words):
    scenario, given = parse([*map(str, words), "gui:=false"])
    return scenario.plan(given, folder)


def test_the_roboy_of_a_classic_world_is_the_scenarios_robot(files, tmp_path):
    plan = planned(tmp_path, "roboy", f"world:={files / 'roboy.world'}")
    assert [robot["joint_states_topic"] for robot in plan.viewer["robots"]] == ["/joint_states"]
    (model,) = read_xml(plan.world_file).xpath("world/model[@name != 'simrig_shutter']")
    assert model.findtext("pose") == "3 0 0 0 0 0"


def test_passive_joints_take_wildcards_and_refuse_unknown_names(files, tmp_path):
    plan = planned(tmp_path, files / "cart", "passive_joints:=l*")
    assert [e.get("joint") for e in read_xml(plan.world_file).iter("passive")] == ["left"]
    with pytest.raises(InputError, match="did you mean 'right'"):
        planned(tmp_path, files / "cart", "passive_joints:=rigth")


@pytest.mark.parametrize(
    ("shape", "z"),
    [
        ("<box size='1 1 1'/>", 0.502),
        ("<mesh filename='foot.obj'/>", 0.002),
        ("<box size='1 1 0'/>", 0),
    ],
)
def test_a_free_robot_is_lifted_out_of_the_ground_and_a_mesh_off_it(tmp_path, shape, z):
    (tmp_path / "foot.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
    link = f"<link name='a'><collision><geometry>{shape}</geometry></collision></link>"
    (tmp_path / "r.urdf").write_text(f"<robot name='r'>{link}</robot>")
    world = read_xml(planned(tmp_path, tmp_path / "r.urdf").world_file)
    assert float(world.findtext("world/model[@name='r']/pose").split()[2]) == pytest.approx(z)


def test_import_writes_valid_files_and_a_failed_one_keeps_them(files, tmp_path):
    def simrig_import(source):
        command = [*SIMRIG, "import", source, "--out-dir", tmp_path / "out"]
        return subprocess.run(command, capture_output=True, text=True)

    assert simrig_import(files / "cart").returncode == 0
    (tmp_path / "bad.urdf").write_text("<robot>\n<link></robot>")
    failed = simrig_import(tmp_path / "bad.urdf")
    assert (failed.returncode, "bad.urdf:2: not valid XML" in failed.stderr) == (2, True)

    for name in ("model.sdf", "world.sdf", "cart.urdf"):
        command = ["gz", "sdf", "--check", os.fspath(tmp_path / "out" / name)]
        assert "Valid." in subprocess.run(command, capture_output=True, text=True).stdout
    topics = {entry.ros_topic for entry in read_bridge_config(tmp_path / "out/bridge.yaml")}
    assert topics == {
        *("/clock", "/joint_states", "/cmd_vel", "/odom"),
        *("/front/rgb", "/front/info", "/scan", "/cart/imu", "/fix"),
    }
    assert "libgazebo_ros_p3d.so" in (tmp_path / "out/import-report.txt").read_text()
