"""A user's own robot and world: on /scene, and drawn in the browser."""

import subprocess
from urllib.parse import unquote

import pytest
from visualization_msgs.msg import Marker, MarkerArray

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_tests import gallery
from simrig_tests.run import Run
from simrig_tests.tf import TfTree


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    robot, world = gallery.write_gallery(tmp_path_factory.mktemp("gallery"))
    with Run("pabi", model=robot, world=world, dance="") as run:
        yield run


@pytest.fixture
def scene(run):
    with run.ros.listen("/scene", MarkerArray, qos.LATCHED) as listener:
        yield listener


def markers_of(message, model):
    return [marker for marker in message.markers if marker.ns == model]


def xyz(vector):
    return pytest.approx((vector.x, vector.y, vector.z), abs=1e-6)


def test_a_robots_visuals_hang_on_its_own_frames(scene):
    base, lift = markers_of(scene.latest(), "lifter")
    assert (base.header.frame_id, lift.header.frame_id) == ("base", gallery.MARKUP)
    assert base.frame_locked
    assert base.type == Marker.MESH_RESOURCE
    assert unquote(base.mesh_resource).endswith("/my files/lifter/meshes/my base.STL")
    assert xyz(base.scale) == (0.001, 0.001, 0.001)
    assert xyz(base.pose.position) == (0, 0, 0.1)
    assert (base.color.r, base.color.g, base.color.b, base.color.a) == (1, 0, 0, 1)
    assert not base.mesh_use_embedded_materials


def test_static_shapes_stand_in_the_world(scene):
    message = scene.latest()
    assert message.markers[0].action == Marker.DELETEALL
    [ellipsoid], [sail], [hill] = (markers_of(message, n) for n in ("ellipsoid", "dae", "hill"))
    assert ellipsoid.header.frame_id == "world"
    assert xyz(ellipsoid.pose.position) == (-3, 2, 0.4)
    assert xyz(ellipsoid.scale) == (0.4, 0.6, 0.8)
    assert sail.mesh_use_embedded_materials
    assert xyz(max(hill.points, key=lambda point: point.z)) == (0, 0, 1)
    assert {marker.ns for marker in message.markers} >= {*gallery.STATIC_MODELS, "ground_plane"}


def test_a_loose_object_gets_a_frame_that_follows_it(run, scene):
    [ball] = markers_of(scene.latest(), "loose ball")
    assert (ball.color.r, ball.color.a) == pytest.approx((0.5, 0.75))
    at_rest = pytest.approx((-2, -1, 0.2), abs=0.005)
    with TfTree(run.ros) as tf:
        wait_until(lambda: tf.world_pose(ball.header.frame_id).position == at_rest, "the landing")


def test_models_come_and_go(run, scene):
    def request(service, kind, fields):
        command = ["gz", "service", "-s", f"/world/gallery/{service}", "--timeout", "30000"]
        types = ["--reqtype", f"gz.msgs.{kind}", "--reptype", "gz.msgs.Boolean"]
        subprocess.run([*command, *types, "--req", fields], env=run.env, check=True)

    scene.latest()
    model = gallery.static_model("guest", "9 9 9", "<box><size>1 1 1</size></box>")
    request("create", "EntityFactory", f"sdf: '<sdf version=\"1.9\">{model}</sdf>'")
    scene.latest(lambda message: markers_of(message, "guest"))
    request("remove", "Entity", "name: 'guest', type: MODEL")
    scene.latest(lambda message: not markers_of(message, "guest"))
