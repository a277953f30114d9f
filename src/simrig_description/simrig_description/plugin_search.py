"""Whether Gazebo would find a system's library."""

import os
from pathlib import Path

_VARIABLES = ("GZ_SIM_SYSTEM_PLUGIN_PATH", "LD_LIBRARY_PATH")


def is_installed(library: str) -> bool:
    """Whether a library such as `gz_ros2_control-system` is on the paths that a run searches."""
    folders = [each for name in _VARIABLES for each in os.environ.get(name, "").split(os.pathsep)]
    return any(Path(folder, f"lib{library}.so").is_file() for folder in filter(None, folders))
