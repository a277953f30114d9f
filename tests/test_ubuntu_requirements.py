"""What rosdep and pip are asked for on Ubuntu 24.04, and where ./simrig puts it."""

import importlib.metadata
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from simrig_core.xml_reader import read_xml
from simrig_tests.requirements import requirements

ROOT = Path(__file__).resolve().parents[1]
FOR_A_RUN = requirements(ROOT / "env/ubuntu-requirements.txt")
FOR_TESTS = requirements(ROOT / "env/ubuntu-test-requirements.txt")

FROM_APT = {
    *("cbor2", "collada", "hypothesis", "lxml", "matplotlib", "numpy", "opencv", "packaging"),
    *("pil", "pip", "protobuf", "psutil", "pytest", "pytest-timeout", "scipy", "shapely"),
    *("qrcode", "websockets", "wheel", "yaml"),
    *("click", "cryptography", "jinja2", "msgpack", "tornado", "tqdm", "typing-extensions"),
}
"""The `python3-` keys that rosdep gets from apt. Before adding one, look at
`rosdep resolve --os ubuntu:noble KEY`: the name does not tell, as python3-orjson is pip's."""

APT_VERSIONS = {
    "click": "8.1.6",
    "jinja2": "3.1.2",
    "msgpack": "1.0.3",
    "numpy": "1.26.4",
    "packaging": "24.0",
    "psutil": "5.9.8",
    "pin": "4.1.0",  # ros-jazzy-pinocchio
    "pyyaml": "6.0.1",
    "scipy": "1.11.4",
    "tornado": "6.4",
    "typing-extensions": "4.10.0",
}
NEVER_IMPORTED = {"pin-pink": {"loop-rate-limiters"}}
UBUNTU = {"extra": "", "python_version": "3.12", "python_full_version": "3.12.3"}


def test_rosdep_is_given_no_key_that_would_run_pip_as_root():
    manifests = [*ROOT.glob("src/*/package.xml"), ROOT / "tests/package.xml"]
    elements = (element for manifest in manifests for element in read_xml(manifest).iter("*"))
    keys = {element.text for element in elements if element.tag.endswith("depend")}
    # The name of a ROS package has no hyphen.
    assert {key for key in keys if "-" in key} == {f"python3-{name}" for name in FROM_APT}


def test_every_requirement_has_a_pin():
    pinned = {line.partition("==")[0] for line in requirements(ROOT / "env/pip-pins.txt")}
    assert {*FOR_A_RUN, *FOR_TESTS} <= pinned
    for file in ROOT.glob("env/ubuntu-*.txt"):
        assert "\n--constraint pip-pins.txt\n" in file.read_text()


@pytest.mark.parametrize("name", FOR_A_RUN)
def test_a_run_needs_nothing_newer_than_apts(name):
    assert name not in {*FROM_APT, *FOR_TESTS}
    for needed in map(Requirement, importlib.metadata.requires(name) or ()):
        applies = not needed.marker or needed.marker.evaluate(UBUNTU)
        if applies and needed.name not in {*FOR_A_RUN, *NEVER_IMPORTED.get(name, ())}:
            assert APT_VERSIONS[needed.name] in needed.specifier


def in_entry_script(root, code, **variables):
    """Run the entry script's functions for a checkout at `root`, with PyPI out of reach."""
    sources = "; ".join(f'source "$1/env/{name}.sh"' for name in ("environment", "system_ros"))
    variables |= {"SIMRIG_ROOT": str(root), "PIP_NO_INDEX": "1"}
    return subprocess.run(
        ["bash", "-ec", f"{sources}; {code}", "bash", ROOT],
        env={**os.environ, **variables},
        cwd=root,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.fixture
def checkout(tmp_path):
    """A checkout whose one requirement is a wheel in its folder `wheels`."""
    for folder in ("env", "widget"):
        (tmp_path / folder).mkdir()
    (tmp_path / "env/pip-pins.txt").write_text("widget==1.0\n")
    for name in ("ubuntu-requirements.txt", "ubuntu-test-requirements.txt"):
        (tmp_path / "env" / name).write_text("--constraint pip-pins.txt\nwidget\n")
    (tmp_path / "widget/widget.py").touch()
    (tmp_path / "widget/setup.py").write_text(
        "import setuptools\nsetuptools.setup(name='widget', version='1.0', py_modules=['widget'])"
    )
    build = ("wheel", "--no-index", "--no-build-isolation", "--wheel-dir", "wheels", "./widget")
    subprocess.run([sys.executable, "-m", "pip", *build], cwd=tmp_path, check=True)
    (tmp_path / "widget").rename(tmp_path / "widget-source")
    return tmp_path


WHERE = "-c 'import widget; print(widget.__file__)'"


def test_libraries_are_installed_once_and_a_failure_is_tried_again(checkout):
    code = f'use_libraries "$PWD/libraries"; python3 {WHERE}'
    failed = in_entry_script(checkout, code)
    assert failed.returncode == 1
    assert "could not install env/ubuntu-requirements.txt" in failed.stderr
    found = f"{checkout}/libraries/widget.py\n"
    assert in_entry_script(checkout, code, PIP_FIND_LINKS="wheels").stdout == found
    again = in_entry_script(checkout, code)
    assert (again.stdout, again.stderr) == (found, "")


def test_nothing_is_installed_if_the_system_has_the_libraries(checkout):
    path = str(checkout / "widget-source")
    assert in_entry_script(checkout, "use_libraries libraries", PYTHONPATH=path).returncode == 0
    assert not (checkout / "libraries").exists()


def test_only_the_tests_python_sees_the_tests_tools(checkout):
    code = f'"$(test_python "$PWD/tools")" {WHERE}; python3 {WHERE}'
    result = in_entry_script(checkout, code, PIP_FIND_LINKS="wheels")
    assert re.fullmatch(rf"{checkout}/tools/.*/widget.py\n", result.stdout)
    assert "No module named 'widget'" in result.stderr
