"""Scenario files that list their robots, and the robots that a world brings, with no simulator."""

import json
import math
from pathlib import Path

import pytest

from simrig_bringup.installed import shipped
from simrig_bringup.up import parse
from simrig_core.errors import InputError
from simrig_core.xml_reader import xml_text
from simrig_description.bridge_config import read_bridge_config
from simrig_description.elements import pose_of

HERE = Path(__file__).parent
YARD = HERE / "version_2/yard.yaml"

BOX = "<collision name='c'><geometry><box><size>0.4 0.4 0.4</size></box></geometry></collision>"
CART = f"""<model name="cart"><pose>2 0 0.2 0 0 0</pose>
  <link name="body">{BOX}<sensor name="laser" type="gpu_lidar"><topic>scan</topic></sensor>
    <sensor name="eye" type="camera"><topic>front/image</topic></sensor></link>
  <link name="left_wheel"/><link name="right_wheel"/>
  <joint name="left" type="revolute"><parent>body</parent><child>left_wheel</child></joint>
  <joint name="right" type="revolute"><parent>body</parent><child>right_wheel</child></joint>
  <plugin name="d" filename="libgazebo_ros_diff_drive.so">
    <leftJoint>left</leftJoint><rightJoint>right</rightJoint></plugin></model>"""
ROBOY = "<include><uri>model://roboy</uri><pose>0 5 0 0 0 0</pose></include>"


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run").mkdir()
    Path("cart.sdf").write_text(f"<sdf version='1.9'>{CART}</sdf>")
    Path("yard.sdf").write_text(f"<sdf version='1.9'><world name='w'>{CART}{ROBOY}</world></sdf>")

    def planned(*words):
        scenario, given = parse([*map(str, words), "gui:=false", "rosbridge:=false"])
        return scenario.plan(given, tmp_path / "run")

    return planned


def scenario(*lines):
    Path("s.yaml").write_text("\n".join(["version: 2", *lines]))
    return "s.yaml"


def model(plan, name):
    return plan.world.element.find(f"model[@name='{name}']")


def offers(plan):
    return {robot["name"]: robot for robot in plan.viewer["robots"]}


def bridged(plan):
    return {entry.ros_topic: entry for entry in read_bridge_config(plan.run_dir / "bridge.yaml")}


def rates(plan):
    sensors = plan.world.element.xpath("model[@name != 'simrig_shutter']//sensor[@type='camera']")
    return {
        s.getparent().getparent().get("name"): float(s.findtext("update_rate")) for s in sensors
    }


@pytest.mark.parametrize("file", sorted(HERE.glob("version_1/scenarios/*")), ids=lambda f: f.stem)
def test_a_file_of_version_1_keeps_its_names(plan, file):
    (robot,) = plan(file).viewer["robots"]
    expected = {
        "boat": ("blueboat", "blueboat/", "/blueboat/cmd_vel"),
        "corridor": ("tug", "", "/cmd_vel"),
        "walker": ("walker", "", "/walker/cmd_vel"),
        "pabi": ("pabi", "", None),
    }.get(file.stem, ("roboy", "", None))
    assert (robot["name"], robot["frame_prefix"], robot.get("cmd_vel_topic")) == expected


def test_a_fleet_of_version_1_opens(plan):
    planned = plan("boat", f"fleet:={HERE / 'version_1/fleet.yaml'}")
    places = {name: pose_of(model(planned, name)).position[:2] for name in offers(planned)}
    assert places == {"boat_a": (0, 1.5), "boat_b": (0, -1.5), "rov": (2, 0)}


def test_every_robot_has_all_that_is_its_own_under_its_name(plan, capsys):
    planned = plan(YARD)
    assert list(offers(planned)) == ["left", "right", "visitor", "gull", "train"]
    for name, offer in offers(planned).items():
        assert offer["frame_prefix"] == f"{name}/"
        names = [word for word in json.dumps(offer).split('"') if word.startswith("/")]
        assert len(names) >= 3
        assert all(word.startswith(f"/{name}/") for word in names)
    assert [(c["robot"], c["frame"].split("/")[0]) for c in planned.viewer["cameras"]] == [
        ("right", "right"),
        ("gull", "gull"),
    ]
    assert pose_of(model(planned, "gull")).rpy[2] == pytest.approx(math.pi / 2)
    assert "starts inside" not in capsys.readouterr().err


def test_an_argument_reaches_the_robots_with_no_key_and_a_named_one_its_robot(plan):
    def pose_rates(planned):
        return [model(planned, name).findtext("plugin/rate") for name in ("left", "right")]

    assert pose_rates(plan(YARD)) == ["30", "10"]
    assert pose_rates(plan(YARD, "pose_rate:=20")) == ["20", "10"]
    assert pose_rates(plan(YARD, "right.pose_rate:=7")) == ["30", "7"]
    assert rates(plan(YARD)) == {"right": 2, "gull": 5}
    with pytest.raises(InputError, match=r"unknown key 'hodl' \(did you mean 'hold'"):
        plan(YARD, "left.hodl:=true")


def test_objects_have_their_mass_inertia_colour_and_place(plan):
    planned = plan(YARD)
    cube, ball, post = (model(planned, name) for name in ("cube", "ball", "post"))
    assert float(cube.findtext(".//ixx")) == pytest.approx(0.2 * 0.05**2 / 6)
    assert float(ball.findtext(".//mass")) == pytest.approx(500 * 4 / 3 * math.pi * 0.1**3)
    assert [each.findtext(".//diffuse") for each in (cube, ball)] == ["1 0 0 1", "0 0.5 1 1"]
    assert [pose_of(each).position[2] for each in (cube, ball, post)] == [0.025, 0.1, 1]
    assert [each.findtext("static") for each in (cube, post)] == [None, "true"]


def test_a_bad_file_gets_all_its_faults_at_once_in_the_order_of_their_lines(plan):
    faults = {
        2: ("world: nowhere", "unknown world 'nowhere'"),
        3: ("colour: red", "unknown key 'colour'"),
        4: ("defaults: {paused: maybe}", "paused must be true or false"),
        5: ("robots:", None),
        6: ("- {name: a, kind: sub}", "unknown kind 'sub'"),
        7: ("- {name: b, kind: walker, mas: 3}", "did you mean 'mass'"),
        8: ("- {name: b, kind: robot, model: cart.sdf}", "duplicate name 'b'"),
        9: ("- {name: my bot, kind: walker}", "ROS cannot use the name 'my bot'"),
        10: ("- {name: e, kind: boat, pose: [1], wind: 99}", "pose must be x,y or"),
        11: ("- {name: f, kind: robot, model: gone.urdf}", "no such file"),
        12: ("- {kind: tug}", "needs the key 'name'"),
        13: ("- {name: h, kind: robot, model: yard.sdf}", "is a world, not a robot"),
        14: ("- {name: i, kind: walker, mass: -1}", "mass"),
        15: ("objects:", None),
        16: ("- {name: j, box: [1, 2], colour: mauve}", "box must be 3 numbers"),
        17: ("- {name: k, box: [1, 1, 1], sphere: 1}", "not box and sphere"),
        18: ("- {name: sea, sphere: 1}", "which the world has too"),
    }
    with pytest.raises(InputError) as caught:
        plan(scenario(*(line for line, _ in faults.values())))
    said = [line.partition("s.yaml:")[2].split(": ", 1) for line in str(caught.value).splitlines()]
    wanted = [(number, words) for number, (_, words) in faults.items() if words]
    for number, words in (*wanted, (10, "wind must be"), (16, "unknown colour 'mauve'")):
        assert any(int(line) == number and words in text for line, text in said), (number, words)
    assert len(said) == len(wanted) + 2
    assert [int(line) for line, _ in said] == sorted(int(line) for line, _ in said)


@pytest.mark.parametrize(("y", "is_inside"), [(0.3, True), (1.2, False)])
@pytest.mark.parametrize("kind", ["walker", "boat", "tug", "robot, model: pabi"])
def test_two_robots_that_start_inside_each_other_get_a_warning(plan, capsys, kind, y, is_inside):
    robots = (f"- {{name: {n}, kind: {kind}, pose: [0, {at}]}}" for n, at in (("a", 0), ("b", y)))
    plan(
        scenario(
            "robots:", "- {name: wide, kind: walker, size: [0.9, 0.9, 2], pose: [0, 0, 0]}", *robots
        )
    )
    warnings = capsys.readouterr().err
    assert "s.yaml:4: a starts inside wide" in warnings
    assert ("s.yaml:5: b starts inside wide" in warnings) == is_inside


def test_a_model_is_the_same_whichever_way_it_is_started(plan):
    Path("sunk.sdf").write_text(f"<sdf version='1.9'>{CART.replace('2 0 0.2', '0 0 0')}</sdf>")
    direct = plan("sunk.sdf", "hold:=false")
    as_roboy = plan("roboy", "model:=sunk.sdf", "hold:=false")
    assert xml_text(model(direct, "cart")) == xml_text(model(as_roboy, "cart"))
    assert pose_of(model(as_roboy, "cart")).position[2] == pytest.approx(0.202)
    assert model(as_roboy, "cart").xpath("plugin/passive/@joint") == ["left", "right"]
    assert offers(as_roboy)["cart"]["cmd_vel_topic"] == "/cmd_vel"


@pytest.mark.parametrize("name", ["pabi", "robot", "boat", "walker", "corridor", "harbour_day"])
def test_a_worlds_robots_are_robots_in_every_scenario(plan, name):
    words = {"robot": ["model:=pabi"], "harbour_day": ["roboy.model:=pabi", "roboy.dance:=false"]}
    Path("yard.sdf").write_text(
        Path("yard.sdf").read_text().replace("<pose>0 5", "<name>host</name><pose>0 5")
    )
    planned = plan(name, "world:=yard.sdf", "camera_rate:=7", *words.get(name, ()))
    assert offers(planned)["host"]["joint_command_topic"] == "/host/joint_commands"
    assert offers(planned)["cart"]["cmd_vel_topic"] == "/cart/cmd_vel"
    assert bridged(planned)["/cart/scan"].frame_id == "cart/body"
    assert [model(planned, n).findtext("plugin/hold") for n in ("host", "cart")] == [
        "true",
        "false",
    ]
    assert rates(planned) == pytest.approx({"cart": 1 / 0.142, "host": 1 / 0.142})


def test_a_worlds_robot_keeps_the_topics_that_it_has_alone_unless_they_are_taken(plan):
    def drive(planned):
        return next(node.parameters for node in planned.nodes if node.label == "cart/drive")

    walker = plan("walker", "world:=yard.sdf")
    assert bridged(walker)["/scan"].gz_topic == "/cart/scan"
    assert drive(walker)["command_topics"] == ["/cart/cmd_vel", "/cmd_vel"]
    assert drive(walker)["odometry_topics"] == ["/cart/odom", "/odom"]
    assert "/front/image_raw" in [node.parameters.get("image_topic") for node in walker.nodes]
    assert drive(plan("corridor", "world:=yard.sdf"))["command_topics"] == ["/cart/cmd_vel"]


def test_robots_none_leaves_the_worlds_models_alone(plan):
    assert list(offers(plan("walker", "world:=yard.sdf", "robots:=none"))) == ["walker"]


def test_no_two_puppets_answer_to_roboy_hold(plan):
    def has_plain_names(planned):
        return next(n for n in planned.nodes if n.label == "roboy/puppet").parameters["plain_names"]

    assert has_plain_names(plan("boat", "world:=yard.sdf"))
    assert not has_plain_names(plan("pabi", "world:=yard.sdf"))


def test_camera_false_takes_out_every_camera(plan):
    planned = plan("boat", "config:=survey_boat", "world:=yard.sdf", "camera:=false")
    assert rates(planned) == {}
    assert planned.viewer["cameras"] == []
    assert not [node for node in planned.nodes if node.package == "simrig_camera"]
    assert not [name for name in (*bridged(planned), *planned.waits) if "image" in str(name)]


def test_the_checker_sees_a_box_that_classic_held(plan):
    plugin = "<plugin name='f' filename='libForceJointPlugin.so'/>"
    box = (
        f"<model name='crate'><pose>3 0 0.2 0 0 0</pose><link name='l'>{BOX}</link>{plugin}</model>"
    )
    text = shipped("worlds/corridor.world").read_text().replace("</world>", f"{box}</world>")
    Path("blocked.world").write_text(text)
    planned = plan("corridor", "world:=blocked.world", "route:=wide")
    checker = next(node for node in planned.nodes if node.executable == "footprint_checker")
    polygons = json.loads(Path(checker.parameters["obstacles"]).read_text())["polygons"]
    (crate,) = (each["points"] for each in polygons if each["name"] == "crate")
    assert sorted(crate) == [[2.8, -0.2], [2.8, 0.2], [3.2, -0.2], [3.2, 0.2]]


def test_more_robots_need_no_more_processes(plan):
    def processes(count):
        lines = [
            f"- {{name: {kind}_{index}, kind: {kind}, pose: [{4 * row}, {2 * index}]}}"
            for row, kind in enumerate(("puppet", "walker", "boat", "tug"))
            for index in range(count)
        ]
        return [process.name for process in plan(scenario("robots:", *lines)).processes]

    assert processes(1) == processes(4)


def goal_topics(plan):
    nodes = (node for node in plan.nodes if node.executable == "navigator")
    return [node.parameters["goal_topics"] for node in nodes]


def test_the_first_robot_that_takes_goals_has_rvizs_topic_too(plan):
    robots = "{name: a, kind: robot, model: cart.sdf}", "{name: b, kind: walker, pose: [0, 3]}"
    file = scenario(f"robots: [{', '.join(robots)}, {{name: c, kind: tug, pose: [0, 6]}}]")
    assert goal_topics(plan(file)) == [["/b/goal_pose", "/goal_pose"], ["/c/goal_pose"]]


def test_navigate_false_leaves_goals_to_the_user(plan):
    assert goal_topics(plan("cart.sdf", "hold:=false", "navigate:=false")) == []


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (("cart.sdf", "goal:=1,2"), "cart cannot go to a goal: it has no drive, or is held"),
        (("walker", "goal:=1,2", "navigate:=false"), "cannot go to a goal: navigate is false"),
        (("walker", "goal:=1"), "goal must be x,y or x,y,yaw, not '1'"),
        (("walker", "goal:=1,2,north"), "the yaw of goal must be a finite number"),
    ],
)
def test_a_goal_that_cannot_be_taken_is_refused_at_the_start(plan, words, problem):
    with pytest.raises(InputError, match=problem):
        plan(*words)
