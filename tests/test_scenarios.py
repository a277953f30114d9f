"""Robots of all kinds in one world, each under its own name."""

import contextlib
import math
from urllib.parse import urlsplit

import numpy as np
import pytest
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import OccupancyGrid, Odometry
from playwright.sync_api import expect
from roboy_communication_middleware.msg import JointCommand, Pose, Position
from roboy_communication_simulation.msg import ExternalForce
from sensor_msgs.msg import CompressedImage, JointState, LaserScan
from simrig_msgs.msg import FootprintVerdict
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger

from simrig_bringup.installed import shipped
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_tests.maps import ORIGIN, RESOLUTION, write_warehouse
from simrig_tests.puppet import positions_of
from simrig_tests.run import Run
from simrig_tests.tf import TfTree
from simrig_tests.viewer import Viewer, chromium

WHEEL = """<link name="{0}_wheel"><pose>0.15 {1} 0.1 1.5707963 0 0</pose>
  <collision name="c"><geometry><sphere><radius>0.1</radius></sphere></geometry></collision></link>
<joint name="{0}" type="revolute"><parent>body</parent><child>{0}_wheel</child>
  <axis><xyz expressed_in="__model__">0 1 0</xyz></axis></joint>"""
CART = f"""<sdf version="1.9"><model name="cart"><link name="body">
    <inertial><pose>0 0 0.1 0 0 0</pose><mass>5</mass></inertial>
    <visual name="v"><pose>0 0 0.15 0 0 0</pose>
      <geometry><box><size>0.5 0.3 0.1</size></box></geometry></visual>
    <collision name="skid"><pose>-0.2 0 0.05 0 0 0</pose>
      <geometry><sphere><radius>0.05</radius></sphere></geometry>
      <surface><friction><ode><mu>0</mu><mu2>0</mu2></ode></friction></surface></collision>
    <sensor name="laser" type="gpu_lidar"><pose>0 0 0.4 0 0 0</pose>
      <topic>scan</topic><update_rate>4</update_rate>
      <lidar><scan><horizontal><samples>21</samples>
        <min_angle>-0.1</min_angle><max_angle>0.1</max_angle></horizontal></scan>
        <range><min>0.1</min><max>10</max></range></lidar></sensor></link>
  {WHEEL.format("left", 0.2)}{WHEEL.format("right", -0.2)}
  <plugin name="d" filename="libgazebo_ros_diff_drive.so">
    <leftJoint>left</leftJoint><rightJoint>right</rightJoint>
    <wheelSeparation>0.4</wheelSeparation><wheelDiameter>0.2</wheelDiameter></plugin>
</model></sdf>"""
WAREHOUSE = """version: 2
map: warehouse.yaml
robots:
  - {name: red, kind: robot, model: cart.sdf, hold: false, pose: [0, 0, 0, 0, 0, 180deg]}
  - {name: blue, kind: robot, model: cart.sdf, hold: false, pose: [1, 2, 0, 0, 0, 180deg]}
  - {name: ann, kind: walker, pose: [-1.5, 4], heading: 180deg}
  - {name: bob, kind: walker, pose: [0, 6]}
  - {name: free, kind: tug, footprint: tug, route: free.csv}
  - {name: stuck, kind: tug, footprint: tug, route: stuck.csv}
  - {name: legs, kind: robot, model: pabi, pose: [0, -2]}
objects:
  - {name: post, cylinder: [0.2, 1], pose: [-1, 2], static: true}
"""
WALL = ORIGIN[0] + 2 * RESOLUTION
"""The x of the west wall's inner face."""


def drive(sim, ros, name, arrived, speed=0.6):
    """Keep a robot going forwards, through its topic, until its position meets the condition."""

    def has_arrived():
        ros.publish(f"/{name}/cmd_vel", Twist(linear=Vector3(x=speed)))
        return arrived(*sim.pose(name).position)

    sim.run_until(has_arrived, 30, every=0.05)
    ros.publish(f"/{name}/cmd_vel", Twist())


def assert_at(sim, tf, frame, place, within):
    """Check where a robot's root link is, and that TF comes to say the same."""
    name, link = frame.split("/")
    found = sim.robot(name).link_pose(link).position
    assert math.dist(found[: len(place)], place) < within, frame
    wait_until(
        lambda: math.dist(tf.world_pose(frame).position[: len(place)], place) < within, frame
    )


@contextlib.contextmanager
def viewer_of(sim):
    sim.step()
    with chromium() as start, Viewer(start(), urlsplit(sim.viewer_url).port) as viewer:
        yield viewer


@pytest.fixture(scope="class")
def sim(request, start_shared_sim, tmp_path_factory):
    target, arguments = request.cls.prepare(tmp_path_factory.mktemp("my files"))
    with start_shared_sim(target, **arguments) as sim:
        yield sim


@pytest.fixture(scope="class")
def ros(sim):
    with Client(sim.domain_id) as client:
        yield client


class TestWarehouse:
    @classmethod
    def prepare(cls, folder):
        (folder / "cart.sdf").write_text(CART)
        (folder / "day.yaml").write_text(WAREHOUSE)
        (folder / "free.csv").write_text("x,y\n-2,9\n-1,9\n")
        (folder / "stuck.csv").write_text("x,y\n-1.5,10.5\n-4,10.5\n")
        _, cls.occupied = write_warehouse(folder)
        return folder / "day.yaml", {}

    def test_the_map_is_published_where_its_walls_are(self, ros):
        with ros.listen("/map", OccupancyGrid, qos.LATCHED) as maps, TfTree(ros) as tf:
            grid = maps.latest()
            origin = grid.info.origin.position
            corner = tf.world_pose(grid.header.frame_id).apply((origin.x, origin.y, origin.z))
        assert (corner[:2], grid.info.resolution) == (ORIGIN, pytest.approx(RESOLUTION))
        cells = np.reshape(grid.data, (grid.info.height, grid.info.width))
        assert (cells == 100 * self.occupied).all()

    @pytest.mark.parametrize(("name", "hit"), [("red", (WALL, 0)), ("blue", (-0.8, 2))])
    def test_each_lidar_sees_the_walls_and_objects_from_its_own_frame(self, sim, ros, name, hit):
        sim.run()
        with ros.listen(f"/{name}/scan", LaserScan) as scans, TfTree(ros) as tf:
            scan = scans.next()
            seen = tf.world_pose(scan.header.frame_id).apply((scan.ranges[10], 0, 0))
        assert scan.header.frame_id.startswith(f"{name}/")
        assert seen[:2] == pytest.approx(hit, abs=0.02)

    def test_each_tug_is_checked_against_the_walls_and_drives_its_own_route(self, sim, ros):
        sim.run()
        for topic in ("footprint/verdict", "outcome"):
            free, stuck = (
                ros.listen(f"/{name}/{topic}", FootprintVerdict, qos.LATCHED).latest(timeout=200)
                for name in ("free", "stuck")
            )
            assert (free.outcome, stuck.outcome) == ("free", "collision")
            assert (stuck.obstacle[:3], stuck.point.x) == ("map", pytest.approx(WALL, abs=0.02))

    def test_two_of_a_kind_obey_apart_and_a_wall_stops_one(self, sim, ros):
        drive(sim, ros, "red", lambda x, y, z: x < -0.5)
        drive(sim, ros, "ann", lambda x, y, z: x < WALL + 0.25)
        end = sim.time + 2
        drive(sim, ros, "ann", lambda *_: sim.time > end)
        with TfTree(ros) as tf:
            assert_at(sim, tf, "ann/base_link", (WALL + 0.175, 4), 0.075)
            assert_at(sim, tf, "red/body", sim.pose("red").position, 0.01)
            assert_at(sim, tf, "blue/body", (1, 2), 0.01)
            assert_at(sim, tf, "bob/base_link", (0, 6), 0.01)
            sim.reset()
            assert_at(sim, tf, "red/body", (0, 0), 0.001)
            assert_at(sim, tf, "ann/base_link", (-1.5, 4), 0.001)

    def test_plain_names_do_what_roboys_do(self, sim, ros):
        sim.run()
        poses = ros.listen("/legs/link_poses", Pose)
        held = ros.listen("/legs/held", Bool, qos.LATCHED)
        ros.publish("/legs/position", Position(x=1.0, y=-2.0, z=30.0))
        placed = poses.latest(lambda message: abs(message.z[0] - 30) < 0.01)
        assert ros.listen("/legs/roboy/simulation/legs_pose", Pose).next().x == placed.x
        assert ros.call("/legs/hold", SetBool, data=False).success
        held.latest(lambda message: not message.data)
        ros.publish("/legs/external_force", ExternalForce(name="hip", f_x=50.0, duration=500))
        poses.latest(lambda message: message.x[0] > 1.2 and message.z[0] > 2)
        sim.reset()

    def test_the_viewer_drives_a_users_robot(self, sim):
        with viewer_of(sim) as viewer:
            viewer.page.get_by_role("combobox", name="Robot").select_option("blue")
            viewer.use("Drive")
            viewer.page.keyboard.down("w")
            sim.run_until(lambda: sim.pose("blue").position[0] < 0.8, 60, every=0.05)
            viewer.page.keyboard.up("w")
        assert math.hypot(*sim.pose("red").position[:2]) < 0.01


class TestHarbourDay:
    @classmethod
    def prepare(cls, _):
        return "harbour_day", {"gull.config": "survey_boat"}

    def test_all_four_move_and_a_reset_puts_them_back(self, sim, ros):
        starts = {"visitor": (2.2, -1.2, 0.6), "train": (-1.5, -4, 0.6), "gull": (-1, 1.5, 0)}
        roboy = sim.robot("roboy")
        with TfTree(ros) as tf:
            for _ in ("at the start", "after a reset"):
                sim.run_until(lambda: roboy.joints["elbow_left"].position > 0.5, 30, every=0.05)
                for name, start in starts.items():
                    drive(sim, ros, name, lambda *p, s=start: math.dist(p[:2], s[:2]) > 0.3)
                for name, start in starts.items():
                    place = sim.robot(name).link_pose("base_link").position
                    assert place[2] == pytest.approx(start[2], abs=0.05), name
                    assert_at(sim, tf, f"{name}/base_link", place, 0.05)
                sim.reset()
                for name, start in starts.items():
                    assert_at(sim, tf, f"{name}/base_link", start[:2], 0.001)

    def test_a_boats_camera_has_a_jpeg_and_a_frame(self, sim, ros):
        sim.run()
        topic = "/gull/camera/image/compressed"
        with ros.listen(topic, CompressedImage) as images, TfTree(ros) as tf:
            image = images.next()
            assert bytes(image.data[:2]) == b"\xff\xd8"
            assert tf.world_pose(image.header.frame_id).position[1] == pytest.approx(1.5, abs=0.1)

    def test_the_viewers_buttons_and_camera_follow_the_chosen_robot(self, sim):
        with viewer_of(sim) as viewer:
            sim.run()  # For the boat's camera to give a frame.
            viewer.button("Stop dance").click()
            expect(viewer.button("Dance")).to_be_visible()
            viewer.button("Simulation").click()
            viewer.page.get_by_role("combobox", name="Robot").select_option("gull")
            expect(viewer.button("Dance")).to_be_hidden()
            expect(viewer.page.locator(".feed-caption")).to_contain_text("/gull/camera/image ·")

    def test_roboy_answers_to_the_names_that_its_own_clients_know(self, sim, ros):
        sim.run()
        assert ros.call("/roboy/dance/stop", Trigger).success
        with ros.listen("/roboy/joint_states", JointState) as states:
            command = JointCommand(link_name=["neck_3"], angle=[0.77])
            ros.publish("/roboy/middleware/JointCommand", command)
            states.latest(lambda state: abs(positions_of(state)["neck_3"] - 0.77) < 1e-4)


def test_the_robots_of_a_boats_world_take_commands_and_have_frames(tmp_path):
    (tmp_path / "cart.sdf").write_text(CART)
    guests = (
        "<include><uri>model://roboy</uri><pose>0 -2 0.61 0 0 0</pose></include>"
        "<include><uri>cart.sdf</uri><pose>3 -4 0.6 0 0 0</pose></include></world>"
    )
    shore = shipped("worlds/harbour.world").read_text().replace("</world>", guests)
    (tmp_path / "shore.sdf").write_text(shore)
    with Run("boat", world=tmp_path / "shore.sdf", y=3, camera=False) as run, TfTree(run.ros) as tf:
        states = run.ros.listen("/roboy/joint_states", JointState)
        run.ros.publish("/roboy/joint_commands", JointState(name=["neck_3"], position=[0.5]))
        states.latest(lambda state: abs(positions_of(state)["neck_3"] - 0.5) < 1e-4)
        for topic in ("/cart/scan", "/scan"):
            frame = run.ros.listen(topic, LaserScan).next().header.frame_id
            assert tf.world_pose(frame).position == pytest.approx((3, -4, 1), abs=0.01)
        run.ros.publish("/cmd_vel", Twist(linear=Vector3(x=0.5)))
        run.ros.listen("/odom", Odometry).latest(lambda m: m.pose.pose.position.x > 0.3)
        wait_until(lambda: tf.world_pose("cart/body").position[0] > 3.25, "the cart")
