"""Imports point one way, and each package.xml says what its package imports."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from simrig_core.xml_reader import read_xml
from simrig_tests.requirements import requirements

ROOT = Path(__file__).resolve().parents[1]
FEATURES = (
    *("camera", "composer", "dance", "marine", "navigator"),
    *("puppet", "tug", "walker", "web", "wheels"),
)
LAYERS = (
    ("core",),
    ("description", "ros"),
    ("footprint",),
    ("systems", "planner"),
    ("gazebo",),
    FEATURES,
    ("record",),
    ("bringup",),
)
LAYER_OF = {f"simrig_{name}": level for level, names in enumerate(LAYERS) for name in names}
LAYER_OF["simrig"] = len(LAYERS)

FOLDERS = {name: ROOT / "src" / name for name in LAYER_OF} | {"simrig_tests": ROOT / "tests"}

ODD_KEYS = {
    "PIL": "python3-pil",
    "cv2": "python3-opencv",
    "google": "python3-protobuf",
}
FROM_GAZEBO = {"gz", "sdformat14"}
FOR_VIDEOS = {"playwright"}  # `./simrig video` runs on the Python that has the tests' tools.
FROM_PYPI = {n.removeprefix("pin-") for n in requirements(ROOT / "env/ubuntu-requirements.txt")}
FOR_TESTS = set(requirements(ROOT / "env/ubuntu-test-requirements.txt"))


def imports_in(files):
    """Return the top-level names that these files import, other than the standard library's."""
    names = set()
    for file in files:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names


def imports_of(package):
    return imports_in((FOLDERS[package] / package).rglob("*.py")) - {package}


def undeclared(names, package, *tags):
    manifest = read_xml(FOLDERS[package] / "package.xml")
    keys = {element.text for element in manifest.iter("name", "depend", "exec_depend", *tags)}
    is_test = bool(tags) or package == "simrig_tests"
    return {
        name
        for name in names - FROM_GAZEBO - FOR_VIDEOS - FROM_PYPI - (FOR_TESTS if is_test else set())
        if not keys & {name, ODD_KEYS.get(name, f"python3-{name}")}
    }


def loaded_by(*modules):
    """Return every module that importing these loads."""
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-P", "-c", code], text=True)
    return set(output.split())


def test_every_python_package_has_a_layer():
    assert {path.parent.name for path in ROOT.glob("src/*/setup.py")} == LAYER_OF.keys()


@pytest.mark.parametrize("package", LAYER_OF)
def test_a_package_imports_only_from_the_layers_below(package):
    ours = imports_of(package) & LAYER_OF.keys()
    assert not {name for name in ours if LAYER_OF[name] >= LAYER_OF[package]}


@pytest.mark.parametrize("package", FOLDERS)
def test_package_xml_names_all_that_is_imported(package):
    assert not undeclared(imports_of(package), package)
    tests = [*FOLDERS[package].glob("test/*.py"), *FOLDERS[package].glob("test_*.py")]
    assert not undeclared(imports_in(tests), package, "test_depend")


def test_one_module_imports_gz_transport():
    files = [
        path for path in ROOT.glob("src/*/simrig_*/**/*.py") if "gz.transport" in path.read_text()
    ]
    assert [path.name for path in files] == ["bindings.py"]


def test_what_runs_inside_gazebo_loads_neither_rclpy_nor_gz_transport():
    files = [p for p in ROOT.glob("src/*/simrig_*/**/*.py") if "\ndef get_system(" in p.read_text()]
    modules = [".".join(file.relative_to(ROOT).with_suffix("").parts[2:]) for file in files]
    assert len(modules) >= 3
    assert not [name for name in loaded_by(*modules) if name.startswith(("rclpy", "gz.transport"))]


def test_the_libraries_and_their_commands_load_no_ros():
    commands = ("simrig_composer.cli", "simrig_footprint.cli", "simrig_planner.cli")
    loaded = loaded_by(*commands, "simrig_description.robot")
    assert not [name for name in loaded if name == "gz" or name == "rclpy" or name.endswith(".msg")]
