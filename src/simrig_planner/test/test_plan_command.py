"""`simrig plan`, and its file in the hands of `simrig check`."""

import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from simrig_core.command import run_command
from simrig_footprint import cli as check
from simrig_footprint import read_path
from simrig_planner import cli

ROOT = Path(__file__).parents[3]
ROOM = [
    *("--footprint", str(ROOT / "config/footprints/tug_and_cart.yaml")),
    *("--obstacles", str(ROOT / "config/obstacles/parking.yaml")),
]
INTO_THE_BAY = "--start -5 1.5 0 --goal 0 -2.9 90deg --out path.csv"


@pytest.fixture
def plan(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(words):
        status = run_command(lambda: cli.main([*ROOM, *words.split()]))
        return status, *capsys.readouterr()

    return run


def test_check_calls_the_very_file_free(plan, capsys):
    hitches = "--hitch-angles -10deg"
    status, out, _ = plan(f"{INTO_THE_BAY} {hitches} --goal-hitch-angles 0 --json --plot p.png")
    answer = json.loads(out)
    assert (status, answer["found"], answer["planner"]) == (0, True, "hybrid")
    assert Path("path.csv").read_text().startswith("x,y,yaw\n-5.0,1.5,0.0\n")
    assert read_path("path.csv").poses[-1] == pytest.approx((0, -2.9, 1.5708), abs=1e-4)
    assert check.main([*ROOM, "--path", "path.csv", *hitches.split(), "--json"]) == 0
    verdict = json.loads(capsys.readouterr().out)
    assert verdict["clearance"] == answer["clearance"]
    assert verdict["hitch_angles"] == pytest.approx([0], abs=0.01)
    colours = {colour for _, colour in Image.open("p.png").convert("RGB").getcolors(1 << 24)}
    assert (217, 26, 26) in colours, "the reverse is drawn in red"


def test_not_found_leaves_an_older_path_alone_and_draws_why(plan):
    Path("path.csv").write_text("mine")
    status, out, _ = plan("--start -5 1.5 0 --goal 1 -3 90deg --out path.csv --plot p.svg")
    assert (status, Path("path.csv").read_text()) == (1, "mine")
    assert out.startswith("not found: at the goal, tug touches ")
    assert "<svg" in Path("p.svg").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--margin 0,1", "--margin must be a finite number, with a decimal point"),
        ("--start 1 2 north", "YAW of --start must be a finite number"),
        ("--planner rrt-star", "rrt-star is for a robot that turns on the spot"),
        ("--goal-hitch-angles 0 0", "one hitch angle for each trailer: 1, not 2"),
        ("--out nowhere/path.csv", "must be a file in a folder that exists"),
        ("--out path.yaml", "a path is written as CSV"),
        ("--obstacles posts.csv --out ./posts.csv", "another option names this file too"),
    ],
)
def test_bad_input_gives_status_2_and_writes_nothing(plan, words, message):
    status, out, errors = plan(f"{INTO_THE_BAY} {words}")
    assert (status, out, os.listdir()) == (2, "", [])
    assert message in errors


def test_plan_path_works_from_wheels(tmp_path):
    names = ("simrig_core", "simrig_footprint", "simrig_planner")
    # Copies, because pip builds in a package's own folder.
    packages = [shutil.copytree(ROOT / "src" / name, tmp_path / name) for name in names]
    target, offline = tmp_path / "installed", ("--no-index", "--no-deps", "--no-build-isolation")
    pip = (sys.executable, "-m", "pip", "install", *offline, "--target", target)
    subprocess.run([*pip, *packages], check=True)
    (tmp_path / "nav2.yaml").write_text("robot_radius: 0.49")
    (tmp_path / "posts.csv").write_text("x,y,radius\n3,0,1\n")
    words = "--footprint nav2.yaml --obstacles posts.csv --start 0 0 0 --goal 6 0 0 --out p.csv"
    numba = Path(sys.modules["numba"].__file__).parents[1]  # Ubuntu has none of its own.
    result = subprocess.run(
        [target / "bin/plan_path", *words.split()],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": f"{target}:{numba}"},
        capture_output=True,
        text=True,
    )
    tangents, arc = 2 * math.sqrt(3**2 - 1.5**2), 1.5 * math.pi / 3
    assert float(result.stdout.split()[1]) == pytest.approx(tangents + arc, rel=0.02)
    assert result.stderr == "compiling the planner; later runs reuse it\n"
