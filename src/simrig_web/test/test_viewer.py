"""The viewer's npm project: its types, its unit tests, and how it is built."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1]
VIEWER = PACKAGE / "viewer"

needs_npm = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")


def install_data(folder, path):
    command = [sys.executable, "setup.py", "install_data", "--install-dir", folder]
    environment = {**os.environ, "PATH": path}
    return subprocess.run(command, cwd=PACKAGE, env=environment, capture_output=True, text=True)


@needs_npm
@pytest.mark.parametrize("script", ["check", "test"])
def test_npm_script_passes(script):
    result = subprocess.run(["npm", "run", script], cwd=VIEWER, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_libraries_are_pinned_by_content_and_not_by_address():
    libraries = json.loads((VIEWER / "package-lock.json").read_text())["packages"]
    del libraries[""]
    assert {"node_modules/three", "node_modules/roslib"} <= set(libraries)
    assert all("integrity" in each and "resolved" not in each for each in libraries.values())


@needs_npm
def test_building_again_does_not_install_the_libraries_again(tmp_path):
    installed = VIEWER / "node_modules" / ".package-lock.json"
    before = installed.stat().st_mtime_ns
    assert install_data(tmp_path / "a b", os.environ["PATH"]).returncode == 0
    assert (tmp_path / "a b/share/simrig_web/viewer/viewer.js").stat().st_size > 100_000
    assert installed.stat().st_mtime_ns == before


def test_without_npm_the_rest_is_installed(tmp_path):
    result = install_data(tmp_path, str(tmp_path))
    assert result.returncode == 0
    assert "The browser viewer is not built; it needs npm" in result.stderr
    assert [path.name for path in (tmp_path / "share/simrig_web").iterdir()] == ["package.xml"]
