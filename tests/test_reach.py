"""Reaching in Gazebo: from a script, by the service and the topic, and with `simrig pose`."""

import math
import os
import subprocess

import numpy as np
import psutil
import pytest
from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import JointState
from simrig_msgs.msg import ReachGoal
from simrig_msgs.srv import Reach

from simrig import InputError
from simrig_bringup.installed import shipped
from simrig_core.transforms import Transform
from simrig_core.waiting import wait_until
from simrig_description.robot import load_robot
from simrig_ros.client import Client
from simrig_ros.conversions import to_pose
from simrig_tests.reaching import Judge
from simrig_tests.run import SIMRIG, having

DOWN = (1.0, 0.0, 0.0, 0.0)
SCENARIO = """
version: 2
world: empty
robots:
  - {name: arm, kind: robot, model: arm, pose: [1, 2, 1, 0.1, 0.2, 0.7]}
  - {name: roboy, kind: robot, model: roboy, pose: [-2, 0, 0.5, 0, 0, 2]}
  - {name: stiff, kind: robot, model: arm, pose: [4, 0, 1], passive_joints: [waist]}
  - {name: driven, kind: robot, model: arm, pose: [6, 0, 1], motors: true}
  - {name: slow, kind: robot, model: roboy, pose: [-5, 0, 0.5], motors: ["spine_*", "*_left"]}
"""


@pytest.fixture(scope="module")
def shared(start_shared_sim, tmp_path_factory):
    (file := tmp_path_factory.mktemp("reach") / "robots.yaml").write_text(SCENARIO)
    return start_shared_sim(file, camera=False, rosbridge=False)


@pytest.fixture
def sim(shared):
    shared.reset()
    return shared


@pytest.fixture
def ros(sim):
    sim.run()
    with Client(sim.domain_id) as client:
        yield client


def fields(link, position, rotation=None, frame=""):
    pose = PoseStamped(pose=to_pose(Transform(position, rotation or (0, 0, 0, 1))))
    pose.header.frame_id = frame
    return {"link": link, "pose": pose, "position_only": rotation is None}


def in_world(robot, link):
    return Transform(*(tuple(part.tolist()) for part in robot.link_pose(link)))


def is_at(robot, link, position):
    return math.dist(robot.link_pose(link).position, position) < 1e-4


def solvers():
    return having("simrig_puppet.reach.worker", psutil.Process().children(recursive=True))


def pose_command(sim, *words):
    env = os.environ | {"ROS_DOMAIN_ID": str(sim.domain_id)}
    command = [*SIMRIG, "pose", *map(str, words)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=200)


@pytest.mark.parametrize(
    ("name", "link", "with_rotation"), [("arm", "hand", True), ("roboy", "hand_left", False)]
)
def test_gazebo_has_the_link_at_each_goal_a_step_later(sim, name, link, with_rotation):
    robot, judge = sim.robot(name), Judge(load_robot(shipped("models", name)))
    rng, root = np.random.default_rng(3), in_world(robot, judge.robot.root_link)
    for _ in range(25):
        goal = judge.goal(link, judge.random_pose(link, rng), with_rotation=with_rotation)
        _, position, rotation = goal.seen_from(root)
        before = sim.time
        assert robot.reach(link, position, rotation)
        assert sim.time == before
        sim.step()
        assert math.dist(robot.link_pose(link).position, position) < 1e-3
        assert not rotation or abs(robot.link_pose(link).rotation @ rotation) > math.cos(0.004)


def test_a_miss_warns_and_goes_as_near_as_it_says(sim):
    arm, goal = sim.robot("arm"), (3, 2, 1)
    arm.command({"gripper": 0.02})
    with pytest.warns(UserWarning, match="hand cannot reach its goal: it comes within 1.2"):
        reach = arm.reach("hand", goal)
    sim.step()
    assert not reach
    assert math.dist(arm.link_pose("hand").position, goal) == pytest.approx(
        reach.distance, abs=1e-4
    )
    assert arm.joints["gripper"].position == pytest.approx(0.02)


def test_motors_bring_the_link_to_each_goal(sim):
    arm = sim.robot("driven")
    for goal in ((6.35, -0.1, 1.05), (6.1, 0.4, 1.2), (5.8, -0.3, 1.1)):
        assert arm.reach("hand", goal, DOWN)
        sim.step()
        assert not is_at(arm, "hand", goal)
        sim.run_until(lambda: not arm.is_moving, timeout=10, every=0.05)
        assert is_at(arm, "hand", goal)
        assert abs(arm.link_pose("hand").rotation @ DOWN) == pytest.approx(1)


@pytest.mark.parametrize(("name", "steps"), [("roboy", 0), ("slow", 0), ("slow", 20)])
def test_a_trunk_that_is_on_its_way_is_allowed_for(sim, name, steps):
    roboy = sim.robot(name)
    goal = in_world(roboy, "hip").apply((0.2, 0.25, 0.3))
    roboy.command({"spine_1": 0.4})
    if steps:
        sim.step(steps)
    assert "spine_1" not in roboy.reach("hand_left", goal).joints
    sim.run_until(lambda: not roboy.is_moving, timeout=10, every=0.05)
    assert is_at(roboy, "hand_left", goal)


def test_a_passive_joint_gets_no_command(sim):
    assert "waist" not in sim.robot("stiff").reach("hand", (4.4, 0.05, 1.3)).joints


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("hnd", (0, 0, 1)), "did you mean 'hand'"),
        ((None, (0, 0, 1)), "link must be a link's name"),
        (("base", (0, 0, 1)), "no joint that takes commands moves the link 'base'"),
        (("hand", (0, 1)), "position must be 3 numbers"),
        (("hand", (0, 1, math.nan)), "must be a finite number"),
        (("hand", (0, 1, 1e300)), "more than 1e\\+06 m away"),
        (("hand", (0, 0, 1), (0, 0, 1)), "rotation .* must be 4 numbers"),
        (("hand", (0, 0, 1), (0, 0, 0, 0)), "is no quaternion"),
    ],
)
def test_bad_input_is_named(shared, arguments, words):
    with pytest.raises(InputError, match=words):
        shared.robot("arm").reach(*arguments)


def test_the_service_takes_each_frame_and_one_process_solves_for_all_robots(sim, ros):
    arm, roboy = sim.robot("arm"), sim.robot("roboy")
    base = in_world(arm, "base")
    assert not solvers()
    for number, frame in enumerate(("", "world", "map", "arm/base", "base")):
        own = Transform((0.3, 0.05 * number, 0.2), DOWN)
        given = own if "base" in frame else base @ own
        answer = ros.call("/arm/reach", Reach, **fields("hand", *given, frame))
        assert answer.success, answer.message
        wait_until(lambda own=own: is_at(arm, "hand", (base @ own).position), "the hand")
        assert abs(arm.link_pose("hand").rotation @ (base @ own).rotation) == pytest.approx(1)
    ahead = in_world(roboy, "head").apply((0.3, 0.1, -0.1))
    request = fields("roboy/hand_left", (0.3, 0.1, -0.1), frame="roboy/head")
    assert ros.call("/roboy/reach", Reach, **request).success
    wait_until(lambda: is_at(roboy, "hand_left", ahead), "Roboy's hand")
    assert len(solvers()) == 1


def test_the_service_says_why_it_refuses_and_how_near_it_comes(ros):
    for request, words in (
        (fields("hnd", (1, 2, 1)), "did you mean 'hand'"),
        (fields("hand", (1, 2, 1), frame="roboy/hip"), "unknown frame 'roboy/hip'"),
        (fields("hand", (1, 2, math.inf)), "is not finite"),
        (fields("hand", (1, 2, 1), (0, 0, 0, 0)), "is no quaternion"),
    ):
        answer = ros.call("/arm/reach", Reach, **request)
        assert (answer.success, answer.joint_names) == (False, [])
        assert words in answer.message
    answer = ros.call("/arm/reach", Reach, **fields("hand", (2, 0, 0.13), frame="base"))
    assert (answer.success, answer.distance) == (False, pytest.approx(2 - 0.77, abs=1e-3))


def test_two_hands_follow_their_streams_to_the_newest_goals(sim, ros):
    roboy = sim.robot("roboy")
    hip, states = in_world(roboy, "hip"), ros.listen("/roboy/joint_states", JointState)
    for share in np.linspace(0, 1, 60).tolist():
        goals = {
            "hand_left": hip.apply((0.25, 0.2 + 0.1 * share, 0.2 + 0.2 * share)),
            "hand_right": hip.apply((0.25, -0.2, 0.4 - 0.2 * share)),
        }
        ros.publish("/roboy/reach", ReachGoal(**fields("no_such_link", (0, 0, 0))))
        for link, position in goals.items():
            ros.publish("/roboy/reach", ReachGoal(**fields(link, position)), confirmed=True)
        states.next()
    wait_until(lambda: all(is_at(roboy, *goal) for goal in goals.items()), "both hands")
    assert "dropped a command on reach: unknown link 'no_such_link'" in sim.log


def test_a_goal_that_is_solved_late_does_not_undo_a_later_command(sim, ros):
    roboy = sim.robot("roboy")
    hand, other_hand = (in_world(roboy, "hip").apply((0.25, y, 0.3)) for y in (-0.2, 0.2))

    def wait_for_the_solver():
        assert ros.call("/arm/reach", Reach, **fields("hand", (0.3, 0, 0.2), frame="base")).success

    def is_heard():
        """The topic is best effort, so a new publisher's first goals may be lost."""
        ros.publish("/roboy/reach", ReachGoal(**fields("hand_left", other_hand)))
        sim.step(10)
        return is_at(roboy, "hand_left", other_hand)

    wait_until(is_heard, "the other hand", 200)
    wait_for_the_solver()
    (solver,) = solvers()
    solver.suspend()
    try:
        ros.publish("/roboy/reach", ReachGoal(**fields("hand_right", hand)), confirmed=True)
        ros.publish("/roboy/joint_commands", JointState(name=["elbow_right"], position=[0.123]))
        sim.run_until(lambda: roboy.joints["elbow_right"].position == pytest.approx(0.123), 60)
    finally:
        solver.resume()
    wait_for_the_solver()
    sim.run_until(lambda: abs(roboy.joints["shoulder_right"].position) > 0.01, 5)
    sim.step(10)
    assert roboy.joints["elbow_right"].position == pytest.approx(0.123)


def test_the_pose_command_reaches_and_reports_a_miss(sim):
    sim.run()
    start = ("--robot", "arm", "--link", "hand", "--to")
    result = pose_command(sim, *start, 1.3, 2.1, 1.2, "--rpy", "-180deg", 0, "-1e-1")
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.splitlines()) == 1 + 6
    hand = sim.robot("arm").link_pose("hand")
    assert hand.position == pytest.approx((1.3, 2.1, 1.2), abs=1e-4)
    assert abs(hand.rotation @ (math.cos(0.05), -math.sin(0.05), 0, 0)) == pytest.approx(1)

    missed = pose_command(sim, *start, 2, 0, 0.13, "--frame", "base")
    assert missed.returncode == 1
    assert "it comes within 1.23" in missed.stderr
    refused = pose_command(sim, "--robot", "arm", "--link", "hand")
    assert refused.returncode == 2
    assert "give both a link and its place" in refused.stderr


def test_the_pose_command_returns_once_motors_have_arrived(sim):
    sim.run()
    result = pose_command(sim, "--robot", "driven", "--link", "hand", "--to", 5.8, 0.3, 1.2)
    assert result.returncode == 0, result.stderr
    hand = sim.robot("driven").link_pose("hand")
    assert hand.position == pytest.approx((5.8, 0.3, 1.2), abs=2e-4)


def test_the_pose_command_names_a_joint_that_stays_short(sim):
    sim.run()
    result = pose_command(sim, "--robot", "stiff", "waist=90deg", "elbow=0.2")
    assert result.returncode == 1
    assert "waist stalls at" in result.stderr
    assert "short of 1.5708 (90.0deg). " in result.stderr
