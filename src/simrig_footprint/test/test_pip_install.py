"""The two packages as pip installs them, with nothing else of simrig's on the path."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).parents[2]


def test_check_footprint_works_from_wheels(tmp_path):
    # Copies, because pip builds in a package's own folder.
    packages = [
        shutil.copytree(SOURCES / name, tmp_path / name)
        for name in ("simrig_core", "simrig_footprint")
    ]
    target = tmp_path / "installed"
    offline = ("--no-index", "--no-deps", "--no-build-isolation")
    pip = (sys.executable, "-m", "pip", "install", *offline, "--target", target)
    subprocess.run([*pip, *packages], check=True)

    (tmp_path / "nav2.yaml").write_text("robot_radius: 0.49")
    (tmp_path / "posts.csv").write_text("x,y,radius\n3,0,1\n")
    words = "--footprint nav2.yaml --obstacles posts.csv --pose 0 0 0"
    numba = importlib.metadata.distribution("numba").locate_file("")  # Ubuntu has none of its own.
    result = subprocess.run(
        [target / "bin/check_footprint", *words.split()],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": f"{target}:{numba}"},
        capture_output=True,
        text=True,
    )
    assert result.stdout == "free: the least clearance is 1.500 m (given heading)\n"
    assert result.stderr == "compiling the checker; later runs reuse it\n"
