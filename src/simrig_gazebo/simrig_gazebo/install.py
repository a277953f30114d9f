"""Which Gazebo to run, and the variables that make a process find that one alone.

ROS 2 vendors a Gazebo of its own, a package at a time, and sourcing ROS puts each on the search
paths. Its GZ_CONFIG_PATH hides every other `gz` command, its libraries have the same sonames as
Gazebo's own, and its simulator may lack PythonSystemLoader.
"""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

GZ_SIM = ("gz", "sim", "--force-version", "8")
"""Harmonic's simulator, even beside a later release."""

_SIM_CONFIG = "sim8.yaml"
_LOADER = "gz-sim-8/plugins/libgz-sim8-python-system-loader-system.so"
_SEARCH_PATH = re.compile(r"PATH|LD_LIBRARY_PATH|PYTHONPATH|GZ_\w+_PATH")
_VENDORED = re.compile(r"/opt/((?:gz_\w+|sdformat)_vendor)(?:/|$)")


def entries(shell: Mapping[str, str], name: str) -> list[str]:
    """Return the folders in a search path."""
    return list(filter(None, shell.get(name, "").split(os.pathsep)))


def find_gazebo(shell: Mapping[str, str]) -> Path | None:
    """Return the `gz` config folder of a Harmonic that has Python systems; ROS's only if alone."""
    folders = [*entries(shell, "GZ_CONFIG_PATH"), *_built_in_folders(entries(shell, "PATH"))]
    usable = sorted(filter(_has_python_systems, folders), key=_is_vendored)
    return Path(usable[0]) if usable else None


def gazebo_variables(shell: Mapping[str, str]) -> dict[str, str]:
    """Return the variables to change so that only that Gazebo is found. Usually there are none."""
    gazebo = find_gazebo(shell)
    if gazebo is None:
        return {}
    changes = {
        name: os.pathsep.join(entry for entry in entries(shell, name) if not _is_vendored(entry))
        for name in _paths_with_vendored(shell, gazebo)
    }
    folders = _config_folders({**shell, **changes})
    # The rest stay, as a Gazebo built from source has a folder for each of its libraries.
    wanted = [folder for folder in folders if not _is_rival(folder, gazebo)]
    if gazebo not in map(Path, wanted):
        wanted.append(str(gazebo))
    if wanted != folders:
        changes["GZ_CONFIG_PATH"] = os.pathsep.join(wanted)
    return changes


def conflicts(shell: Mapping[str, str]) -> list[str]:
    """Say what in this shell keeps a plain `gz sim` from being the Gazebo that simrig runs."""
    gazebo = find_gazebo(shell)
    folders = _config_folders(shell)
    found = [
        f"`gz` sees the simulator in {folder}"
        + ("" if _has_python_systems(folder) else ", which has no Python systems")
        for folder in folders
        if _is_rival(folder, gazebo)
    ]
    if gazebo is None:
        return found
    if not found and gazebo not in map(Path, folders):
        found.append(f"`gz sim` is hidden, as `gz` reads only {os.pathsep.join(folders)!r}")
    if names := _paths_with_vendored(shell, gazebo):
        matches = (_VENDORED.search(entry) for name in names for entry in entries(shell, name))
        packages = sorted({match[1] for match in matches if match})
        found.append(f"ROS puts {', '.join(packages)} on {', '.join(names)}")
    return found


def _is_vendored(folder: str) -> bool:
    return bool(_VENDORED.search(folder))


def _paths_with_vendored(shell: Mapping[str, str], gazebo: Path) -> list[str]:
    """Return the names of the search paths that lead to ROS's Gazebo, unless that is the one."""
    if _is_vendored(str(gazebo)):
        return []
    names = sorted(filter(_SEARCH_PATH.fullmatch, shell))
    return [name for name in names if any(map(_is_vendored, entries(shell, name)))]


def _built_in_folders(path: Iterable[str]) -> list[str]:
    """Return, for each `gz` on the path, the config folder that it reads by default."""
    programs = (os.path.join(folder, "gz") for folder in path)
    return [
        str(Path(p).resolve().parent.parent / "share/gz") for p in filter(os.path.isfile, programs)
    ]


def _config_folders(shell: Mapping[str, str]) -> list[str]:
    """Return the folders in which `gz` looks for its commands."""
    if "GZ_CONFIG_PATH" in shell:
        return entries(shell, "GZ_CONFIG_PATH")
    return _built_in_folders(entries(shell, "PATH"))[:1]


def _is_rival(folder: str, gazebo: Path | None) -> bool:
    """Whether a folder has another Harmonic. `gz` runs the newest that it sees, not the first."""
    return Path(folder) != gazebo and os.path.isfile(Path(folder, _SIM_CONFIG))


def _has_python_systems(folder: str) -> bool:
    config = Path(folder, _SIM_CONFIG)
    if not os.path.isfile(config):
        return False
    # The file is in PREFIX/share/gz, or is a link to there.
    prefixes = {file.parent.parent.parent for file in (config, config.resolve())}
    libraries = ("lib*", "lib/*-linux-*")
    return any(any(prefix.glob(f"{lib}/{_LOADER}")) for prefix in prefixes for lib in libraries)
