"""Robots that go to goals. Their true poses are judged against the obstacles by shapely."""

import math

import numpy as np
import pytest
import shapely
from geometry_msgs.msg import PoseStamped, Twist
from nav_msgs.msg import Path
from simrig_msgs.msg import GoalProgress
from std_msgs.msg import Empty
from std_srvs.srv import Trigger

import simrig
from simrig_bringup.installed import shipped
from simrig_core.transforms import Transform, from_rpy
from simrig_core.waiting import wait_until
from simrig_footprint import read_obstacles
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.conversions import to_pose
from simrig_tests import carts

WORLD = """<sdf version="1.11"><world name="floor">
  <physics name="quick" type="dart"><max_step_size>0.004</max_step_size></physics>
  <include><uri>model://ground_plane</uri></include></world></sdf>"""
TRAIN = """bodies:
  - {name: tug, rectangle: {length: 0.8, width: 0.6}}
  - {name: one, rectangle: {length: 0.8, width: 0.7}, hitch: {x: -0.4, drawbar: 0.9}}
  - {name: two, rectangle: {length: 0.8, width: 0.7}, hitch: {x: -0.4, drawbar: 0.9}}
"""
LANES = {"visitor": 0, "train": 20, "drums": 40, "classic_car": 60}
"""Each starts at x = 0 and this y, with a block 3 m ahead."""
OUTLINES = {
    "visitor": {"base_link": shapely.Point(0, 0).buffer(0.2)},
    "train": {"base_link": shapely.box(-0.4, -0.3, 0.4, 0.3)}
    | dict.fromkeys(("one", "two"), shapely.box(-0.4, -0.35, 0.4, 0.35)),
    "drums": {"base_link": shapely.box(-0.1, -0.25, 0.1, 0.25)},
    "classic_car": {"base_link": shapely.box(-0.03, -0.27, 0.53, 0.27)},
}
FIRST_PLAN = 120
"""Wall-clock seconds, in which the planner may be compiled."""


def block(y, x=3.0):
    return shapely.box(x - 0.25, y - 0.5, x + 0.25, y + 0.5)


def gap(robot, outlines, obstacles):
    def placed(link, outline):
        pose = robot.link_pose(link)
        turned = shapely.affinity.rotate(outline, pose.rpy[2], (0, 0), use_radians=True)
        return shapely.affinity.translate(turned, *pose.position[:2])

    return min(placed(*each).distance(obstacles) for each in outlines.items())


def finish(sim, names, obstacles=None, timeout=60):
    """Step until these robots are done. Return all that they said, and their least gap."""
    said, gaps = {name: [] for name in names}, [math.inf]

    def is_done():
        for robot in map(sim.robot, names):
            if (progress := robot.progress).message not in said[robot.name]:
                said[robot.name].append(progress.message)
            gaps.append(gap(robot, OUTLINES[robot.name], obstacles) if obstacles else math.inf)
        return all(sim.robot(name).progress.is_done for name in names)

    sim.run_until(is_done, timeout, every=0.04)
    return said, min(gaps)


def assert_at(robot, x, y, yaw=None):
    assert robot.progress.state == "arrived", robot.progress
    assert math.dist(robot.pose.position[:2], (x, y)) < 0.02, robot
    assert yaw is None or abs(math.remainder(robot.pose.rpy[2] - yaw, math.tau)) < 0.03, robot


def goal_message(x, y, yaw, frame="map"):
    message = PoseStamped(pose=to_pose(Transform((x, y, 0.0), from_rpy(0, 0, yaw))))
    message.header.frame_id = frame
    return message


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("goals")
    (folder / "floor.sdf").write_text(WORLD)
    (folder / "train.yaml").write_text(TRAIN)
    return folder


@pytest.fixture(scope="module")
def shared(start_shared_sim, folder):
    kinds = {"visitor": "kind: walker", "train": "kind: tug, footprint: train.yaml"}
    for name in ("drums", "classic_car"):
        (folder / f"{name}.urdf").write_text(carts.fleet(folder)[name])
        kinds[name] = f"kind: robot, model: {name}.urdf, hold: false"
    lines = ["version: 2", "world: floor.sdf", "robots:"]
    lines += [f"  - {{name: {n}, {kinds[n]}, pose: [0, {y}]}}" for n, y in LANES.items()]
    lines += ["objects:"]
    box = "box: [0.5, 1, 0.5], static: true"
    lines += [f"  - {{name: block_{y}, {box}, pose: [3, {y}, 0.25]}}" for y in LANES.values()]
    (folder / "lanes.yaml").write_text("\n".join(lines))
    return start_shared_sim(folder / "lanes.yaml", rosbridge=False)


@pytest.fixture
def sim(shared):
    shared.reset()
    return shared


@pytest.fixture(scope="module")
def ros(shared):
    with Client(shared.domain_id) as client:
        yield client


def test_every_kind_goes_round_a_block_and_arrives(sim):
    for name, y in LANES.items():
        sim.robot(name).go_to(6, y + 0.3, -0.5)
        assert sim.robot(name).progress.state == "planning"
    _, least = finish(sim, LANES, shapely.union_all([block(y) for y in LANES.values()]))
    assert 0.07 < least < 0.3
    for name, y in LANES.items():
        assert_at(sim.robot(name), 6, y + 0.3, -0.5)


def test_two_carts_and_a_car_reverse_to_a_goal_just_behind_them(sim):
    goals = {"train": (-1.5, 20, 0), "classic_car": (-1.5, 60.3, 0)}
    for name, goal in goals.items():
        sim.robot(name).go_to(*goal)
    sim.step(seconds=2)
    assert all(sim.robot(name).velocity.linear[0] < -0.05 for name in goals)
    finish(sim, goals, timeout=10)
    for name, goal in goals.items():
        assert_at(sim.robot(name), *goal)


def test_it_plans_again_round_what_is_spawned_and_does_the_same_after_a_reset(sim):
    def episode():
        (robot := sim.robot("visitor")).go_to(0, 5)
        sim.step(seconds=1)
        sim.spawn("crate", box=(0.5, 1, 0.5), pose=(0, 3, 0.25), static=True)
        sim.spawn("far_crate", box=(0.5, 1, 0.5), pose=(-4, 3, 0.25), static=True)
        said, least = finish(sim, ["visitor"], block(3, x=0))
        assert "crate is in the way; planning again" in said["visitor"]
        assert least > 0.07
        assert_at(robot, 0, 5)
        return sim.time, *robot.pose.position

    first = episode()
    sim.reset()
    assert sim.robot("visitor").progress == simrig.Progress()
    assert episode() == pytest.approx(first, abs=1e-6)


def test_it_goes_round_another_robot_where_that_is_now_and_through_what_is_deleted(sim):
    sim.delete("block_0")
    sim.set_pose("drums", (5, 0, 0.1))
    sim.robot("visitor").go_to(7, 0)
    sim.run_until(lambda: sim.robot("visitor").pose.position[0] > 3, 10, every=0.04)
    assert block(0).contains(shapely.Point(sim.robot("visitor").pose.position))
    _, least = finish(sim, ["visitor"], shapely.box(4.9, -0.25, 5.1, 0.25))
    assert least > 0.05
    assert_at(sim.robot("visitor"), 7, 0)


def test_it_says_why_it_cannot_go(sim):
    sim.robot("train").go_to(3, 20, 0)
    for side, (x, y) in enumerate([(1, 0), (0, 1), (-1, 0), (0, -1)]):
        size = (0.1, 2.1, 0.5) if x else (2.1, 0.1, 0.5)
        sim.spawn(f"fence_{side}", box=size, pose=(x, y, 0.25), static=True)
    sim.robot("visitor").go_to(-5, 0)
    finish(sim, ["train", "visitor"], timeout=1)
    assert sim.robot("train").progress[:2] == ("failed", "at the goal, tug touches block_20")
    assert sim.robot("visitor").progress[:2] == ("failed", "no way exists, even for a point")


@pytest.mark.parametrize("is_cleared", [True, False])
def test_it_waits_a_while_for_a_goal_that_becomes_blocked(sim, is_cleared):
    (robot := sim.robot("visitor")).go_to(0, 2.5)
    sim.step(seconds=0.5)
    sim.spawn("crate", box=(0.5, 0.5, 0.5), pose=(0, 2.5, 0.25), static=True)
    sim.run_until(lambda: "waiting" in robot.progress.message, 3, every=0.1)
    if is_cleared:
        sim.delete("crate")
    finish(sim, ["visitor"], timeout=8)
    assert robot.progress.state == ("arrived" if is_cleared else "failed")
    assert is_cleared or robot.progress.message == "at the goal, visitor touches crate"


def test_a_robot_that_is_carried_off_plans_from_where_it_lands(sim):
    (robot := sim.robot("visitor")).go_to(0, 2, 0)
    sim.step(seconds=1.5)
    sim.set_pose("visitor", (-1, 1, 0))
    said, _ = finish(sim, ["visitor"])
    assert "it has left its course; planning again" in said["visitor"]
    assert_at(robot, 0, 2, 0)


def test_a_robot_that_cannot_move_says_that_it_is_stuck(sim):
    sim.robot("drums").hold()
    sim.robot("drums").go_to(2, 40, 0)
    finish(sim, ["drums"], timeout=20)
    assert sim.robot("drums").progress.message.startswith("it is stuck at x ")


def test_the_later_of_drive_and_go_to_holds(sim):
    for name in ("train", "drums"):
        sim.robot(name).drive(-0.2)
        sim.robot(name).go_to(1.5, LANES[name], 0)
    sim.step(seconds=1.5)
    for robot in map(sim.robot, ("train", "drums")):
        assert (robot.progress.state, robot.velocity.linear[0] > 0.1) == ("driving", True)
        robot.drive(-0.2)
        assert robot.progress.state == "cancelled"
    sim.step(seconds=1)
    for robot in map(sim.robot, ("train", "drums")):
        assert robot.velocity.linear[0] == pytest.approx(-0.2, abs=0.01)
    with pytest.raises(simrig.InputError, match="yaw must be a finite number"):
        robot.go_to(1, 2, math.nan)


def test_rvizs_goal_moves_the_first_robot_while_the_world_runs_free(sim, ros):
    sim.run()
    with (
        ros.listen("/visitor/goal/progress", GoalProgress, qos.LATCHED) as progress,
        ros.listen("/goal/plan", Path, qos.LATCHED) as plans,
    ):
        ros.publish("/goal_pose", goal_message(-1.0, 1.0, 2.0))
        progress.latest(lambda message: message.state == "arrived", FIRST_PLAN)
        poses = [each.pose for each in plans.latest(lambda plan: plan.poses).poses]
        assert (poses[-1].position.x, poses[-1].position.y) == pytest.approx((-1, 1), abs=0.005)
        assert_at(sim.robot("visitor"), -1, 1, 2)
        ros.publish("/goal_pose", goal_message(1.0, 1.0, 0.0, "odom"))
        failure = progress.latest(lambda message: message.state == "failed")
        assert failure.message == "a goal must be in world or map, not in 'odom'"
        plans.latest(lambda plan: not plan.poses)


@pytest.mark.parametrize("by", ["service", "cmd_vel"])
def test_a_goal_is_cancelled_from_ros(sim, ros, by):
    sim.run()
    with ros.listen("/train/goal/progress", GoalProgress, qos.LATCHED) as progress:
        ros.publish("/train/goal_pose", goal_message(60.0, 25.0, 0.0))
        progress.latest(lambda m: m.state == "driving" and m.remaining < 60, FIRST_PLAN)
        if by == "service":
            assert ros.call("/train/goal/cancel", Trigger).success

        def is_cancelled():
            if by == "cmd_vel":  # Its subscription is best-effort.
                ros.publish("/train/cmd_vel", Twist())
            return progress.latest().state == "cancelled"

        wait_until(is_cancelled, "the goal's end")
    sim.step(seconds=1)
    assert np.abs(sim.robot("train").velocity.linear).max() < 0.001


def test_a_goal_is_left_to_nav2_if_that_is_there(sim, ros):
    def is_left():
        ros.publish("/drums/goal_pose", goal_message(0.0, 40.0, 0.0))
        return "Nav2 is running" in sim.log

    status = ros.node.create_publisher(Empty, "/drums/navigate_to_pose/_action/status", 1)
    wait_until(is_left, "the navigator's note")
    ros.node.destroy_publisher(status)


def test_in_the_scenario_parking_the_tug_backs_its_cart_into_the_bay(start_sim, folder):
    sim = start_sim("parking", world=folder / "floor.sdf", rosbridge=False)
    shapes = read_obstacles(shipped("config/obstacles/parking.yaml"))
    for name, shape in shapes.items():
        assert sim.pose(name).position[:2] == pytest.approx(shape.points.mean(axis=0))
    cores = (shapely.MultiPoint(shape.points).convex_hull for shape in shapes.values())
    yard = shapely.union_all(
        shapely.buffer(list(cores), [s.radius or 1e-9 for s in shapes.values()])
    )
    bodies = {"base_link": shapely.box(-0.35, -0.25, 0.35, 0.25)}
    bodies["cart"] = shapely.box(-0.5, -0.4, 0.5, 0.4)
    tug, gaps, speeds = sim.robot(), [], []

    def is_done():
        gaps.append(gap(tug, bodies, yard))
        speeds.append(tug.joints["left_wheel_joint"].velocity)
        return tug.progress.is_done

    sim.run_until(is_done, 60, every=0.04)
    assert_at(tug, 0, -2.9, math.pi / 2)
    assert tug.link_pose("cart").position[:2] == pytest.approx((0, -4.1), abs=0.1)
    assert min(gaps) > 0.07
    assert speeds[-25] < 0
