"""The viewer in a real browser, against Roboy in Gazebo."""

import io
import math
import re

import numpy as np
import pytest
from PIL import Image as Picture
from playwright.sync_api import expect
from roboy_communication_middleware.msg import Pose
from roboy_communication_simulation.msg import ExternalForce
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image, JointState
from std_msgs.msg import Bool

from simrig_camera.topics import REAL_CAMERA_TOPIC
from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.conversions import to_seconds
from simrig_tests.run import Run
from simrig_tests.viewer import HEIGHT, WIDTH, Viewer, chromium, link_pose, stalled, where

HEAD = (WIDTH / 2, 0.26 * HEIGHT)
CHEST = (WIDTH / 2, 0.42 * HEIGHT)
TOKEN = "s3cret"
OTHERS = ["unhighlighted"] * 3

QUARTERS = np.array([[(230, 30, 20), (20, 200, 60)], [(30, 50, 220), (250, 220, 120)]], np.uint8)
GREYS = np.array([[(0,), (80,)], [(160,), (255,)]], np.uint8)


@pytest.fixture(scope="module")
def run():
    with Run("roboy", rosbridge="simrig", token=TOKEN, camera_rate=4, shadows=False) as run:
        # From the start, since a push is sent once and a new listener could miss it.
        run.pushes = run.ros.listen("/roboy/external_force", ExternalForce)
        yield run


@pytest.fixture(scope="module")
def tab(run):
    with (
        chromium() as start,
        Viewer(start(), run.port, f"?token={TOKEN}", has_touch=True) as viewer,
    ):
        yield viewer


@pytest.fixture
def viewer(tab):
    tab.button("Observer").click()
    return tab


@pytest.fixture
def poses(run, viewer):
    """Where Gazebo has each link. The robot is back at its start after the test."""
    with run.ros.listen("/roboy/simulation/roboy_pose", Pose) as listener:
        yield listener
    run.reset()
    expect(
        viewer.page.locator(".joint output").filter(has_not_text=re.compile(r"^0\.0°"))
    ).to_have_count(0)


def test_the_page_needs_nothing_but_its_own_server(run, viewer):
    assert {url.split("/")[2] for url in viewer.requests} == {f"127.0.0.1:{run.port}"}


def test_only_the_tools_of_the_scenario_are_offered(viewer):
    assert viewer.offered_tools() == ["Inspect", "Drag joint", "Move", "Push", "Reach", "Objects"]
    expect(viewer.button("Enter VR")).to_have_count(0)


def test_a_number_key_chooses_a_view(viewer):
    viewer.page.keyboard.press("3")
    expect(viewer.button("Real camera")).to_have_attribute("aria-pressed", "true")
    expect(viewer.page.get_by_role("main")).to_contain_text(f"a picture on {REAL_CAMERA_TOPIC}")
    expect(viewer.page.get_by_role("main")).to_contain_text("real_camera:=")


def test_a_still_scene_is_not_drawn_again_until_the_camera_orbits(viewer):
    expect(viewer.page.get_by_label("Frame rate")).to_have_text("still")
    before = viewer.picture()
    viewer.drag((200, 300), (300, 300))
    expect(viewer.page.get_by_label("Frame rate")).to_contain_text("fps")
    wait_until(lambda: np.abs(viewer.picture() - before).mean() > 3, "another picture")
    viewer.button("Find the robot").click()
    wait_until(lambda: np.abs(viewer.picture() - before).mean() < 0.5, "the first picture again")


def test_a_slider_moves_the_joint_in_gazebo(viewer, poses):
    slider = viewer.page.get_by_role("slider", name="neck_4")
    assert (slider.get_attribute("min"), slider.get_attribute("max")) == ("-90", "90")
    slider.fill("30")
    poses.latest(lambda m: link_pose(m, "head").rpy[1] == pytest.approx(math.pi / 6, abs=1e-3))
    expect(viewer.page.locator(".joint", has=slider).locator("output")).to_have_text("30.0°")
    slider.dblclick()
    poses.latest(lambda m: link_pose(m, "head").rpy[1] == pytest.approx(0, abs=1e-3))


def test_a_slider_follows_what_others_command(run, viewer, poses):
    run.ros.publish("/joint_commands", JointState(name=["neck_3"], position=[1.5 * math.pi]))
    expect(viewer.page.get_by_role("slider", name="neck_3")).to_have_value("-90")


@pytest.mark.parametrize("view", ["BeRoboy", "Simulation"])
def test_looking_right_and_up_turns_the_neck(viewer, poses, view):
    viewer.button(view).click()
    viewer.drag((300, 300), (400, 250))
    turned = pytest.approx((0, -0.2, -0.4), abs=1e-3)
    poses.latest(lambda message: link_pose(message, "head").rpy == turned)


@pytest.mark.parametrize("view", ["BeRoboy", "Simulation"])
def test_keys_look_round_too(viewer, poses, view):
    viewer.button(view).click()
    viewer.page.keyboard.press("j")
    viewer.wait_for_joint("neck_3", "3.0°")
    viewer.page.keyboard.press("k")
    turned = pytest.approx((0, math.pi / 60, math.pi / 60), abs=1e-3)
    poses.latest(lambda message: link_pose(message, "head").rpy == turned)


def test_the_first_person_view_and_the_feed_show_what_gazebos_camera_sees(run, viewer):
    def red_spot(picture):
        """Return where the red things are, from the middle and in heights of the picture."""
        height, width, _ = picture.shape
        spots = (where(picture, (1, 0, 0)) - (width / 2, height / 2)) / height
        spots = spots[np.abs(spots[:, 0]) < 2 / 3]
        return np.median(spots, axis=0) if len(spots) else np.array([9, 9])

    with run.ros.listen("/roboy/camera/image_raw", Image) as frames:
        frames.next()
        frame = frames.next()
    truth = red_spot(np.reshape(frame.data, (frame.height, frame.width, 3)).astype(int))
    assert 0.05 < np.abs(truth).max() < 1
    for view in ("Simulation", "BeRoboy"):
        viewer.button(view).click()
        wait_until(lambda: np.abs(red_spot(viewer.picture()) - truth).max() < 0.02, view)


@pytest.mark.parametrize(
    ("encoding", "width", "height"),
    [("rgb8", 640, 480), ("bgr8", 1280, 720), ("mono8", 34, 90), ("jpeg", 322, 200)],
)
def test_a_feed_is_upright_in_true_colour_and_shape(run, viewer, encoding, width, height):
    quarters = GREYS if encoding == "mono8" else QUARTERS
    pixels = quarters.repeat(height // 2, axis=0).repeat(width // 2, axis=1)
    if encoding == "jpeg":
        Picture.fromarray(pixels).save(jpeg := io.BytesIO(), "JPEG", quality=95)
        topic = f"{REAL_CAMERA_TOPIC}/compressed"
        message = CompressedImage(format="jpeg", data=jpeg.getvalue())
    else:
        rows = (pixels[..., ::-1] if encoding == "bgr8" else pixels).reshape(height, -1)
        rows = np.pad(rows, ((0, 0), (0, 2)))
        topic = REAL_CAMERA_TOPIC
        message = Image(width=width, height=height, encoding=encoding, step=rows.shape[1])
        message.data.frombytes(rows.tobytes())

    def is_shown():
        run.ros.publish(topic, message, qos.NEWEST)
        viewer.page.wait_for_timeout(100)
        return re.search(f"{width} . {height}", viewer.page.locator(".feed-caption").inner_text())

    viewer.button("Real camera").click()
    wait_until(is_shown, "the frame on the page")
    picture = viewer.picture()
    half_width = min(WIDTH, HEIGHT * width / height) / 2
    left, right = round(WIDTH / 2 - half_width) + 6, round(WIDTH / 2 + half_width) - 6
    corners = picture[np.ix_([10, HEIGHT - 10], [left, right])]
    assert np.abs(corners - quarters).max() <= (3 if encoding == "jpeg" else 0)
    if left > 12:
        assert picture[10, left - 12].max() < 40, "the picture is stretched"


class TestWheel:
    @pytest.fixture(autouse=True)
    def _start_with_inspect(self, viewer):
        viewer.use("Inspect")

    def states(self, viewer):
        return [
            viewer.wheel_item(tool).get_attribute("data-state") for tool in viewer.offered_tools()
        ]

    def middle_of(self, viewer, tool):
        box = viewer.wheel_item(tool).locator(".icon").bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def check_move_is_highlighted(self, viewer):
        expect(viewer.wheel_item("Move")).to_have_attribute("data-state", "highlighted")
        assert self.states(viewer) == ["selected", "unhighlighted", "highlighted", *OTHERS]
        fills = viewer.page.locator(".wheel-sector").evaluate_all(
            "sectors => sectors.map(sector => getComputedStyle(sector).fill)"
        )
        assert len(set(fills)) == 3

    def check_move_is_selected(self, viewer):
        expect(viewer.button("Tools")).to_contain_text("Move")
        assert self.states(viewer) == ["unhighlighted", "unhighlighted", "selected", *OTHERS]
        expect(viewer.page.get_by_role("menu")).to_be_hidden()

    def test_mouse(self, viewer):
        viewer.page.mouse.click(300, 300, button="right")
        viewer.page.mouse.move(**self.middle_of(viewer, "Move"))
        self.check_move_is_highlighted(viewer)
        viewer.page.mouse.click(**self.middle_of(viewer, "Move"))
        self.check_move_is_selected(viewer)

    def test_touch(self, viewer):
        screen = viewer.page.context.new_cdp_session(viewer.page)

        def touch(kind, *tools):
            points = [self.middle_of(viewer, tool) for tool in tools]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        viewer.button("Tools").tap()
        expect(viewer.page.get_by_role("menu")).to_be_visible()
        touch("touchStart", "Push")
        touch("touchMove", "Move")
        self.check_move_is_highlighted(viewer)
        touch("touchEnd")
        self.check_move_is_selected(viewer)

    def test_keyboard(self, viewer):
        for key in ("t", "ArrowRight", "Escape", "t", *["ArrowLeft"] * 4):
            viewer.page.keyboard.press(key)
        self.check_move_is_highlighted(viewer)
        viewer.page.keyboard.press("Enter")
        self.check_move_is_selected(viewer)


def test_inspecting_a_link_gives_gazebos_position(viewer, poses):
    viewer.use("Inspect")
    viewer.page.mouse.click(*HEAD)
    expect(viewer.card.get_by_role("heading")).to_have_text("head")
    text = viewer.card.inner_text()
    position = [float(word) for word in re.search(r"x y z\s+(.*) m", text)[1].split()]
    assert position == pytest.approx(link_pose(poses.latest(), "head").position, abs=6e-4)
    assert "neck_4 (revolute)" in text


def test_dragging_the_head_forwards_nods_it(viewer, poses):
    viewer.use("Drag joint")
    viewer.reach_for(HEAD)
    viewer.drag(HEAD, (HEAD[0] + 25, HEAD[1] + 15))
    poses.latest(lambda message: link_pose(message, "head").rpy[1] > 0.3)


def test_moving_the_robot_keeps_it_under_the_pointer_and_at_its_height(viewer, poses):
    start = link_pose(poses.latest(), "hip").position
    viewer.use("Move")
    target = (CHEST[0] - 160, CHEST[1])
    viewer.reach_for(CHEST)
    viewer.drag(CHEST, target)
    moved = poses.latest(lambda m: math.dist(link_pose(m, "hip").position, start) > 0.5)
    assert link_pose(moved, "hip").position[2] == pytest.approx(start[2], abs=1e-3)
    viewer.use("Inspect")

    def is_under_pointer():
        viewer.page.mouse.click(*target)
        return "torso" in viewer.card.text_content()

    wait_until(is_under_pointer, "the torso under the pointer")


def test_with_shift_the_robot_is_lifted(viewer, poses):
    x, y, z = link_pose(poses.latest(), "hip").position
    viewer.use("Move")
    viewer.reach_for(CHEST)
    viewer.page.keyboard.down("Shift")
    viewer.drag(CHEST, (CHEST[0] + 20, CHEST[1] - 100))
    viewer.page.keyboard.up("Shift")
    lifted = poses.latest(lambda message: link_pose(message, "hip").position[2] > z + 0.3)
    assert link_pose(lifted, "hip").position[:2] == pytest.approx((x, y), abs=1e-3)


def test_a_robot_is_lowered_to_the_ground_and_no_further(viewer, poses):
    z = link_pose(poses.latest(), "hip").position[2]
    viewer.use("Move")
    viewer.button("Lift").click()
    viewer.reach_for(CHEST)
    viewer.page.mouse.down()
    viewer.page.mouse.move(CHEST[0], CHEST[1] - 60, steps=3)
    poses.latest(lambda message: link_pose(message, "hip").position[2] > z + 0.1)
    viewer.page.mouse.move(CHEST[0], CHEST[1] + 150, steps=3)
    viewer.page.mouse.up()
    viewer.button("Slide").click()
    viewer.page.get_by_role("slider", name="neck_3").fill("10")  # It arrives after the last move.
    lowered = poses.latest(lambda message: link_pose(message, "head").rpy[2] > 0.1)
    assert link_pose(lowered, "hip").position[2] == pytest.approx(z, abs=0.005)


def test_a_slip_does_not_push_and_nor_does_a_drag_in_a_pause(run, viewer, poses):
    count = run.pushes.count
    viewer.use("Push")
    viewer.reach_for(CHEST)
    viewer.drag(CHEST, (CHEST[0] + 1, CHEST[1]))
    viewer.drag(CHEST, (CHEST[0] + 8, CHEST[1]))
    viewer.button("Pause").click()
    expect(viewer.button("Resume")).to_be_visible()
    viewer.drag(CHEST, (CHEST[0] + 200, CHEST[1]))
    expect(viewer.page.get_by_role("log")).to_contain_text("resume it to push")
    viewer.button("Simulation").click()
    expect(viewer.page.get_by_role("main").get_by_role("status")).to_contain_text("Paused")
    viewer.button("Resume").click()
    run.wait_sim(0.2)
    assert run.pushes.count == count
    expect(viewer.button("Release")).to_be_visible()


def test_commands_that_a_stall_holds_up_never_run(run, viewer, poses):
    with stalled(run):
        viewer.page.get_by_role("slider", name="neck_3").fill("40")
        viewer.button("Release").click()
        expect(viewer.banner).to_contain_text("Commands are dropped")
    notices = viewer.page.get_by_role("log")
    expect(notices).to_contain_text("/joint_commands: it came too late")
    expect(notices).to_contain_text("/roboy/hold: it came too late")
    expect(viewer.banner).to_be_hidden()
    viewer.page.get_by_role("slider", name="neck_4").fill("10")
    nodded = poses.latest(lambda message: link_pose(message, "head").rpy[1] > 0.1)
    assert link_pose(nodded, "head").rpy[2] == pytest.approx(0, abs=1e-4)
    expect(viewer.button("Release")).to_be_visible()


def test_the_page_says_why_a_slider_snaps_back_in_a_dance(viewer, poses):
    viewer.button("Dance").click()
    expect(viewer.page.get_by_text("the dance overrides the sliders")).to_be_visible()
    viewer.page.get_by_role("slider", name="neck_3").fill("40")
    expect(viewer.page.get_by_role("log")).to_contain_text("press Stop dance")
    viewer.button("Stop dance").click()
    expect(viewer.page.get_by_text("the dance overrides the sliders")).to_be_hidden()


def test_on_a_phone_the_sliders_scroll_and_the_robot_stays_in_sight(run, tab, poses):
    def small_buttons():
        boxes = [each.bounding_box() for each in phone.page.get_by_role("button").all()]
        return [box for box in boxes if min(box["width"], box["height"]) < 44]

    browser, query = tab.page.context.browser, f"?token={TOKEN}"
    with Viewer(browser, run.port, query, (390, 844), is_mobile=True, has_touch=True) as phone:
        phone.use("Move")
        assert not re.search(r"Shift|\bT\b", phone.page.locator("footer").inner_text())
        assert not small_buttons()
        phone.button("Controls").tap()
        assert not small_buttons()
        panel = phone.page.get_by_role("complementary")
        assert (
            phone.page.locator("canvas").bounding_box()["height"] < panel.bounding_box()["y"] + 15
        )
        box = phone.page.get_by_role("slider", name="spine_1").bounding_box()
        x, y = box["x"] + 0.9 * box["width"], box["y"] + box["height"] / 2
        phone.touch((x, y))
        phone.touch(*((x - step, y - 10 * step) for step in range(12)))
        wait_until(lambda: panel.evaluate("panel => panel.scrollTop") > 50, "the panel to scroll")
        (slider := phone.page.get_by_role("slider", name="neck_3")).scroll_into_view_if_needed()
        slider.hover()  # It waits until the panel has come to rest.
        box = slider.bounding_box()
        phone.touch(*((box["x"] + box["width"] / 2 + 10 * n, box["y"] + 22) for n in range(6)))
        turned = poses.latest(lambda message: link_pose(message, "head").rpy[2] > 0.1)
        assert link_pose(turned, "torso").rpy == pytest.approx((0, 0, 0), abs=1e-4)


def test_a_push_releases_the_robot_and_topples_it(run, viewer, poses):
    viewer.use("Push")
    viewer.reach_for(CHEST)
    viewer.drag(CHEST, (CHEST[0] + 200, CHEST[1]))
    push = run.pushes.latest()
    # The camera stands ahead of the robot and to its right, so the screen's right is +x, +y.
    assert (push.name, push.f_x > 0, push.f_y > 0) == ("torso", True, True)
    assert math.hypot(push.x, push.y, push.z) < 0.4
    poses.latest(lambda message: link_pose(message, "head").position[1] > 0.15)
    expect(viewer.button("Hold")).to_be_visible()


@pytest.mark.parametrize(
    ("first", "second", "topic", "after_first"),
    [
        ("Pause", "Resume", "/sim/paused", True),
        ("Dance", "Stop dance", "/dance/running", True),
        ("Release", "Hold", "/roboy/held", False),
    ],
)
def test_a_button_switches_there_and_back(run, viewer, poses, first, second, topic, after_first):
    with run.ros.listen(topic, Bool, qos.LATCHED) as state:
        viewer.button(first).click()
        state.latest(lambda message: message.data == after_first)
        viewer.button(second).click()
        state.latest(lambda message: message.data != after_first)


def test_the_gauges_show_a_pause_and_gazebos_time(run, viewer):
    run.pause()
    expect(viewer.page.get_by_label("Real-time factor")).to_have_text("paused")
    run.reset()
    run.step(1500)
    expect(viewer.page.get_by_label("Simulated time")).to_have_text("0:01")
    run.pause(False)


def test_reset_turns_the_clock_back_and_the_gauges_go_on(run, viewer):
    run.wait_sim(0.3)
    with run.ros.listen("/clock", Clock, keep=100_000) as clock:
        clock.next()
        before = to_seconds(clock.messages[0].clock)
        viewer.button("Reset").click()
        wait_until(lambda: min(to_seconds(m.clock) for m in clock.messages) < before, "the reset")
    expect(viewer.page.get_by_label("Real-time factor")).to_have_text(re.compile(r"^[01]\.\d\d$"))
