"""Where Gazebo looks for a system's library in a run, and whether it would find one."""

import contextlib
import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from simrig_core.errors import InputError
from simrig_core.xml_reader import read_xml

PLUGIN_PATH = "GZ_SIM_SYSTEM_PLUGIN_PATH"
_STOCK_FOLDERS = ("lib*/gz-sim-8/plugins", "lib/*-linux-*/gz-sim-8/plugins")


def is_installed(library: str) -> bool:
    """Whether a run would find a plugin's `filename`, such as `gz_ros2_control-system`."""
    if os.path.isabs(library) and os.path.isfile(library):
        return True
    folders = chain(
        _entries(PLUGIN_PATH),
        _entries("LD_LIBRARY_PATH"),
        [os.path.expanduser("~/.gz/sim/plugins")],
        _stock_folders(),
        exported_folders("plugin_path"),  # Last, as it reads every package's manifest.
    )
    stem = library.removesuffix(".so")
    names = (library, f"{stem}.so", f"lib{stem}.so", f"{stem.removeprefix('lib')}.so")
    return any(os.path.isfile(f"{folder}/{name}") for folder in folders for name in names)


def is_missing(library: str) -> bool:
    """Whether this machine has Gazebo, but not the library. Files can be converted without."""
    return any(_stock_folders()) and not is_installed(library)


def exported_folders(attribute: str) -> Iterator[str]:
    """Yield the folders that sourced packages give in an attribute of `<gazebo_ros>`."""
    manifests: dict[str, Path] = {}
    for prefix in _entries("AMENT_PREFIX_PATH"):
        for marker in Path(prefix).glob("share/ament_index/resource_index/packages/*"):
            manifests.setdefault(marker.name, Path(prefix, "share", marker.name, "package.xml"))
    for _, manifest in sorted(manifests.items()):
        # Some other package's broken manifest is no reason to refuse a run.
        with contextlib.suppress(OSError, InputError):
            if b"<gazebo_ros" not in manifest.read_bytes():
                continue
            for export in read_xml(manifest).iterfind("export/gazebo_ros"):
                if folder := export.get(attribute):
                    yield folder.replace("${prefix}", str(manifest.parent))


def _stock_folders() -> Iterator[str]:
    """Yield the folder of Harmonic's own systems, for each install that `gz` may run."""
    signs = [Path(folder, "gz") for folder in _entries("PATH")]
    signs += [Path(folder, "sim8.yaml") for folder in _entries("GZ_CONFIG_PATH")]
    for sign in filter(os.path.isfile, signs):
        for prefix in sign.resolve().parents[1:3]:  # PREFIX/bin/gz, PREFIX/share/gz/sim8.yaml
            yield from (str(each) for pattern in _STOCK_FOLDERS for each in prefix.glob(pattern))


def _entries(variable: str) -> list[str]:
    return list(filter(None, os.environ.get(variable, "").split(os.pathsep)))
