"""The viewer against the corridor: driving, drawing a path, and a server that goes away."""

import numpy as np
import pytest
from geometry_msgs.msg import Point, Pose, PoseStamped, Twist
from nav_msgs.msg import Odometry, Path
from playwright.sync_api import expect
from simrig_msgs.msg import FootprintVerdict, GoalProgress
from simrig_msgs.srv import CheckPath
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from simrig_core.waiting import wait_until
from simrig_footprint import names
from simrig_ros import qos
from simrig_tests.run import Run
from simrig_tests.viewer import WIDTH, Viewer, chromium, where

CORRIDOR = {"drive": False, "speed": 0.5, "rosbridge": "simrig"}


@pytest.fixture(scope="module")
def run():
    with Run("corridor", **CORRIDOR) as run:
        yield run


@pytest.fixture(scope="module")
def viewer(run):
    with chromium() as start, Viewer(start(), run.port) as viewer:
        yield viewer


@pytest.fixture(scope="module")
def tug_on_screen(viewer):
    """Where the tug is in the overview that drawing starts with."""
    viewer.use("Draw path")
    expect(viewer.card).to_contain_text("Not your path: the route of tug")
    viewer.button("Clear").click()

    def find_tug():
        pixels = where(viewer.picture(), (0, 1, 1))
        return len(pixels) > 50 and pixels[:, 0].max() < WIDTH / 2 and np.median(pixels, 0).tolist()

    return np.array(wait_until(find_tug, "the overview"))


def test_only_the_tools_of_the_scenario_are_offered(viewer):
    assert viewer.offered_tools() == ["Inspect", "Drive", "Draw path", "Go to", "Objects"]
    expect(viewer.page.get_by_role("slider", name="hitch")).to_be_disabled()


def test_a_path_along_the_corridor_is_free(viewer, tug_on_screen):
    viewer.drag(tug_on_screen, np.add(tug_on_screen, (120, 0)))
    expect(viewer.card.get_by_role("heading")).to_have_text("free")
    expect(viewer.card).to_contain_text("Clearance")


def test_the_outlines_stay_those_of_the_users_own_path(run, viewer, tug_on_screen):
    key = viewer.card.get_by_role("list", name="Colours")
    viewer.drag(tug_on_screen, np.add(tug_on_screen, (130, 0)))
    expect(key).to_contain_text("swept by cart")
    header = Header(frame_id="world")
    poses = [PoseStamped(header=header, pose=Pose(position=Point(x=1.0, y=y))) for y in (0.0, -3.0)]
    with run.ros.listen(names.MARKERS_TOPIC, MarkerArray, qos.LATCHED) as outlines:
        run.ros.call(names.CHECK_SERVICE, CheckPath, path=Path(header=header, poses=poses))
        outlines.latest(lambda message: any(each.ns == "contact" for each in message.markers))
    run.reset()
    run.wait_sim(1)
    expect(viewer.card).to_contain_text("freeYour path, for tug")
    expect(key).to_contain_text("swept by cart")
    expect(key).not_to_contain_text("where it fails")


def test_a_second_drag_is_a_new_path_and_a_jackknife_is_put_plainly(run, viewer, tug_on_screen):
    viewer.button("Clear").click()
    viewer.drag(np.add(tug_on_screen, (150, 0)), np.add(tug_on_screen, (220, 0)))
    viewer.drag(tug_on_screen, np.add(tug_on_screen, (80, 0)))
    expect(viewer.card.get_by_role("heading")).to_have_text("free")
    with run.ros.listen(names.MARKERS_TOPIC, MarkerArray, qos.LATCHED) as outlines:
        outlines.latest(
            lambda m: any(each.ns == "path" and abs(each.points[0].x) < 1 for each in m.markers)
        )
    viewer.drag(np.add(tug_on_screen, (80, 0)), np.add(tug_on_screen, (20, -8)))
    expect(viewer.card).to_contain_text("The turn is too tight: cart would fold")


def test_a_path_through_a_wall_collides_there_and_can_be_undone(run, viewer, tug_on_screen):
    viewer.button("Clear").click()
    expect(viewer.card.get_by_role("heading")).to_have_text("No path yet")
    with run.ros.listen(names.VERDICT_TOPIC, FootprintVerdict, qos.LATCHED) as verdicts:
        for step in ((0, 0), (80, 0), (110, 90)):
            viewer.page.mouse.click(*(tug_on_screen + step))
        expect(viewer.card).to_contain_text("south_wall")
        verdict = verdicts.latest(lambda message: message.obstacle == "south_wall")
    assert verdict.point.y == pytest.approx(-1.5, abs=0.01)
    assert 1.5 < verdict.point.x < 3.5
    expect(viewer.card.get_by_role("heading")).to_have_text("collision")
    wait_until(lambda: len(where(viewer.picture(), (1, 0, 0))) > 10, "the contact's markers")
    viewer.button("Undo").click()
    expect(viewer.card.get_by_role("heading")).to_have_text("free")


def test_go_to_sends_the_tug_there_shows_its_plan_and_can_stop_it(run, viewer, tug_on_screen):
    viewer.use("Go to")
    heading, there = viewer.card.get_by_role("heading"), np.add(tug_on_screen, (150, 0))
    expect(heading).to_have_text("idle")
    with run.ros.listen("/goal/progress", GoalProgress, qos.LATCHED) as progress:
        viewer.page.mouse.click(*there)
        expect(heading).to_have_text("driving", timeout=120_000)  # The planner may be compiled.
        wait_until(lambda: len(where(viewer.picture(), (0, 1, 0))) > 50, "the plan")
        assert progress.latest(lambda m: m.state != "idle").goal.orientation.w == 0
        viewer.button("Stop").click()
        expect(heading).to_have_text("cancelled")
        viewer.drag(np.add(there, (40, 0)), np.add(there, (100, 0)))
        expect(heading).to_have_text("arrived")
        goal = progress.latest(lambda message: message.state == "arrived").goal
    assert goal.orientation.w == pytest.approx(1, abs=0.01)
    with run.ros.listen("/odom", Odometry) as odometry:
        assert odometry.next().pose.pose.position.x == pytest.approx(goal.position.x, abs=0.05)
    assert 2 < goal.position.x < 7
    assert run.ros.call("/sim/reset", Trigger).success
    expect(heading).to_have_text("idle")


def test_keys_and_the_pad_drive_while_they_are_held(run, viewer):
    def is_sent(speed, turn):
        commands.latest(lambda twist: (twist.linear.x, twist.angular.z) == (speed, turn))

    viewer.use("Drive")
    keyboard, mouse = viewer.page.keyboard, viewer.page.mouse
    with (
        run.ros.listen("/cmd_vel", Twist) as commands,
        run.ros.listen("/odom", Odometry) as odometry,
    ):
        keyboard.down("w")
        is_sent(0.5, 0)
        odometry.latest(lambda message: message.pose.pose.position.x > 0.2)
        viewer.page.get_by_text("Show", exact=True).click()
        viewer.page.get_by_role("checkbox", name="Trail").focus()  # It has no use for arrows.
        keyboard.down("ArrowLeft")
        is_sent(0.5, 1)
        keyboard.up("w")
        keyboard.up("ArrowLeft")
        is_sent(0, 0)
        viewer.button("back").hover()
        mouse.down()
        is_sent(-0.5, 0)
        mouse.up()
        is_sent(0, 0)


def test_a_lost_connection_is_shown_and_comes_back(run, viewer):
    viewer.use("Drive")
    expect(viewer.banner).to_be_hidden()
    run.program.stop()
    expect(viewer.banner).to_contain_text("Connection lost")
    with Run("corridor", **CORRIDOR, port=run.port) as again:
        expect(viewer.banner).to_be_hidden()
        viewer.page.keyboard.down("s")
        with again.ros.listen("/odom", Odometry) as odometry:
            odometry.latest(lambda message: message.pose.pose.position.x < -0.05)
        viewer.page.keyboard.up("s")
        expect(viewer.page.locator(".joint output").first).not_to_have_text("0.0°")
    with Run("pabi", rosbridge="simrig", port=run.port, paused=True):
        expect(viewer.page).to_have_title("pabi · simrig")
