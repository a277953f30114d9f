"""Spawning, deleting, listing, measuring and placing models while a world runs."""

import math
import re

import pytest
from geometry_msgs.msg import Pose, PoseStamped, Quaternion, Twist, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Image, LaserScan
from simulation_interfaces.msg import Bounds, EntityCategory, Result, SimulatorFeatures, TagsFilter
from simulation_interfaces.srv import GetSimulatorFeatures, SetEntityState, SpawnEntity
from std_srvs.srv import SetBool
from visualization_msgs.msg import MarkerArray

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.conversions import from_pose, to_seconds
from simrig_tests.entities import Entities, done, xyz
from simrig_tests.rosbridge import WebClient
from simrig_tests.run import Run
from simrig_tests.tf import TfTree

G = 9.8
STEP = 0.001
CODES = SpawnEntity.Response


def block(name="block", size="0.4 0.4 0.4", static=False, pose="0 0 0 0 0 0"):
    shape = f"<geometry><box><size>{size}</size></box></geometry>"
    red = "<material><diffuse>1 0 0 1</diffuse><emissive>1 0 0 1</emissive></material>"
    return (
        f"<model name='{name}'><static>{int(static)}</static><pose>{pose}</pose><link name='l'>"
        f"<collision name='c'>{shape}</collision><visual name='v'>{shape}{red * (name == 'block')}"
        "</visual></link></model>"
    )


def sdf(model):
    return f"<sdf version='1.11'>{model}</sdf>"


CUBE = sdf(block())
SCREEN = sdf(block(size="0.4 2 2", static=True))

PENDULUM = """<robot name="pendulum">
  <link name="world"/><link name="top"/><link name="bob"><visual><origin xyz="0.5 0 0"/>
    <geometry><sphere radius="0.05"/></geometry></visual></link>
  <joint name="foot" type="fixed"><parent link="world"/><child link="top"/></joint>
  <joint name="pivot" type="continuous"><parent link="top"/><child link="bob"/>
    <axis xyz="0 1 0"/></joint>
  <gazebo reference="bob"><sensor name="eye" type="camera"/></gazebo>
</robot>"""

OFFSET_BODY = """<robot name="offset">
  <link name="footprint"/>
  <link name="body"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
  <joint name="weld" type="fixed"><parent link="footprint"/><child link="body"/>
    <origin xyz="0.5 0 0" rpy="0.3 0.2 0.1"/></joint>
</robot>"""

YARD = f"""<sdf version="1.11"><world name="yard">
  <light name="sun" type="directional"/>
  {block("floor", "40 40 1", True, "0 0 -0.5 0 0 0")}
  {block("wall", "0.4 4 4", True, "5.2 6 2 0 0 0")}
  {block("crate", pose="-3 0 0.2 0 0 0")}
  <model name="post"><static>true</static><pose>0 6 1 0 0 0</pose><link name="l">
    <sensor name="lidar" type="gpu_lidar"><topic>scan</topic><update_rate>20</update_rate>
      <lidar><scan><horizontal><samples>3</samples><min_angle>-0.01</min_angle>
        <max_angle>0.01</max_angle></horizontal></scan>
        <range><min>0.1</min><max>10</max></range></lidar></sensor>
    <sensor name="eye" type="camera"><topic>eye/image_raw</topic><update_rate>20</update_rate>
      <camera><image><width>16</width><height>16</height></image></camera></sensor>
  </link></model>
</world></sdf>"""
OWN = ["crate", "floor", "pabi", "post", "wall"]


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    (folder / "yard.sdf").write_text(YARD)
    (folder / "models/cube").mkdir(parents=True)
    (folder / "models/cube/model.sdf").write_text(CUBE)
    (folder / "models/no_normals.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    env = {"GZ_SIM_RESOURCE_PATH": str(folder / "models")}
    with Run("pabi", world=folder / "yard.sdf", dance=False, rosbridge="simrig", env=env) as run:
        yield run
        assert "[Err]" not in run.program.output


@pytest.fixture
def run(yard):
    """The yard, paused at its start."""
    yard.pause()
    yard.reset()
    return yard


@pytest.fixture
def sim(run):
    return Entities(run)


def refusal(response):
    return response.result.result, response.result.error_message


def near(values, tolerance=1e-6):
    return pytest.approx(values, abs=tolerance)


@pytest.mark.parametrize("is_paused", [True, False])
def test_a_model_is_listed_from_its_spawn_until_its_deletion_or_a_reset(run, sim, is_paused):
    run.pause(is_paused)
    assert sim.names() == OWN
    assert done(sim.spawn("", CUBE, (2, 0, 0.2))).entity_name == "block"
    assert sim.spawn("block", CUBE).result.result == CODES.NAME_NOT_UNIQUE
    second = sim.spawn("block", uri="model://cube", at=(3, 0, 0.2), allow_renaming=True)
    assert done(second).entity_name == "block_2"
    assert sim.names() == ["block", "block_2", *OWN]
    done(sim.delete("block"))
    done(sim.delete("crate"))
    assert sim.names() == ["block_2", *OWN[1:]]
    assert sim.get("block").result.result == Result.RESULT_NOT_FOUND
    assert not is_paused or run.sim_time() == 0
    run.reset()
    assert sim.names() == OWN
    assert xyz(sim.state("crate").pose.position) == near((-3, 0, 0.2), 1e-3)


def test_filters_choose_by_name_category_and_place(sim):
    assert sim.names(filter="^[[:lower:]]{4}$") == ["pabi", "post", "wall"]
    assert sim.names(filter="rat|oo") == ["crate", "floor"]
    kinds = (EntityCategory.CATEGORY_ROBOT, EntityCategory.CATEGORY_DYNAMIC_OBJECT)
    assert sim.names(categories=[EntityCategory(category=k) for k in kinds]) == ["crate", "pabi"]
    for radius, names in ((0.99, []), (1.01, ["wall"])):
        points = [Vector3(x=4.0, y=7.5, z=3.0), Vector3(x=radius)]
        assert sim.names(bounds=Bounds(type=Bounds.TYPE_SPHERE, points=points)) == names
    for filters in ({"tags": TagsFilter(tags=["a"])}, {"bounds": Bounds(type=Bounds.TYPE_BOX)}):
        assert sim.select(**filters).result.result == Result.RESULT_FEATURE_UNSUPPORTED
    code, text = refusal(sim.select(filter="(a"))
    assert (code, text[:10]) == (Result.RESULT_OPERATION_FAILED, "bad filter")


def test_a_falling_model_gives_its_velocity_when_first_asked_in_a_pause(run, sim):
    done(sim.spawn("stone", CUBE, (2, 0, 9)))
    run.step(500)
    state = sim.state("stone")
    assert (state.header.frame_id, to_seconds(state.header.stamp)) == ("world", 0.5)
    assert xyz(state.twist.linear) == near((0, 0, -G / 2))
    assert state.pose.position.z == near(9 - G / 8, G * STEP)
    run.step(2000)
    assert xyz(sim.state("stone").twist.linear) == near((0, 0, 0), 1e-2)


@pytest.mark.parametrize("is_paused", [True, False])
def test_a_thrown_model_flies_on_a_parabola(run, sim, is_paused):
    run.pause(is_paused)
    done(sim.place("crate", (1, 2, 900), (0.3, 0.4, 2), linear=(3, -1, 4)))
    run.pause()
    first = sim.state("crate")
    if is_paused:
        assert (*xyz(first.pose.position), *xyz(first.twist.linear)) == near((1, 2, 900, 3, -1, 4))
    run.step(300)
    for state in (first, sim.state("crate")):
        t = (4 - state.twist.linear.z) / G
        assert xyz(state.twist.linear)[:2] == near((3, -1))
        expected = (1 + 3 * t, 2 - t, 900 + 4 * t - G * t * t / 2)
        assert xyz(state.pose.position) == near(expected, 0.01 + G * t * STEP)
        assert from_pose(state.pose).rpy == near((0.3, 0.4, 2))
    assert first.twist.linear.z - state.twist.linear.z == near(0.3 * G)


def test_a_twist_is_of_the_models_origin_wherever_its_mass_is(run, sim):
    done(sim.spawn("", OFFSET_BODY, (0, 0, 50)))
    # The body, half a metre along y, stands still while the origin circles it.
    done(sim.place("offset", (0, 0, 50), (0, 0, math.pi / 2), (1, 0, 0), (0, 0, 2)))
    twist = sim.state("offset").twist
    assert (*xyz(twist.linear), *xyz(twist.angular)) == near((1, 0, 0, 0, 0, 2))
    run.step(785)
    state = sim.state("offset")
    assert xyz(state.pose.position)[:2] == near((0.5, 0.5), 5e-3)
    assert xyz(state.twist.linear)[:2] == near((0, 1), 5e-3)


def test_a_frame_id_names_a_model_whose_motion_is_added(sim):
    done(sim.place("crate", (1, 2, 3), (0, 0, math.pi / 2), (1, 0, 0), (0, 0, 2)))
    done(sim.spawn("moon", CUBE, (2, 0, 0), frame="crate"))
    assert xyz(sim.state("moon").pose.position) == near((1, 4, 3))
    done(sim.place("moon", (3, 0, 0), linear=(0.5, 0, 0), frame="crate"))
    state = sim.state("moon")
    assert (*xyz(state.pose.position), *xyz(state.twist.linear)) == near((1, 5, 3, -5, 0.5, 0))
    assert sim.place("moon", (0, 0, 0), frame="map").result.result == Result.RESULT_NOT_FOUND


def test_a_static_model_is_moved_with_its_collisions_until_a_reset(run, sim):
    done(sim.place("wall", (-8, 0, 2)))
    done(sim.place("crate", (-8, 0, 4.3)))
    run.step(500)
    assert sim.state("crate").pose.position.z == near(4.2, 1e-2)
    assert "static" in refusal(sim.place("wall", (0, 0, 0), linear=(1, 0, 0)))[1]
    assert xyz(sim.state("wall").pose.position) == near((-8, 0, 2))
    run.reset()
    assert xyz(sim.state("wall").pose.position) == near((5.2, 6, 2))


def assert_sensors_see(run, metres, is_red):
    """Check the next samples of sensors that nobody has listened to meanwhile."""
    changed = run.sim_time()
    with (
        run.ros.listen("/scan", LaserScan) as scans,
        run.ros.listen("/eye/image_raw", Image) as eye,
    ):

        def are_new():
            run.step(60)
            stamps = [to_seconds(m.header.stamp) for each in (scans, eye) for m in each.messages]
            return len(stamps) == 2 and min(stamps) > changed

        wait_until(are_new, "samples")
        assert scans.latest().ranges[1] == near(metres, 0.01)
        red, green, _ = eye.latest().data[(8 * 16 + 8) * 3 :][:3]
        assert (red > green + 100) == is_red


def test_sensors_see_what_was_done_in_a_pause(run, sim):
    done(sim.spawn("ghost", SCREEN, (1.2, 6, 1)))
    done(sim.delete("ghost"))
    done(sim.spawn("screen", SCREEN, (2.2, 6, 1)))
    assert_sensors_see(run, 2, is_red=True)
    done(sim.place("screen", (3.2, 6, 1)))
    assert_sensors_see(run, 3, is_red=True)
    done(sim.delete("screen"))
    assert_sensors_see(run, 5, is_red=False)
    done(sim.spawn("screen", SCREEN, (2.2, 6, 1)))
    run.reset()
    for name, x in (("a", 4.2), ("b", 3.7), ("c", 1.7)):  # They reuse the others' entities.
        done(sim.spawn(name, SCREEN, (x, 6, 1)))
    assert_sensors_see(run, 1.5, is_red=True)
    run.reset()
    assert_sensors_see(run, 5, is_red=False)


def test_the_scene_and_tf_follow_in_a_pause(run, sim):
    def shown(model):
        return [marker for marker in scene.latest().markers if marker.ns == model]

    def wait_for_wall(x):
        wait_until(lambda: shown("wall")[0].pose.position.x == near(x), "the wall's marker")

    with run.ros.listen("/scene", MarkerArray, qos.LATCHED) as scene, TfTree(run.ros) as tf:
        done(sim.spawn("box", CUBE, (2, 0, 1)))
        frame = wait_until(lambda: shown("box"), "the box's marker")[0].header.frame_id
        done(sim.place("box", (3, 1, 2)))
        wait_until(lambda: tf.world_pose(frame).position == near((3, 1, 2)), "the box's frame")
        done(sim.place("wall", (7, 6, 2)))
        wait_for_wall(7)
        done(sim.delete("box"))
        wait_until(lambda: not shown("box"), "the box to go")
        run.reset()
        wait_for_wall(5.2)


def test_a_spawned_models_joints_swing_and_its_sensors_are_reported(run, sim):
    answer = done(sim.spawn("", PENDULUM, (0, -4, 2)))
    assert (
        "resource_string:7: the <sensor> 'eye' of a spawned model is left out" in refusal(answer)[1]
    )
    assert "joint to the world" in refusal(sim.place("pendulum", (0, 0, 3)))[1]
    with run.ros.listen("/scene", MarkerArray, qos.LATCHED), TfTree(run.ros) as tf:
        run.step(100)
        pitch = pytest.approx(G / 0.5 * 0.1**2 / 2, rel=0.03)
        wait_until(lambda: tf.world_pose("scene/pendulum/bob").rpy[1] == pitch, "the bob to fall")


def test_a_held_robot_stays_where_it_is_put_and_a_free_one_is_thrown(run, sim):
    with TfTree(run.ros) as tf:
        tf.world_pose(root := wait_until(lambda: _root_of(tf), "the robot's root"))
        offset = from_pose(sim.state("pabi").pose).inverse() @ tf.world_pose(root)
        done(sim.place("pabi", (2, 1, 30), (0, 0, 1)))
        goal = (from_pose(sim.state("pabi").pose) @ offset).position
        wait_until(lambda: tf.world_pose(root).position == near(goal), "TF to follow")
    run.step(200)
    state = sim.state("pabi")
    assert (*xyz(state.pose.position), *from_pose(state.pose).rpy) == near(
        (2, 1, 30, 0, 0, 1), 1e-4
    )
    assert "held" in refusal(sim.place("pabi", (0, 0, 30), linear=(1, 0, 0)))[1]
    assert run.ros.call("/roboy/hold", SetBool, data=False).success
    run.step(20)
    done(sim.place("pabi", (0, 0, 30), linear=(2, 0, G / 2)))
    run.step(500)
    state = sim.state("pabi")
    assert xyz(state.pose.position) == near((1, 0, 30 + G / 8), 0.01)
    assert xyz(state.twist.linear) == near((2, 0, 0), 0.01)


def _root_of(tf):
    children = [name for name, edge in list(tf.edges.items()) if edge.header.frame_id == "world"]
    return next(
        (n for n in children if any(e.header.frame_id == n for e in tf.edges.copy().values())), None
    )


def test_bad_requests_get_the_standards_codes_and_change_nothing(run, sim):
    skewed = PoseStamped(pose=Pose(orientation=Quaternion(w=0.0)))
    with_plugin = CUBE.replace("<link", "<plugin name='a' filename='b'/><link")
    fatal = re.sub("<box>.*?</box>", "<mesh><uri>model://no_normals.obj</uri></mesh>", CUBE)
    for response, code, word in (
        (sim.spawn("a"), CODES.NO_RESOURCE, "resource_string"),
        (sim.spawn("a b", CUBE), CODES.NAME_INVALID, "'a b'"),
        (sim.spawn("simrig_a", CUBE), CODES.NAME_INVALID, "reserved"),
        (sim.spawn("sun", CUBE), CODES.NAME_NOT_UNIQUE, "taken"),
        (sim.spawn("a", CUBE, entity_namespace="1 2"), CODES.NAMESPACE_INVALID, "'1 2'"),
        (sim.spawn("a", CUBE, initial_pose=skewed), CODES.INVALID_POSE, "quaternion"),
        (sim.spawn("a", CUBE[:-9]), CODES.RESOURCE_PARSE_ERROR, "resource_string:1"),
        (sim.spawn("a", CUBE + " " * 2**20), CODES.RESOURCE_PARSE_ERROR, "1 MiB"),
        (sim.spawn("a", with_plugin), CODES.UNSUPPORTED_ASSETS, "plugin"),
        (
            sim.spawn("a", fatal),
            CODES.UNSUPPORTED_ASSETS,
            "in a trial of this model, Gazebo crashed",
        ),
        (sim.spawn("a", uri="model://../yard.sdf"), CODES.MISSING_ASSETS, "model folders"),
        (sim.place("crate", (math.nan, 0, 0)), SetEntityState.Response.INVALID_POSE, "position"),
        (sim.place("crate", (0, 0, 0), linear=(1e9, 0, 0)), Result.RESULT_OPERATION_FAILED, "m/s"),
        (sim.delete("pabi"), Result.RESULT_OPERATION_FAILED, "robots"),
        (sim.delete("simrig_shutter"), Result.RESULT_NOT_FOUND, "valid: crate, floor"),
    ):
        assert refusal(response)[0] == code, refusal(response)
        assert word in refusal(response)[1]
    assert sim.names() == OWN
    run.step(10)


def test_a_web_client_spawns_throws_and_deletes(run):
    with WebClient(run.port) as client:
        spawned = client.call("/sim/spawn_entity", {"name": "ball", "resource_string": CUBE})
        assert (spawned["result"]["result"], spawned["entity_name"]) == (Result.RESULT_OK, "ball")
        state = {"pose": {"position": {"z": 5}}, "twist": {"linear": {"x": 2}}}
        client.call("/sim/set_entity_state", {"entity": "ball", "state": state})
        run.step(100)
        state = client.call("/sim/get_entity_state", {"entity": "ball"})["state"]
        assert state["pose"]["position"]["x"] == near(0.2)
        client.call("/sim/delete_entity", {"entity": "ball"})
        assert client.call("/sim/get_entities")["entities"] == OWN
    features = run.ros.call("/sim/get_simulator_features", GetSimulatorFeatures).features
    assert SimulatorFeatures.SPAWNING_RESOURCE_STRING in features.features


@pytest.mark.parametrize(
    ("scenario", "arguments", "name", "prefix"),
    [
        ("walker", {}, "walker", "/walker"),
        ("boat", {"name": "gull"}, "gull", "/gull"),
        ("corridor", {}, "tug", ""),
    ],
)
def test_a_vehicle_is_placed_with_its_odometry_and_still_drives(scenario, arguments, name, prefix):
    with Run(scenario, **arguments) as run:
        sim, odometry = Entities(run), run.ros.listen(f"{prefix}/odom", Odometry)
        run.wait_sim(0.5)
        odometry.next()
        run.pause()
        goal = (-6, -7, sim.state(name).pose.position.z)
        done(sim.place(name, goal, (0, 0, math.pi / 2), linear=(0, 0.5, 0)))
        assert xyz(sim.state(name).twist.linear) == near((0, 0.5, 0))
        odometry.latest(lambda message: xyz(message.pose.pose.position) == near(goal))
        assert sim.delete(name).result.result == Result.RESULT_OPERATION_FAILED
        command = Twist(linear=Vector3(x=0.5))

        def has_driven():
            run.ros.publish(f"{prefix}/cmd_vel", command)
            run.step(200)
            return sim.state(name).pose.position.y > -6

        wait_until(has_driven, "a metre's drive")
        pose = from_pose(sim.state(name).pose)
        assert (pose.position[0], *pose.rpy) == near((-6, 0, 0, math.pi / 2), 0.1)
        run.reset()
        assert math.dist(xyz(sim.state(name).pose.position), goal) > 3
