"""A user's robot in the viewer: what it senses, its mimic finger, and the objects round it."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sensor_msgs.msg import JointState

from simrig_core.waiting import wait_until
from simrig_tests import rigs
from simrig_tests.entities import Entities, done, xyz
from simrig_tests.puppet import positions_of
from simrig_tests.run import Run
from simrig_tests.viewer import Viewer, chromium, where

RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)
CYAN, MAGENTA, YELLOW = (0, 1, 1), (1, 0, 1), (1, 1, 0)
SENSORS = """<gazebo reference="base">
  <sensor name="skin" type="contact"><update_rate>10</update_rate></sensor>
  <sensor name="lidar" type="gpu_lidar"><pose>0 0 0.25 0 0 0</pose><update_rate>4</update_rate>
    <lidar><scan><horizontal><samples>180</samples><min_angle>-3.1</min_angle>
      <max_angle>3.1</max_angle></horizontal></scan><range><min>0.3</min><max>5</max></range>
    </lidar></sensor></gazebo>"""
POST = """<sdf version="1.9"><model name="post"><static>true</static><link name="link">
  <visual name="v"><geometry><box><size>0.1 0.2 0.6</size></box></geometry>
    <material><diffuse>0 1 0 1</diffuse></material></visual></link></model></sdf>"""


def finger(name, side, colour, inner=""):
    paint = f'<material name="{name}"><color rgba="{colour} 1"/></material></visual>'
    link = rigs.link(name, 0.1, (0.15, 0.04, 0.08), (0.1, 0, 0)).replace("</visual>", paint)
    limits = {"lower": 0, "upper": 0.1, "effort": 10, "velocity": 1}
    at, axis = (0, 0.03 * side, 0), (0, side, 0)
    return link + rigs.joint(name, "prismatic", "palm", name, at, axis, inner, **limits)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    urdf = rigs.robot(
        "gadget",
        rigs.link("base", 5, (0.4, 0.4, 0.2), (0, 0, 0.1), is_solid=True),
        rigs.link("palm", 0.2),
        rigs.joint("wrist", "continuous", "base", "palm", (0, 0, 0.5), (0, 0, 1)),
        finger("finger", 1, "0.5 0.5 0.5"),
        finger("follower", -1, "0 0 1", '<mimic joint="finger"/>'),
        SENSORS,
    )
    (file := tmp_path_factory.mktemp("gadget") / "gadget.urdf").write_text(urdf)
    with Run(file, rosbridge="simrig", shadows=False) as run:
        yield run


@pytest.fixture(scope="module")
def tab(run):
    with chromium() as start, Viewer(start(), run.port) as viewer:
        viewer.page.get_by_text("Show", exact=True).click()
        yield viewer


@pytest.fixture
def viewer(run, tab):
    yield tab
    run.reset()


def wait_for(viewer, colour, least=20):
    """Return the pixels of a colour, once there are enough of them."""

    def found():
        pixels = where(viewer.picture(), colour)
        return len(pixels) >= least and pixels.tolist()

    return np.array(wait_until(found, f"the colour {colour}"))


def wait_for_none(viewer, colour):
    wait_until(lambda: not len(where(viewer.picture(), colour)), f"no more of the colour {colour}")


def test_the_page_has_the_robots_name(viewer):
    expect(viewer.page).to_have_title("gadget · simrig")
    expect(viewer.button("First person")).to_be_enabled()


def test_dragging_a_mimic_finger_moves_its_leader_and_not_the_wrist(run, viewer):
    viewer.use("Drag joint")
    viewer.reach_for(grip := np.median(wait_for(viewer, BLUE), axis=0))
    viewer.drag(grip, np.subtract(grip, (40, 0)))
    with run.ros.listen("/joint_states", JointState) as states:
        joints = positions_of(states.latest(lambda state: positions_of(state)["follower"] > 0.03))
    assert (joints["finger"], joints["wrist"]) == pytest.approx((joints["follower"], 0), abs=1e-6)


def test_lidar_points_lie_on_what_the_lidar_hits(run, viewer):
    done(Entities(run).spawn("post", POST, (-0.7, 0, 0.3)))
    post = wait_for(viewer, GREEN, 500)
    viewer.page.get_by_label("Lidar points").check()
    hits = wait_for(viewer, RED)
    viewer.page.get_by_label("Lidar points").uncheck()
    assert all(hits.min(axis=0) >= post.min(axis=0) - 4)
    assert all(hits.max(axis=0) <= post.max(axis=0) + 4)
    wait_for_none(viewer, RED)


@pytest.mark.parametrize(("switch", "colour"), [("Frames", RED), ("Collision shapes", MAGENTA)])
def test_a_switch_draws_over_the_robot(viewer, switch, colour):
    def count():
        picture = viewer.picture()
        # A shape that is seen through is paler than a pure colour.
        lit = np.array(colour, bool)
        return np.sum(picture[..., lit].min(axis=2) > picture[..., ~lit].max(axis=2) + 40)

    assert count() == 0
    viewer.page.get_by_label(switch).check()
    wait_until(lambda: count() > 20, switch)
    viewer.page.get_by_label(switch).uncheck()
    wait_until(lambda: count() == 0, "the plain picture")


def test_contacts_show_while_it_touches_the_ground_and_a_trail_where_it_went(run, viewer):
    entities = Entities(run)
    done(entities.place("gadget", (0, 0, 0.3)))
    for switch in ("Contacts", "Trail"):
        viewer.page.get_by_label(switch).check()
    run.wait_sim(1)
    assert not len(where(viewer.picture(), CYAN))
    viewer.button("Release").click()
    wait_for(viewer, CYAN)
    trail = wait_for(viewer, YELLOW)
    assert np.ptp(trail[:, 1]) > 10 * np.ptp(trail[:, 0]) / 2
    run.reset()
    wait_for_none(viewer, YELLOW)
    for switch in ("Contacts", "Trail"):
        viewer.page.get_by_label(switch).uncheck()


def test_an_object_is_added_moved_and_deleted(run, viewer):
    def place():
        return np.array(xyz(entities.state("sphere").pose.position))

    def is_gripped():
        viewer.page.mouse.click(*spot)
        return viewer.button("Delete").is_enabled()

    entities, spot = Entities(run), (360, 400)
    run.pause()
    viewer.use("Objects")
    for choice in ("Sphere", "30 cm"):
        viewer.button(choice).click()
    viewer.page.mouse.click(*spot)
    wait_until(lambda: "sphere" in entities.names(), "the sphere")
    start = place()
    assert start[2] == pytest.approx(0.15, abs=0.005)
    viewer.button("Pick").click()
    spot = (360, 370)
    wait_until(is_gripped, "the sphere under the pointer")
    viewer.drag(spot, (260, 370))
    wait_until(lambda: np.linalg.norm(place() - start) > 0.1, "the move")
    assert place()[2] == pytest.approx(start[2], abs=1e-3)
    run.pause(False)
    viewer.page.keyboard.press("Delete")
    wait_until(lambda: "sphere" not in entities.names(), "its end")
    spot = (480, 370)
    viewer.page.mouse.click(*spot)
    expect(viewer.button("Delete")).to_be_disabled()  # That is the robot.
