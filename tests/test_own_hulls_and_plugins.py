"""What users' files bring along and Gazebo alone gets wrong: hulls, controllers, lidars, frames."""

import math

import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, Image, MagneticField, PointCloud2
from std_msgs.msg import Float64

from simrig_core.waiting import wait_until
from simrig_ros.client import Client
from simrig_tests.run import Run
from simrig_tests.tf import TfTree

QUARTER = math.pi / 2
LEVEL = 2.0
"""The height of the water's surface."""


def floater(name, x, z, mass, shapes, more=""):
    parts = "".join(
        f'<collision name="c{i}"><pose>{pose}</pose><geometry>{shape}</geometry></collision>'
        for i, (pose, shape) in enumerate(shapes)
    )
    inertia = "".join(f"<{tag}>{mass / 3}</{tag}>" for tag in ("ixx", "iyy", "izz"))
    return f"""<model name="{name}"><pose>{x} 0 {LEVEL + z} 0 0 0</pose><link name="hull">
      <inertial><mass>{mass}</mass><inertia>{inertia}</inertia></inertial>{parts}{more}
    </link></model>"""


PIPE = "<cylinder><radius>0.2</radius><length>3</length></cylinder>"
BALL = "<sphere><radius>0.5</radius></sphere>"
UPRIGHT = [(f"0 0 0 0 {QUARTER} 0", "<box><size>0.2 1.5 2</size></box>")]
PIPES = [(f"0 {y} 0 0 {QUARTER} 0", PIPE) for y in (-1, 1)]
RESTS = {"raft": 0.04, "pontoons": 0.0, "buoy": 0.25}
"""The height of each above the water, by Archimedes."""
POND = f"""<sdf version="1.9"><world name="pond">
  <spherical_coordinates><latitude_deg>50</latitude_deg><longitude_deg>10</longitude_deg>
  </spherical_coordinates>
  <plugin filename="gz-sim-buoyancy-system" name="gz::sim::systems::Buoyancy">
    <graded_buoyancy><default_density>1000</default_density><density_change>
      <above_depth>{LEVEL}</above_depth><density>0</density></density_change></graded_buoyancy>
  </plugin>
  {floater("raft", 0, 0.04, 180, UPRIGHT, '<sensor name="compass" type="magnetometer"/>')}
  {floater("pontoons", 5, 0, 1000 * math.pi * 0.2**2 * 3, PIPES)}
  {floater("buoy", 10, 0.25, 1000 * math.pi * 0.25**2 * (1.5 - 0.25) / 3, [("0 0 0 0 0 0", BALL)])}
</world></sdf>"""


@pytest.fixture(scope="module")
def pond_file(tmp_path_factory):
    (file := tmp_path_factory.mktemp("pond") / "pond.sdf").write_text(POND)
    return file


@pytest.fixture(scope="module")
def pond(start_shared_sim, pond_file):
    return start_shared_sim(pond_file, hold=False, rosbridge=False)


def assert_all_rest(sim):
    for _ in range(5):
        sim.step(seconds=0.17)
        for name, height in RESTS.items():
            assert sim.pose(name).position[2] == pytest.approx(LEVEL + height, abs=1e-5), name
            assert sim.pose(name).rpy == pytest.approx(0, abs=1e-5), name


def test_hulls_rest_at_their_drafts_and_again_after_a_reset(pond):
    assert_all_rest(pond)
    pond.delete("buoy")
    pond.reset()
    assert_all_rest(pond)


def test_a_raft_heaves_with_the_period_of_its_waterplane(pond):
    pond.reset()
    pond.set_pose("raft", (0, 0, LEVEL + 0.06))
    pond.step(seconds=math.pi * math.sqrt(180 / (1000 * 9.8 * 3)))
    assert pond.pose("raft").position[2] == pytest.approx(LEVEL + 0.02, abs=1e-4)


def test_a_spawned_model_still_floats(pond):
    pond.reset()
    pond.spawn("crate", box=(1, 1, 1), mass=500, pose=(-5, 0, LEVEL))
    pond.step(seconds=0.5)
    assert pond.pose("crate").position[2] == pytest.approx(LEVEL, abs=0.01)


def test_a_run_that_starts_unpaused_floats_level_and_has_the_earths_field_in_tesla(pond_file):
    with Run(pond_file, hold=False, rosbridge=False) as run, TfTree(run.ros) as tree:
        for _ in range(4):
            run.wait_sim(0.13)
            assert tree.world_pose("hull").position[2] == pytest.approx(LEVEL + 0.04, abs=1e-4)
        with run.ros.listen("/raft/compass", MagneticField) as compass:
            field = compass.latest().magnetic_field
    # In central Germany it is about 20 uT to the north and 44 uT down.
    assert (field.x, field.y, field.z) == pytest.approx((1e-6, 20e-6, -44e-6), abs=2e-6)


MASS = '<inertial><mass value="1"/><inertia ixx="0.01" iyy="0.01" izz="0.01"/></inertial>'
MAST = f"""<robot name="mast">
  <link name="world"/>
  <link name="foot">{MASS}
    <visual><origin xyz="0.3 0 0.5"/><geometry><box size="0.1 0.1 1.2"/></geometry></visual>
    <collision><geometry><box size="0.8 0.8 0.1"/></geometry></collision></link>
  <link name="head">{MASS}
    <visual><origin xyz="0.2 0.15 0"/><geometry><box size="0.01 0.2 0.1"/></geometry></visual>
  </link>
  <link name="vane">{MASS}</link>
  <link name="eye">{MASS}</link>
  <joint name="bolt" type="fixed"><parent link="world"/><child link="foot"/></joint>
  <joint name="neck" type="fixed"><parent link="foot"/><child link="head"/>
    <origin xyz="0 0 1"/></joint>
  <joint name="stalk" type="fixed"><parent link="head"/><child link="eye"/>
    <origin xyz="0 0 0.5"/></joint>
  <joint name="pivot" type="continuous"><parent link="head"/><child link="vane"/>
    <axis xyz="0 0 1"/></joint>
  <gazebo reference="head"><sensor name="laser" type="ray"><update_rate>5</update_rate><ray>
    <scan><horizontal><samples>41</samples><min_angle>-0.6</min_angle><max_angle>0.6</max_angle>
    </horizontal></scan><range><min>0.1</min><max>10</max></range></ray></sensor></gazebo>
  <gazebo reference="eye"><sensor name="eye" type="rgbd_camera"><update_rate>5</update_rate>
    <topic>eye</topic><gz_frame_id>eye</gz_frame_id><camera><horizontal_fov>0.4</horizontal_fov>
    <image><width>40</width><height>30</height></image></camera></sensor></gazebo>
  <gazebo><plugin filename="gz-sim-joint-position-controller-system"
      name="gz::sim::systems::JointPositionController">
    <joint_name>pivot</joint_name><p_gain>2</p_gain><i_gain>0</i_gain><d_gain>0.3</d_gain>
  </plugin></gazebo>
</robot>"""
ROOM = """
version: 2
robots:
  - {name: near, kind: robot, model: mast.urdf, hold: false}
  - {name: far, kind: robot, model: mast.urdf, hold: false, pose: [-2, 0.15, 0]}
objects:
  - {name: wall, box: [1, 12, 4], pose: [3.5, 0, 2], static: true}
"""


@pytest.fixture(scope="module")
def room(start_shared_sim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")
    (folder / "mast.urdf").write_text(MAST)
    (folder / "room.yaml").write_text(ROOM)
    return start_shared_sim(folder / "room.yaml", rosbridge=False)


def test_a_classic_ray_passes_its_own_cover_and_post_but_not_another_robots(room):
    room.step(seconds=0.2)
    laser = room.robot("near").sensor("laser")
    assert laser.read().data * laser.directions()[:, 0] == pytest.approx(3, abs=0.02)
    assert room.robot("far").sensor("laser").read().data[20] == pytest.approx(2.195, abs=0.01)


def test_a_depth_image_and_its_cloud_put_a_wall_in_the_same_place(room):
    kinds = {"depth/image_raw": Image, "depth/camera_info": CameraInfo, "points": PointCloud2}
    with Client(room.domain_id) as ros, TfTree(ros) as tree:
        listeners = [ros.listen(f"/near/eye/{name}", kind) for name, kind in kinds.items()]
        room.run_until(lambda: all(each.count for each in listeners), timeout=600, every=0.2)
        image, info, cloud = (each.latest() for each in listeners)
        optical, forward = (tree.world_pose(each.header.frame_id) for each in (image, cloud))
    assert (info.header.frame_id, info.k[2], info.k[5]) == (image.header.frame_id, 19.5, 14.5)
    depth = np.frombuffer(image.data, "f4")[0]
    corner = optical.apply((-19.5 / info.k[0] * depth, -14.5 / info.k[4] * depth, depth))
    side = 3 * math.tan(0.2) / 20
    assert corner == pytest.approx((3, 19.5 * side, 1.5 + 14.5 * side), abs=2e-3)
    assert forward.apply(np.frombuffer(cloud.data, "f4")[:3]) == pytest.approx(corner, abs=2e-3)


def test_a_kept_controller_obeys_its_ros_topic_after_a_reset_too(room):
    assert "it takes std_msgs/msg/Float64 on /near/pivot/cmd_pos" in room.log
    with Client(room.domain_id) as ros:
        publisher = ros.node.create_publisher(Float64, "/near/pivot/cmd_pos", 1)
        wait_until(publisher.get_subscription_count, "the bridge")

        def has_turned():
            publisher.publish(Float64(data=0.7))
            return abs(room.robot("near").joints["pivot"].position - 0.7) < 1e-3

        for _ in range(2):
            room.reset()
            room.run_until(has_turned, timeout=60, every=0.2)
            assert room.robot("far").joints["pivot"].position == pytest.approx(0, abs=1e-6)
