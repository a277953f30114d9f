import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from simrig_core.command import run_command
from simrig_footprint import cli, palette


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tug.yaml").write_text(
        "bodies:\n"
        "  - {name: tug, rectangle: {length: 0.7, width: 0.5}}\n"
        "  - {name: $cart^$, rectangle: {length: 1.0, width: 0.8}, hitch: {drawbar: 1.2}}\n"
    )
    (tmp_path / "posts.csv").write_text("x,y,radius\n3,0.4,0.1\n")
    (tmp_path / "path.csv").write_text("x,y\n0,0\n6,0\n")

    def check(words):
        files = ["--footprint", "tug.yaml", "--obstacles", "posts.csv"]
        return run_command(lambda: cli.main([*files, *words.split()])), *capsys.readouterr()

    return check


def test_a_collision_in_json(check):
    status, output, _ = check("--path path.csv --json")
    answer = json.loads(output)
    assert (status, answer["collision"], answer["clearance"]) == (1, True, 0)
    assert answer["heading"] == "tangent"
    assert answer["contact"]["pose"] == pytest.approx([3.6, 0, 0], abs=0.01)
    assert answer["contact"]["distance"] == pytest.approx(3.6, abs=0.01)
    assert (answer["contact"]["body"], answer["contact"]["obstacle"]) == ("$cart^$", "circle 1")


def test_negative_angles_in_degrees(check):
    assert check("--pose 3 -8e-1 0 --hitch-angles -90deg")[0] == 1
    status, output, _ = check("--pose 3 -8e-1 0 --hitch-angles 90deg")
    assert (status, output) == (0, "free: the least clearance is 0.850 m (given heading)\n")


def test_a_free_path_in_json(check):
    Path("aside.csv").write_text("x;y\n0;-0,5\n6;-0,5\n")
    status, output, _ = check("--path aside.csv --json")
    answer = json.loads(output)
    assert (status, answer["collision"], answer["contact"]) == (0, False, None)
    assert answer["clearance"] == pytest.approx(0.4, abs=0.001)


def test_a_jackknife_gives_status_1_and_its_place(check):
    Path("back.csv").write_text("x,y\n0,0\n2,0\n0,-1\n")
    status, output, _ = check("--path back.csv --json --plot out.png")
    answer = json.loads(output)
    assert (status, answer["outcome"], answer["contact"]["distance"]) == (1, "jackknife", 2)


def test_the_heading_option_overrules_the_file(check):
    Path("sideways.csv").write_text("x,y,yaw_deg\n2,-3,0\n2,3,0\n")
    for option, heading in (("", "given"), ("--heading tangent", "tangent")):
        assert f"({heading} heading)" in check(f"--path sideways.csv {option}")[1]


def test_a_map_with_unknown_cells(check):
    Path("map.pgm").write_text("P2 3 1 255 254 205 0")
    keys = "image: map.pgm, resolution: 4, origin: [-4, 6, 0], negate: 0, occupied_thresh: 0.65"
    Path("map.yaml").write_text(f"{{{keys}, free_thresh: 0.196}}")
    assert "tug touches unknown cell (1, 0)" in check("--map map.yaml --pose 0 8 0")[1]
    status, output, _ = check("--map map.yaml --pose 0 8 0 --unknown free --plot out.svg")
    assert (status, output) == (0, "free: the least clearance is 3.650 m (given heading)\n")
    assert "<image" in Path("out.svg").read_text()

    Path("map.yaml").write_text(f"{{{keys}, free_thresh: 0.25}}")
    status, _, errors = check("--map map.yaml --pose 0 8 0")
    assert status == 0
    assert errors.startswith("warning: map.yaml:1: 1 cells of grey 205")


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("--pose 0 nan 0", "Y must be a finite number"),
        ("--pose 0 0 0 --tolerance 0", "tolerance must be"),
        ("--pose 0 0 0 --hitch-angles 0 0", "one hitch angle for each trailer"),
        ("--path missing.csv", "missing.csv: cannot read it"),
        ("--pose 0 0 0 --plot out.txt", "unknown plot format"),
        ("--pose 0 0 0 --plot nowhere/out.png", "cannot write it"),
    ],
)
def test_bad_input_gives_status_2_and_no_verdict(check, words, problem):
    status, output, errors = check(words)
    assert (status, output) == (2, "")
    assert problem in errors


def test_the_plot_shows_each_body_and_the_contact(check):
    assert check("--path path.csv --plot out.png")[0] == 1
    pixels = np.asarray(Image.open("out.png").convert("RGB")) / 255
    washed = [0.7 + 0.3 * np.array(palette.body_colour(index)) for index in (0, 1)]
    for colour, least in ((washed[0], 500), (washed[1], 5000), (palette.CONTACT, 50)):
        assert (np.abs(pixels - colour).max(axis=2) < 0.01).sum() > least


def test_the_command_imports_no_ros_and_no_plotting():
    code = "import sys, simrig_footprint.cli; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numba" in modules
    assert not modules & {"rclpy", "gz", "simrig_ros", "simrig_msgs", "matplotlib"}
