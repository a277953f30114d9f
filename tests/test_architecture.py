"""Imports point one way, and each package.xml says what its package imports."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from simrig_core.xml_reader import read_xml

ROOT = Path(__file__).resolve().parents[1]
FEATURES = ("puppet", "dance", "camera", "composer", "marine", "footprint", "walker", "web")
LAYERS = (("core",), ("description", "ros"), ("systems",), ("gazebo",), FEATURES, ("bringup",))
LAYER_OF = {f"simrig_{name}": level for level, names in enumerate(LAYERS) for name in names}

ROSDEP_KEYS = {
    "PIL": "python3-pil",
    "collada": "python3-collada",
    "cv2": "python3-opencv",
    "trimesh": "python3-trimesh-pip",
    **{
        name: f"python3-{name}"
        for name in "cbor2 lxml matplotlib numba numpy orjson scipy shapely websockets yaml".split()
    },
}
WITHOUT_A_KEY = {"gz", "google", "sdformat14", "pybase64"}
"""Gazebo's own packages bring the first three, and the last is optional."""


def imports_of(package):
    """Return the top-level names that a package's modules import."""
    names = set()
    for file in (ROOT / "src" / package / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names - {package}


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


@pytest.mark.parametrize("package", LAYER_OF)
def test_package_xml_names_all_that_is_imported(package):
    manifest = read_xml(ROOT / "src" / package / "package.xml")
    declared = {element.text for element in manifest.iter("depend", "exec_depend")}
    needed = {ROSDEP_KEYS.get(name, name) for name in imports_of(package) - WITHOUT_A_KEY}
    assert not needed - declared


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
    loaded = loaded_by("simrig_composer.cli", "simrig_footprint.cli", "simrig_description.robot")
    assert not [name for name in loaded if name == "gz" or name == "rclpy" or name.endswith(".msg")]
