"""Where a run's processes look for Gazebo, and where Gazebo looks for ROS packages' plugins."""

import os
from collections.abc import Mapping

from simrig_bringup.installed import shipped
from simrig_description.plugin_search import PLUGIN_PATH, exported_folders
from simrig_gazebo.install import entries, gazebo_variables

_RESOURCES = "GZ_SIM_RESOURCE_PATH"
_EXPORTS = {
    "plugin_path": PLUGIN_PATH,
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
        PLUGIN_PATH: [*entries(shell, PLUGIN_PATH), *entries(shell, "LD_LIBRARY_PATH")],
        _RESOURCES: [*entries(shell, _RESOURCES), str(shipped("models"))],
    }
    for attribute, name in _EXPORTS.items():
        folders[name] += exported_folders(attribute)
    return changes | {name: os.pathsep.join(dict.fromkeys(folders[name])) for name in folders}
