"""The examples, run as the manual says. test_arm.py and test_bay.py have the other two."""

import csv
import math
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from nav_msgs.msg import Odometry
from PIL import Image
from rclpy.serialization import deserialize_message

from simrig_record.reading.bag import Bag
from simrig_ros.conversions import from_pose
from simrig_tests.run import SIMRIG, Program, Run
from simrig_tests.tiers import starting_gazebo

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"


def output_of(folder, *command):
    starting_gazebo()
    with Program(*command, cwd=folder) as program:
        assert program.wait(280) == 0
    return program.output


def test_pose_and_look_saves_three_different_pictures(tmp_path):
    output = output_of(tmp_path, sys.executable, EXAMPLES / "pose_and_look.py")
    assert re.findall(r"neck is at (\S+)", output) == ["+0.8", "+0.0", "-0.8"]
    left, ahead, right = np.hsplit(np.asarray(Image.open(tmp_path / "look.png"), int), 3)
    assert ahead.shape == (480, 640, 3)
    assert min(np.abs(ahead - other).mean() for other in (left, right)) > 2


def test_the_rovers_own_tests_pass(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)  # Those are colcon's, for this pytest.
    shutil.copytree(EXAMPLES / "rover", tmp_path / "my_rover")
    assert " 2 passed " in output_of(tmp_path, sys.executable, "-m", "pytest", "my_rover")


def test_plan_and_park_arrives_and_records_it(tmp_path):
    assert "arrived" in output_of(tmp_path, sys.executable, EXAMPLES / "plan_and_park.py")
    bag = Bag(tmp_path / "parking.mcap")
    end = from_pose(
        deserialize_message(next(bag.backwards("/tug/odom", bag.end)).data, Odometry).pose.pose
    )
    assert (*end.position[:2], end.rpy[2]) == pytest.approx((0, -2.9, math.pi / 2), abs=0.09)


def test_the_crosswind_sets_the_boat_to_the_north(tmp_path):
    words = ("wind=0,12", "--out", "drift.csv", "--workers", 1)
    output_of(tmp_path, *SIMRIG, "sweep", EXAMPLES / "crosswind.py", *words)
    with open(tmp_path / "drift.csv", newline="") as file:
        calm, windy = csv.DictReader(file)
    assert abs(float(calm["north"])) < 0.1 < 0.5 < float(windy["north"])


def test_an_ordinary_node_turns_the_rover_away_from_a_wall(tmp_path):
    (scenario := tmp_path / "wall.yaml").write_text(
        "version: 2\n"
        f"robots: [{{name: rover, kind: robot, model: {EXAMPLES}/rover/rover.urdf, hold: false}}]\n"
        "objects: [{name: wall, box: [0.2, 6, 1], pose: [1.6, 0], static: true}]\n"
    )
    node = (sys.executable, EXAMPLES / "wander_node.py", "--ros-args", "-r", "__ns:=/rover")
    with (
        Run(str(scenario)) as run,
        run.ros.listen("/rover/odom", Odometry, keep=100_000) as odometry,
        Program(*node, env=run.env),
    ):
        odometry.latest(lambda message: message.pose.pose.position.y > 0.5, timeout=120)
        assert 0.7 < max(message.pose.pose.position.x for message in odometry.messages) < 1.35


@pytest.mark.parametrize("page", ["tutorial", "motors"])
def test_the_manual_shows_the_examples_as_they_are(page):
    sources = [file.read_text() for file in EXAMPLES.rglob("*") if file.suffix in (".py", ".urdf")]
    blocks = re.findall(
        r"```(?:python|xml)\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S
    )
    assert blocks
    for block in blocks:
        assert any(block in source for source in sources), block
