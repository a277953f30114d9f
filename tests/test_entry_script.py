"""What ./simrig says when it cannot set an environment up."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[1] / "simrig"
TOOLS = ("bash", "cat", "cut", "dirname", "head", "readlink", "realpath", "sha256sum", "uname")


@pytest.fixture
def bare_path(tmp_path):
    """A PATH that has the shell's tools, and no conda tool."""
    (folder := tmp_path / "bin").mkdir()
    for tool in TOOLS:
        (folder / tool).symlink_to(shutil.which(tool))
    return folder


@pytest.mark.parametrize(
    ("folder", "advice"), [("env", "Install micromamba"), ("my env", "Set SIMRIG_ENV")]
)
def test_it_names_what_to_do_and_writes_nothing(tmp_path, bare_path, folder, advice):
    env = {"PATH": bare_path, "SIMRIG_ENV": tmp_path / folder}
    result = subprocess.run([SCRIPT, "up"], env=env, capture_output=True, text=True, timeout=30)
    assert (result.returncode, result.stdout) == (1, "")
    assert advice in result.stderr
    assert list(tmp_path.iterdir()) == [bare_path]
