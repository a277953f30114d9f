"""A boat and a submersible that follow waypoints, from a script, from ROS and from a file."""

import math

import numpy as np
import pytest
import shapely
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from simrig_msgs.msg import GoalProgress
from std_srvs.srv import Trigger

import simrig
from simrig_bringup.installed import shipped
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_tests.sailing import NO_PING, Pilot, boat_config

GPS = "{type: gps, name: gps, xyz: 0 0 0.2}"
SCENARIO = """world: lake.sdf
robots:
  - {name: boat, kind: boat, config: boat.yaml, pose: [0, 20], command_timeout: 2}
  - {name: rov, kind: boat, config: bluerov2, pose: [200, 0, -2]}
objects:
  - {name: wall, box: [1, 30, 4], pose: [-3, 20, 0], static: true}
"""
ROUGH = {"wind": (4, 6.93), "current": (0, 0.3), "waves": "0.3,2.7,60deg"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("autopilot")
    boat_config(folder / "boat.yaml", parts=[*NO_PING, GPS])
    world = shipped("worlds", "water.world").read_text().replace("0.002<", "0.004<")
    (folder / "lake.sdf").write_text(world)
    (folder / "two.yaml").write_text(SCENARIO)
    return folder


@pytest.fixture(scope="module")
def shared(start_shared_sim, folder):
    return start_shared_sim(folder / "two.yaml", camera=False, rosbridge=False)


@pytest.fixture
def sim(shared):
    shared.reset()
    return shared


@pytest.fixture
def boat(sim):
    return sim.robot("boat")


@pytest.fixture(scope="module")
def ros(shared):
    with Client(shared.domain_id) as client:
        yield client


def stamped(x, y, z=0.0, frame="world"):
    message = PoseStamped()
    message.header.frame_id = frame
    place = message.pose.position
    place.x, place.y, place.z = float(x), float(y), float(z)
    return message


def finish(sim, robot, timeout=60):
    """Return where it was on its way."""
    track = []
    sim.run_until(
        lambda: track.append(robot.pose.position) or robot.progress.is_done, timeout, every=0.2
    )
    return np.array(track)


def spin_of(robot):
    return max(abs(joint.velocity) for joint in robot.joints.values())


def test_in_weather_both_keep_to_their_lines_and_then_their_stations(sim, boat):
    sim.set_weather(**ROUGH)
    line, rov = [(0, 20), (12, 20), (12, 26), (2, 26)], sim.robot("rov")
    boat.follow(line[1:])
    rov.follow([(204, 0, -5), (204, 4, -3, 2.0)])
    track = finish(sim, boat)
    errors = shapely.distance(shapely.LineString(line), shapely.points(track[:, :2]))
    assert np.sqrt(np.mean(errors**2)) < 0.3
    assert np.ptp(track[:, 2]) > 0.2
    assert (boat.progress.state, boat.progress.reached, rov.progress.state) == (
        "arrived",
        3,
        "arrived",
    )
    for _ in range(40):
        sim.step(seconds=0.5)
        assert math.dist(boat.pose.position[:2], line[-1]) < 0.6
        assert rov.pose.position == pytest.approx((204, 4, -3), abs=0.15)
    assert rov.pose.rpy[2] == pytest.approx(2, abs=0.05)


def test_in_calm_water_it_takes_the_goals_heading_and_the_submersible_surfaces(sim, boat):
    boat.drive(1)  # Its timeout must not end the goal.
    boat.go_to(3, 23, -2)
    sim.robot("rov").go_to(200, 0, z=0)
    assert boat.progress.state == "driving"
    finish(sim, boat)
    assert boat.progress.state == "arrived"
    assert math.dist(boat.pose.position[:2], (3, 23)) < 0.3
    assert boat.pose.rpy[2] == pytest.approx(-2, abs=math.radians(5))
    assert -0.35 < sim.pose("rov").position[2] < -0.2


def test_it_says_when_the_weather_is_too_much_and_heads_into_it(sim, boat):
    sim.set_pose("boat", (100, 0, 0))
    boat.go_to(100, 1)
    finish(sim, boat)
    sim.set_weather(current=(3.5, 0))
    sim.run_until(lambda: boat.progress.state == "failed", 30, every=0.5)
    assert "the weather is too much" in boat.progress.message
    assert "3.5 m/s of current" in boat.progress.message
    assert sim.velocity("boat").linear[0] == pytest.approx(0.5, abs=0.1)


def test_it_says_when_something_is_in_its_way(sim, boat):
    boat.go_to(-8, 20)
    finish(sim, boat)
    assert boat.progress.state == "failed"
    assert "something is in its way" in boat.progress.message


def test_a_scripts_command_takes_over_and_a_reset_ends_the_goal(sim, boat):
    boat.go_to(20, 20)
    sim.step(seconds=1)
    boat.command({"motor_port": -0.5})
    assert boat.progress.state == "cancelled"
    sim.step(2)
    assert abs(boat.joints["motor_stbd_joint"].velocity) < 1e-6 < spin_of(boat)
    boat.go_to(20, 20)
    sim.step(seconds=1)
    sim.reset()
    sim.step(seconds=0.5)
    assert (boat.progress.state, spin_of(boat)) == ("idle", pytest.approx(0, abs=1e-6))


def test_a_voyage_repeats_exactly(sim, boat):
    ends = []
    for _ in range(2):
        sim.reset()
        sim.set_weather(**ROUGH, gusts=2)
        boat.go_to(5, 25)
        sim.step(seconds=4)
        ends.append(boat.pose.position)
    assert ends[0] == pytest.approx(ends[1], abs=1e-9)


def test_waypoints_come_from_ros_and_cmd_vel_takes_over(sim, boat, ros):
    pilot = Pilot(ros, "boat")
    with (
        ros.listen("/boat/goal/progress", GoalProgress, qos.LATCHED) as progress,
        ros.listen("/boat/goal/plan", Path, qos.LATCHED) as plan,
    ):
        pilot.steer(x=0.5)  # Its timeout must not end the goal.
        # Each propeller's thrust comes by itself, and one that came after the goal would end it.
        joints = ("motor_port_joint", "motor_stbd_joint")
        sim.run_until(lambda: all(abs(boat.joints[j].velocity) > 1 for j in joints), 60, every=0.02)
        ros.publish("/boat/waypoints", Path(poses=[stamped(4, 20), stamped(4, 40)]))
        sim.run_until(lambda: boat.progress.reached == 1, 60, every=0.1)
        sim.step(seconds=3)
        report = progress.latest(lambda report: 0 < report.remaining < 19.5)
        assert (report.state, report.message) == ("driving", "on its way to waypoint 2 of 2")
        assert [each.pose.position.y for each in plan.latest().poses][1:] == [20, 40]
        pilot.steer()
        sim.run_until(lambda: spin_of(boat) < 1e-6, 60, every=0.02)
        sim.step(2)
        assert "taken over" in progress.latest(lambda report: report.state == "cancelled").message
        plan.latest(lambda path: not path.poses)


def test_a_goal_from_rviz_keeps_the_depth_and_can_be_cancelled_or_refused(sim, ros):
    rov = sim.robot("rov")
    ros.publish("/rov/goal_pose", stamped(201, 1))
    sim.run_until(lambda: rov.progress.state == "arrived", 60, every=0.1)
    assert rov.pose.position == pytest.approx((201, 1, -2), abs=0.06)
    assert ros.call("/rov/goal/cancel", Trigger).success
    sim.run_until(lambda: rov.progress.state == "cancelled" and spin_of(rov) < 1e-6, 5)
    ros.publish("/goal_pose", stamped(1, 1, frame="base_link"))
    sim.run_until(lambda: sim.robot("boat").progress.state == "failed", 60, every=0.1)
    assert "world or map" in sim.robot("boat").progress.message


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([],), "1 to 10000 waypoints"),
        (([1, 2],), "a waypoint is x and y"),
        (([(1, math.nan)],), "y must be a finite number"),
        (("nowhere.csv",), "nowhere.csv"),
    ],
)
def test_bad_waypoints_are_explained(boat, arguments, words):
    with pytest.raises(simrig.InputError, match=words):
        boat.follow(*arguments)


def test_a_mission_in_degrees_ends_where_the_gps_says_with_lagging_thrust(start_sim, folder):
    (mission := folder / "a.csv").write_text(
        "lat,lon,wait\n-33.85997,151.21,3\n-33.85997,151.21004,0\n"
    )
    world = (folder / "lake.sdf").read_text()
    turned = world.replace("</elevation>", "</elevation><heading_deg>40</heading_deg>")
    (folder / "turned.sdf").write_text(turned)
    sim = start_sim(
        "boat",
        config=folder / "boat.yaml",
        world=folder / "turned.sdf",
        origin=(-33.86, 151.21),
        mission=mission,
        thrust_lag=0.4,
        rosbridge=False,
    )
    boat = sim.robot()
    finish(sim, boat)
    fix = boat.sensor("gps").read().data
    assert (fix.latitude, fix.longitude) == pytest.approx((-33.85997, 151.21004), abs=2e-6)
    sim.reset()
    assert boat.progress.message == "on its way to waypoint 1 of 2"

    boat.command({"motor_port": 1, "motor_stbd": 1})
    sim.step(seconds=0.1)
    impulse = 2 * 40.22 * (0.1 - 0.4 * (1 - math.exp(-0.1 / 0.4)))
    centre = boat.velocity.linear + np.cross(boat.velocity.angular, (0.027, 0, 0.071))
    assert np.linalg.norm(centre[:2]) == pytest.approx(impulse / 14.258, rel=0.04)
