"""Prefixes laid out as ROS 2's packages are, made from the parts of the installed Gazebo."""

import os
import re
import shutil
from pathlib import Path

from simrig_gazebo.install import find_gazebo

VENDORED_VERSION = "8.99.0"
"""Newer than the real one, so that `gz` prefers it wherever it sees both."""


def gazebo_system(name):
    """Return the library of one of the installed Gazebo's systems."""
    prefix = find_gazebo(os.environ).parents[1]
    pattern = f"gz-sim-8/plugins/libgz-sim8-{name}-system.so"
    return next(path for lib in ("lib", "lib/*") for path in prefix.glob(f"{lib}/{pattern}"))


def prepended(shell, **folders):
    """Return the shell with a folder first on each of these search paths."""
    return shell | {
        name: os.pathsep.join(filter(None, (str(folder), shell.get(name))))
        for name, folder in folders.items()
    }


def vendored_shell(ros, *, with_simulator):
    """Lay out ROS's vendored Gazebo under `ros`, and return the variables that its hooks leave.

    ros_gz_bridge brings the tools and the transport. ros_gz_sim adds a simulator, which here has
    its commands but none of its systems.
    """
    installed = find_gazebo(os.environ)
    configs = {"tools": None, "transport": "transport13.yaml"}
    if with_simulator:
        configs["sim"] = "sim8.yaml"
    shell = {name: value for name, value in os.environ.items() if name != "GZ_CONFIG_PATH"}
    for library, config in configs.items():
        prefix = ros / f"opt/gz_{library}_vendor"
        for folder in ("bin", "lib/python", "lib/ruby/gz", "share/gz"):
            (prefix / folder).mkdir(parents=True)
        shell = prepended(shell, LD_LIBRARY_PATH=prefix / "lib", PYTHONPATH=prefix / "lib/python")
        if config is None:
            shutil.copy(shutil.which("gz"), prefix / "bin")
            shell = prepended(shell, PATH=prefix / "bin")
            continue
        text = (installed / config).read_text()
        script = Path(re.search(r"library_path: (.*)", text)[1])
        shutil.copy(f"{script}.rb", prefix / "lib/ruby/gz")
        text = text.replace(str(script.parent), str(prefix / "lib/ruby/gz"))
        (prefix / "share/gz" / config).write_text(re.sub(r"\b8\.\d+\.\d+", VENDORED_VERSION, text))
        shell = prepended(shell, GZ_CONFIG_PATH=prefix / "share/gz")
    return shell


def add_package(ros, name, exports=""):
    """Register a package in the prefix `ros`, and return its share folder."""
    (index := ros / "share/ament_index/resource_index/packages").mkdir(parents=True, exist_ok=True)
    (index / name).touch()
    (share := ros / "share" / name).mkdir()
    manifest = f"<package><name>{name}</name><export>{exports}</export></package>"
    (share / "package.xml").write_text(manifest)
    return share
