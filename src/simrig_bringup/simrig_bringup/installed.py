"""Where installed things are: shipped files, programs, and the checkout if there is one."""

import importlib.util
import os
import shutil
from pathlib import Path

from ament_index_python.packages import (
    PackageNotFoundError,
    get_package_prefix,
    get_package_share_path,
)

from simrig_core.arguments import user_path
from simrig_core.errors import InputError, SimrigError, unknown_choice
from simrig_core.yaml_reader import Value

MISSING_GAZEBO = (
    "Gazebo Harmonic with its Python bindings is missing; ROS's vendored Gazebo may lack them. "
    "Install gz-harmonic and python3-gz-sim8 from Gazebo's own packages, or use ./simrig"
)


def has_gazebo() -> bool:
    """Whether Gazebo is installed, with Harmonic's Python bindings."""
    find = importlib.util.find_spec
    return bool(shutil.which("gz") and find("gz") and find("gz.sim8"))


def shipped(*parts: str) -> Path:
    """Return a path under the installed `launch`, `worlds`, `models` or `config`."""
    return Path(get_package_share_path("simrig_bringup"), *parts)


def model_folders() -> list[Path]:
    """Return where `model://` is looked for, after the user's own folders."""
    return [shipped("models")]


def find_file(value: Value, folder: str, *suffixes: str) -> Path:
    """Return the user's file that an argument names, or else the shipped one in `folder`."""
    if os.path.isfile(path := user_path(value)):
        return path
    ours = [file for file in shipped(folder).iterdir() if file.suffix in suffixes]
    for file in ours:
        if value.text().lower() in (file.name, file.stem):
            return file
    problem = unknown_choice(value.name, value.text(), (file.stem for file in ours)).problem
    raise InputError(f"{problem}, or a file (there is none at {path})", value.place)


def find_program(package: str, executable: str) -> Path | None:
    """Return the path of a ROS package's executable, if it is installed."""
    try:
        path = Path(get_package_prefix(package), "lib", package, executable)
    except PackageNotFoundError:
        return None
    return path if path.exists() else None


def checkout() -> Path:
    """Return the top of the source tree, for the commands that work on it."""
    if "SIMRIG_ROOT" not in os.environ:
        raise SimrigError("this command works on the sources: run it as ./simrig in a checkout")
    return Path(os.environ["SIMRIG_ROOT"])
