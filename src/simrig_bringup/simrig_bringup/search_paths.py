"""Where a run's processes look for Gazebo, and where Gazebo looks for ROS packages' plugins."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from ament_index_python.packages import get_packages_with_prefixes

from simrig_bringup.installed import shipped
from simrig_core.errors import InputError
from simrig_core.xml_reader import read_xml
from simrig_gazebo.install import entries, gazebo_variables

_PLUGINS, _RESOURCES = "GZ_SIM_SYSTEM_PLUGIN_PATH", "GZ_SIM_RESOURCE_PATH"
_EXPORTS = {
    "plugin_path": _PLUGINS,
    "gazebo_model_path": _RESOURCES,
    "gazebo_media_path": _RESOURCES,
}
"""The attributes of a package.xml's `<gazebo_ros>` export, and the variable that each extends."""


def search_paths(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the variables that lead Gazebo and simrig's nodes to the right Gazebo, and models."""
    changes = gazebo_variables(environment)
    shell = {**environment, **changes}
    # As ros_gz_sim's launch file does, so that what is installed for it is found here too.
    folders = {
        _PLUGINS: [*entries(shell, _PLUGINS), *entries(shell, "LD_LIBRARY_PATH")],
        _RESOURCES: [*entries(shell, _RESOURCES), str(shipped("models"))],
    }
    for name, folder in _exported_folders():
        folders[name].append(folder)
    return changes | {name: os.pathsep.join(dict.fromkeys(folders[name])) for name in folders}


def _exported_folders() -> Iterator[tuple[str, str]]:
    """Yield a variable's name and a folder for it, for each that a sourced package exports."""
    for package, prefix in sorted(get_packages_with_prefixes().items()):
        manifest = Path(prefix, "share", package, "package.xml")
        # Some other package's broken manifest is no reason to refuse a run.
        with contextlib.suppress(OSError, InputError):
            if b"<gazebo_ros" not in manifest.read_bytes():
                continue
            for export in read_xml(manifest).iterfind("export/gazebo_ros"):
                for attribute, name in _EXPORTS.items():
                    if folder := export.get(attribute):
                        yield name, folder.replace("${prefix}", str(manifest.parent))
