import json
import subprocess
import sys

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


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("--pose 0 nan 0", "Y must be a finite number"),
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
