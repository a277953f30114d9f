"""`simrig doctor`: what is installed, whether it works, and how to mend what is missing."""

import argparse
import importlib.metadata
import importlib.util
import os
import shutil
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from ament_index_python.packages import get_package_share_path

from simrig_bringup.installed import MISSING_GAZEBO, find_program, has_gazebo
from simrig_bringup.options import has_display
from simrig_bringup.with_gazebo import set_aside
from simrig_core.errors import SimrigError
from simrig_gazebo.install import GZ_SIM, conflicts, find_gazebo

_STOCK_NODES = {
    ("rviz2", "rviz2"): "rviz:=true",
    ("ros_gz_bridge", "parameter_bridge"): "bridge:=stock",
    ("robot_state_publisher", "robot_state_publisher"): "state_publisher:=stock",
    ("rosbridge_server", "rosbridge_websocket"): "rosbridge:=stock",
}
_ADDED_EXTRAS = "simrig.doctor"
"""Entry points of packages above this one: functions that return what is found, and a remedy."""
_LIBRARIES = ("numba", "orjson", "trimesh", "mcap")
_FOR_REACHING = ("pinocchio", "coal", "pink", "qpsolvers", "daqp")
"""The self-contained environment installs these when they are first needed."""
_RENDER_REMEDY = (
    "install EGL and Mesa (libegl1, libgl1-mesa-dri), or run a scenario with camera:=false"
)


class Finding(NamedTuple):
    """One line of the report."""

    subject: str
    found: str | None
    """What is there, or None if it is missing or broken."""
    remedy: str = ""
    is_needed: bool = True


def _ros() -> Iterator[Finding]:
    prefix = os.environ.get("SIMRIG_PREFIX")
    yield Finding("environment", f"self-contained, in {prefix}" if prefix else "the system's ROS 2")
    is_jazzy = os.environ.get("ROS_DISTRO") == "jazzy" and importlib.util.find_spec("rclpy")
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    yield Finding("ROS 2", f"Jazzy, domain {domain}" if is_jazzy else None, "source ROS 2 Jazzy")


def _libraries() -> Iterator[Finding]:
    needed = _LIBRARIES + (() if os.environ.get("SIMRIG_PREFIX") else _FOR_REACHING)
    missing = [name for name in needed if not importlib.util.find_spec(name)]
    remedy = f"no {', '.join(missing)}: run rosdep, and install env/ubuntu-requirements.txt"
    remedy += " (docs/install.md)"
    yield Finding("Python libraries", None if missing else ", ".join(needed), remedy)


def _other_gazebos() -> Iterator[Finding]:
    if found := conflicts({**os.environ, **set_aside()}):
        conflict = f"in this shell {'; '.join(found)}"
        advice = "simrig sets that aside; for your own commands, use `simrig with-gazebo gz ...`"
        outcome = f"{conflict}. {advice}" if find_gazebo(os.environ) else None
        yield Finding("Gazebo conflict", outcome, f"{conflict}. {MISSING_GAZEBO}")


def _gazebo() -> Iterator[Finding]:
    if not has_gazebo():
        yield Finding("Gazebo", None, MISSING_GAZEBO)
        return
    listing = subprocess.run([*GZ_SIM, "--versions"], capture_output=True, text=True).stdout
    harmonic = [f"Harmonic {version}" for version in listing.split() if version.startswith("8.")]
    yield Finding("Gazebo", harmonic[0] if harmonic else None, MISSING_GAZEBO)
    try:
        from simrig_gazebo.bindings import transport
    except SimrigError as error:
        yield Finding("gz-transport", None, str(error))
        return
    yield Finding("gz-transport", transport.__name__)

    from simrig_bringup.trial_run import trial_run

    fault = trial_run(with_camera=False)
    yield Finding(
        "Python systems", None if fault else "one ran in Gazebo", f"{fault}. {MISSING_GAZEBO}"
    )
    if not fault:
        fault = trial_run(with_camera=True)
        found = None if fault else "a camera gave a true picture, with no display"
        yield Finding("rendering", found, f"{fault}; {_RENDER_REMEDY}")


def _extras() -> Iterator[Finding]:
    def extra(subject: str, found: object, remedy: str) -> Finding:
        return Finding(subject, str(found) if found else None, remedy, is_needed=False)

    yield extra("display", has_display() and "windows can open", "gui:=true needs DISPLAY")
    bundle = next(get_package_share_path("simrig_web").glob("viewer/*.js"), None)
    yield extra("browser viewer", bundle and "built", "install npm, and build simrig_web again")
    for point in importlib.metadata.entry_points(group=_ADDED_EXTRAS):
        yield extra(point.name, *point.load()())
    yield extra(
        "ros2 launch",
        importlib.util.find_spec("launch_ros") and shutil.which("ros2"),
        "./simrig up runs the same scenarios; it is part of a full ROS 2 install",
    )
    for (package, executable), argument in _STOCK_NODES.items():
        apt_name = f"ros-jazzy-{package.replace('_', '-')}"
        remedy = f"only {argument} needs it: {apt_name}, in a full ROS 2 install"
        yield extra(package, find_program(package, executable), remedy)


def main(argv: list[str]) -> int:
    """Print the report. Returns 1 if something that simrig needs is missing or broken."""
    argparse.ArgumentParser(prog="simrig doctor", description=__doc__).parse_args(argv)
    problems = []
    for examine in (_ros, _libraries, _other_gazebos, _gazebo, _extras):
        for finding in examine():
            mark = "ok" if finding.found else "FAILED" if finding.is_needed else "absent"
            print(f"{mark:<7}{finding.subject:<23}{finding.found or finding.remedy}", flush=True)
            if mark == "FAILED":
                problems.append(finding.subject)
    print(f"\nTo mend: {', '.join(problems)}." if problems else "\nEverything needed works.")
    return 1 if problems else 0
