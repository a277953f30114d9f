"""The viewer in a headset, against Gazebo. The headset is `iwer`, in a real browser."""

import io
import math
from pathlib import Path

import numpy as np
import pytest
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from PIL import Image as Picture
from playwright.sync_api import expect
from roboy_communication_middleware.msg import Pose
from sensor_msgs.msg import CameraInfo, Image, JointState

from simrig_camera.topics import REAL_CAMERA_TOPIC
from simrig_core.transforms import Transform, rotate
from simrig_core.waiting import wait_until
from simrig_dance.dance_file import read_dance
from simrig_ros import qos
from simrig_tests.entities import Entities, xyz
from simrig_tests.headset import AT_REST, Headset, turned
from simrig_tests.puppet import positions_of
from simrig_tests.run import Run
from simrig_tests.viewer import chromium, link_pose, where

HEADING = 0.7
A_METRE_AHEAD = [math.cos(HEADING), math.sin(HEADING), 1]
SCENARIO = f"""version: 2
robots:
  - {{name: roboy, kind: puppet, pose: [0, 0, 0.002, 0, 0, {HEADING}]}}
  - {{name: arm, kind: robot, model: arm, pose: [-6, 6, 0], camera: false}}
  - {{name: visitor, kind: walker, pose: [-6, -6], heading: {HEADING}}}
objects:
  - {{name: ball, sphere: 0.1, pose: {A_METRE_AHEAD}, colour: green, static: true}}
"""
TELEPORT, EXIT, BOX, RECORD, STOP = 1, 2, 7, 7, 1
"""The places of keys on the desk."""

WORLD_FROM_ROBOY = Transform.from_xyz_rpy((0, 0, 0), (0, 0, HEADING))
CURL = "for (const hand of Object.values(headset.hands)) hand.poseId = values[0]"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    (file := tmp_path_factory.mktemp("vr") / "studio.yaml").write_text(SCENARIO)
    arguments = {"camera_rate": 1, "shadows": False}
    with Run(file, rosbridge="simrig", **arguments) as run:
        yield run


@pytest.fixture(scope="module")
def tab(run):
    with chromium() as start, Headset(start(), run.port, Path(__file__).parent) as headset:
        yield headset


@pytest.fixture
def headset(run, tab):
    tab.choose_robot("roboy")
    yield tab
    tab.leave()
    run.reset()
    assert not tab.errors


@pytest.fixture
def poses(run):
    with run.ros.listen("/roboy/roboy/simulation/roboy_pose", Pose) as listener:
        yield listener


def place_of(message, link):
    return np.array(link_pose(message, link).position)


def from_room(way):
    """Return a way in the room as one along the axes of a robot whose ahead is the user's."""
    right, up, back = way
    return np.array([-back, -right, up])


def eyes_of(headset):
    picture = np.asarray(Picture.open(io.BytesIO(headset.page.screenshot())).convert("RGB"))
    return np.split(picture.astype(int), 2, axis=1)


def bend_elbows(run, headset, poses):
    command = JointState(name=["elbow_left", "elbow_right"], position=[1.4, 1.4])
    run.ros.publish("/roboy/joint_commands", command)
    headset.wait_for_joint("elbow_right", "80.2°")
    return poses.next()


def test_the_neck_follows_the_head_within_a_degree_however_the_trunk_stands(run, headset, poses):
    def wait_for_gaze(yaw, pitch):
        wanted = WORLD_FROM_ROBOY.apply(from_room(rotate(turned(yaw, pitch), (0, 0, -1))))
        headset.look(yaw, pitch)
        poses.latest(
            lambda m: (
                np.dot(rotate(link_pose(m, "head").rotation, (1, 0, 0)), wanted)
                > math.cos(math.radians(0.2))
            )
        )

    headset.enter("First person")
    wait_for_gaze(0.9, 0.3)
    wait_for_gaze(-0.5, -0.6)
    command = JointState(name=["spine_1", "spine_3", "neck_2"], position=[0.4, 0.3, 0.2])
    run.ros.publish("/roboy/joint_commands", command)
    poses.latest(lambda m: link_pose(m, "torso").rpy[1] > 0.29)
    wait_for_gaze(0.2, 0.1)


def test_the_user_sees_in_stereo_from_the_robots_camera_with_both_feeds(run, headset, poses):
    headset.enter("First person")
    left, right = (where(eye[:, 100:220], (0, 1, 0)).mean(axis=0) for eye in eyes_of(headset))
    ball = len(where(eyes_of(headset)[0][:, 100:220], (0, 1, 0)))
    focal_length = 160  # The headset sees 90 degrees in 320 pixels.
    ahead, _, up = WORLD_FROM_ROBOY.inverse().apply(place_of(poses.latest(), "camera_link"))
    assert left[0] - right[0] == pytest.approx(0.063 * focal_length / (1 - ahead), abs=1)
    assert left[1] - 160 == pytest.approx((up - 1) * focal_length / (1 - ahead), abs=3)

    def shows_real_camera():
        blue = Image(width=4, height=3, encoding="rgb8", step=12, data=[0, 0, 255] * 12)
        run.ros.publish(REAL_CAMERA_TOPIC, blue, qos.NEWEST)
        return len(where(eyes_of(headset)[0][120:200, 120:200], (0, 0, 1))) > 3000

    headset.look(-0.95)
    wait_until(shows_real_camera, "the real camera on the right")
    headset.look()
    headset.choose_view(2)
    headset.look(0.4)
    wait_until(shows_real_camera, "the real camera before the eyes")
    headset.look()
    headset.choose_view(1)
    expect(headset.button("Simulation")).to_have_attribute("aria-pressed", "true")
    # The screen, 0.7 m wide and 0.55 m away, hides the scene's own ball and shows Gazebo's.
    with run.ros.listen("/roboy/camera/camera_info", CameraInfo) as infos:
        optics = infos.next()
    area = pytest.approx(ball * (0.7 / 0.55 * optics.k[0] / optics.width) ** 2, rel=0.2)
    assert ball != area
    wait_until(lambda: len(where(eyes_of(headset)[0], (0, 1, 0))) == area, "the simulated feed")


def test_controllers_move_both_hands_while_the_clutch_is_held(run, headset, poses):
    start = bend_elbows(run, headset, poses)
    joints = [place_of(start, f"{link}_left") for link in ("upper_arm", "forearm", "hand")]
    scale = (math.dist(*joints[:2]) + math.dist(*joints[1:])) / 0.6
    ways = {"left": (-0.1, 0.15, -0.05), "right": (0.05, 0.1, 0.08)}
    headset.enter("First person")
    for side, way in ways.items():
        headset.press(side, "squeeze")
        headset.put(side, np.add(AT_REST[side], way), turned(pitch=1))

    def misses(message):
        moves = {s: place_of(message, f"hand_{s}") - place_of(start, f"hand_{s}") for s in ways}
        goals = {s: WORLD_FROM_ROBOY.apply(scale * from_room(way)) for s, way in ways.items()}
        return max(math.dist(moves[side], goals[side]) for side in ways)

    poses.latest(lambda message: misses(message) < 0.003)
    for side in ways:
        headset.press(side, "squeeze", 0)
        headset.put(side, AT_REST[side])
    headset.look(0.5)  # Once the neck has turned, the hands' commands would have come too.
    assert misses(poses.latest(lambda m: link_pose(m, "head").rpy[2] > HEADING + 0.4)) < 0.003


def test_a_tracked_hand_moves_an_arm_and_a_pinch_or_a_trigger_closes_its_gripper(run, headset):
    headset.choose_robot("arm")
    with (
        run.ros.listen("/arm/roboy/simulation/arm_pose", Pose) as poses,
        run.ros.listen("/arm/joint_states", JointState) as states,
    ):

        def wait_for_gripper(metres):
            states.latest(lambda m: positions_of(m)["gripper"] == pytest.approx(metres, abs=1e-4))

        start = link_pose(poses.next(), "hand")
        headset.enter("First person")
        headset.press("right", "trigger", 0.25)
        wait_for_gripper(0.03)
        headset.do("headset.primaryInputMode = 'hand'")
        headset.do("headset.hands.right.updatePinchValue(1)")
        wait_for_gripper(0)
        headset.do("headset.hands.right.updatePinchValue(0)")
        wait_for_gripper(0.04)
        headset.do(CURL, "point")
        headset.put("right", np.add(AT_REST["right"], (0.03, 0.06, 0)), turned(pitch=1))
        goal = start.position + 0.86 / 0.6 * from_room((0.03, 0.06, 0))
        moved = poses.latest(lambda m: math.dist(place_of(m, "hand"), goal) < 0.003)
        assert abs(np.dot(link_pose(moved, "hand").rotation, start.rotation)) > math.cos(0.01)
        headset.do(CURL, "default")
        headset.do(CURL, "point")
        headset.put("right", np.add(AT_REST["right"], (0.03, 0.06, 0)), turned(0.3, 1))
        turn = Transform.from_xyz_rpy((0, 0, 0), (0, 0, 0.3)) @ start
        poses.latest(
            lambda m: abs(np.dot(link_pose(m, "hand").rotation, turn.rotation)) > math.cos(0.01)
        )
        headset.do(CURL, "default")


LOSSES = {
    "taken off": "headset.updateVisibilityState(values[0] ? 'hidden' : 'visible')",
    "controller gone": "headset.controllers.right.connected = !values[0]",
    "position guessed": """Object.defineProperty(XRPose.prototype, 'emulatedPosition',
      {configurable: true, get: () => values[0]})""",
}


def test_the_stick_drives_and_stops_when_the_user_is_lost(run, headset):
    headset.choose_robot("visitor")
    headset.enter("First person")
    with (
        run.ros.listen("/visitor/cmd_vel", Twist, keep=100_000) as commands,
        run.ros.listen("/visitor/odom", Odometry) as odometry,
    ):
        headset.stick("right", 0, 1)
        odometry.latest(lambda message: message.pose.pose.position.x > -5.95)
        for loss in LOSSES.values():
            headset.do(loss, False)
            commands.latest(lambda twist: twist.linear.x == 1)
            headset.page.evaluate(f"(values) => {{ {loss} }}", [True])
            # The window's frames, since a headset that is taken off has none.
            for _ in range(3):
                headset.page.evaluate("new Promise(requestAnimationFrame)")
            commands.latest(lambda twist: twist.linear.x == 0)
            count = commands.count
            run.wait_sim(0.1)
            assert not any(twist.linear.x for twist in commands.messages[count:])
            headset.page.evaluate(f"(values) => {{ {loss} }}", [False])
        headset.stick("right", -1, 0)
        commands.latest(lambda twist: (twist.linear.x, twist.angular.z) == (0, 1))
        headset.leave()
        commands.latest(lambda twist: twist.angular.z == 0)


def test_lost_tracking_holds_the_pose_and_the_hand_goes_on_from_there(run, headset, poses):
    start = place_of(bend_elbows(run, headset, poses), "hand_right")
    headset.enter("First person")
    headset.do(LOSSES["position guessed"], False)
    headset.press("right", "squeeze")
    headset.do(LOSSES["position guessed"], True)
    headset.put("right", np.add(AT_REST["right"], (0.1, 0.2, 0)))
    headset.look(0.6)
    run.wait_sim(0.2)
    assert link_pose(poses.next(), "head").rpy[2] == pytest.approx(HEADING, abs=0.01)
    headset.do(LOSSES["position guessed"], False)
    back = poses.latest(lambda m: link_pose(m, "head").rpy[2] > HEADING + 0.5)
    assert math.dist(place_of(back, "hand_right"), start) < 0.003


def test_an_observer_teleports_at_true_scale_and_works_the_tools_with_a_ray(run, headset):
    entities = Entities(run)

    def add_box_at(place, name):
        headset.point("right", place)
        headset.tap("right", "trigger")
        wait_until(lambda: name in entities.names(), name)
        return np.array(xyz(entities.state(name).pose.position)[:2])

    headset.choose_robot("visitor")
    headset.enter("Observer")
    headset.choose_tool("Objects")
    expect(headset.button("Tools")).to_contain_text("Objects")
    headset.tap("right", "a-button")
    headset.press_desk(BOX)
    expect(headset.button("Box")).to_have_attribute("aria-pressed", "true")
    headset.tap("right", "a-button")
    first = add_box_at((2, 0, -1), "box")
    headset.point("left", (-1, 0, -3))
    headset.stick("left", 0, 1)
    headset.stick("left", 0, 0)
    # The user faces the robot, and so the other way than it does.
    jump = -np.array(WORLD_FROM_ROBOY.apply(from_room((-1, 0, -3)))[:2])
    assert add_box_at((2, 0, -1), "box_2") - first == pytest.approx(jump, abs=0.02)
    headset.press_desk(0)
    headset.press_desk(TELEPORT)
    headset.point("right", (1.5, 0, 3))
    headset.tap("right", "trigger")
    back = -np.array(WORLD_FROM_ROBOY.apply(from_room((0.5, 0, 0)))[:2])
    assert add_box_at((2, 0, -1), "box_3") - first == pytest.approx(back, abs=0.02)
    headset.press_desk(0)
    headset.point_at_desk(EXIT)
    headset.page.evaluate("headset.controllers.right.updateButtonValue('trigger', 1)")
    expect(headset.button("Enter VR")).to_be_visible()


def test_a_performance_is_recorded_from_the_headset(run, headset, poses, tmp_path):
    headset.enter("Observer")
    headset.tap("right", "b-button")
    expect(headset.button("First person")).to_have_attribute("aria-pressed", "true")
    headset.tap("right", "a-button")
    headset.press_desk(RECORD)
    run.wait_sim(0.2)
    headset.look(0.5)
    headset.wait_for_joint("neck_3", "28.6°")
    headset.press_desk(STOP)
    headset.leave()
    turns = read_dance(headset.download(tmp_path)).tracks["neck_3"].positions
    assert (turns[0], turns[-1]) == pytest.approx((0, 0.5), abs=0.002)
