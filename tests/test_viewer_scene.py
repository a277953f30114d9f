"""A user's own robot and world: on /scene, and drawn in the browser."""

import re
import subprocess
from urllib.parse import unquote

import numpy as np
import pytest
from playwright.sync_api import expect
from sensor_msgs.msg import JointState
from visualization_msgs.msg import Marker, MarkerArray

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_tests import gallery
from simrig_tests.run import Run
from simrig_tests.tf import TfTree
from simrig_tests.viewer import HEIGHT, WIDTH, Viewer, chromium, where


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    robot, world = gallery.write_gallery(tmp_path_factory.mktemp("gallery"))
    with Run("pabi", model=robot, world=world, dance="", rosbridge="simrig") as run:
        yield run


@pytest.fixture(scope="module")
def start_browser():
    with chromium() as start:
        yield start


@pytest.fixture(scope="module")
def viewer(run, start_browser):
    with Viewer(start_browser(), run.port) as viewer:
        viewer.notices = viewer.page.get_by_role("log").all_text_contents()
        viewer.first_picture = viewer.picture()
        yield viewer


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
    [ball] = markers_of(scene.latest(), "ball")
    assert (ball.color.r, ball.color.a) == pytest.approx((0.5, 0.75))
    at_rest = pytest.approx((-2, -1, 0.2), abs=0.005)
    with TfTree(run.ros) as tf:
        wait_until(lambda: tf.world_pose(ball.header.frame_id).position == at_rest, "the landing")


def test_the_scene_is_sent_again_when_models_come_and_go_and_not_after_a_reset(run, scene):
    def request(service, kind, fields):
        command = ["gz", "service", "-s", f"/world/gallery/{service}", "--timeout", "30000"]
        types = ["--reqtype", f"gz.msgs.{kind}", "--reptype", "gz.msgs.Boolean"]
        subprocess.run([*command, *types, "--req", fields], env=run.env, check=True)

    scene.latest()
    run.reset()
    run.wait_sim(0.6)
    model = gallery.static_model("guest", "9 9 9", "<box><size>1 1 1</size></box>")
    request("create", "EntityFactory", f"sdf: '<sdf version=\"1.9\">{model}</sdf>'")
    scene.latest(lambda message: markers_of(message, "guest"))
    request("remove", "Entity", "name: 'guest', type: MODEL")
    scene.latest(lambda message: not markers_of(message, "guest"))
    assert scene.count == 3


@pytest.mark.parametrize(
    ("colour", "model"),
    [((1, 0, 0), "lifter"), ((0, 1, 0), "obj"), ((0, 0, 1), "glb"), ((1, 1, 0), "dae")],
)
def test_a_mesh_is_drawn_in_its_own_colour(viewer, colour, model):
    pixels = where(viewer.first_picture, colour)
    assert len(pixels) > 300
    upper_half = pixels[: len(pixels) // 2 : 10].tolist()
    uncovered = "all => all.filter(([x, y]) => document.elementFromPoint(x, y).closest('.stage'))"
    viewer.page.mouse.click(*np.median(viewer.page.evaluate(uncovered, upper_half), axis=0))
    expect(viewer.card.get_by_role("definition").first).to_have_text(model)


def test_a_mesh_that_cannot_be_read_is_named(viewer):
    assert "broken.glb is not drawn" in " ".join(viewer.notices)
    assert "cut.stl is not drawn: the file is cut short, or is not valid STL" in viewer.notices[0]


def test_names_stay_text(run, viewer):
    slider = viewer.page.get_by_role("slider", name=gallery.JOINT)
    expect(viewer.page.locator(".joint")).to_contain_text(f"{gallery.JOINT}0 mm to 250 mm")
    with run.ros.listen("/joint_states", JointState) as states:
        slider.fill("100")
        states.latest(lambda message: message.position[0] == pytest.approx(0.1, abs=1e-6))
    viewer.page.mouse.click(WIDTH / 2, 0.42 * HEIGHT)
    expect(viewer.card.get_by_role("heading")).to_have_text(gallery.MARKUP)
    assert viewer.page.locator("b, img[src=x]").count() == 0


def test_a_view_that_the_scenario_lacks_says_why(viewer):
    expect(viewer.button("Simulation")).to_be_disabled()
    expect(viewer.button("Simulation")).to_have_attribute("title", "This scenario has no camera")


def test_without_webgl_the_page_says_so_and_keeps_its_controls(run, start_browser):
    viewer = Viewer(start_browser("--disable-3d-apis"), run.port)
    expect(viewer.button("Observer")).to_have_attribute("title", re.compile("no WebGL"))
    expect(viewer.page.get_by_role("slider", name=gallery.JOINT)).to_be_enabled()
    expect(viewer.button("Real camera")).to_have_attribute("aria-pressed", "true")
    assert not viewer.errors
