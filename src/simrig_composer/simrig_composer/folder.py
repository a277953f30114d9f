"""A vehicle's folder: what is in it, and writing it whole or not at all."""

import fcntl
import os
import shutil
from pathlib import Path

import yaml

from simrig_composer.driver_parameters import driver_parameters
from simrig_composer.readme import readme_text
from simrig_composer.sdf.model import model_config_text, model_text
from simrig_composer.sdf.water import CALM, Weather
from simrig_composer.urdf import mesh_path, urdf_text
from simrig_composer.vehicle import Vehicle
from simrig_core.errors import InputError, Place
from simrig_core.files import writing_folder
from simrig_description.bridge_config import bridge_config_text

_MARKER = "robot_description.yaml"
"""The sign of an earlier output. A folder of the user's own may well hold a vehicle.yaml."""
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def vehicle_files(
    vehicle: Vehicle, *, turn_gltf: bool = False, uri: str | None = None, weather: Weather = CALM
) -> dict[str, bytes]:
    """Return the folder's files by their paths. They refer to it as `uri`, or `model://NAME`."""
    name = vehicle.name
    uri = uri or f"model://{name}"
    urdf = urdf_text(vehicle, uri, turn_gltf=turn_gltf)
    description = {"robot_description": urdf, "frame_prefix": vehicle.frame_id("")}
    texts = {
        "vehicle.yaml": _yaml(vehicle.config.source.plain() | {"topic_namespace": name}),
        f"{name}.urdf": urdf,
        f"{name}.gazebo.urdf": urdf_text(vehicle, uri, turn_gltf=True),
        "model.sdf": model_text(vehicle, f"{uri}/{name}.gazebo.urdf", weather),
        "model.config": model_config_text(vehicle),
        "ros_gz_bridge.yaml": bridge_config_text(vehicle.topics.bridge),
        _MARKER: _yaml({"/**": {"ros__parameters": description}}),
        "driver.yaml": _yaml({"/**": {"ros__parameters": driver_parameters(vehicle)}}),
        "README.md": readme_text(vehicle),
    }
    return {path: text.encode() for path, text in texts.items()} | {
        mesh_path(instance.part.type, file): content
        for instance in vehicle.assembly.instances.values()
        for file, content in instance.part.shape.files.items()
    }


def write_folder(files: dict[str, bytes], folder: Path) -> None:
    """Write the files. An earlier output is replaced, and any other full folder is refused."""
    with writing_folder(folder, marker=_MARKER) as draft:
        for path, content in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(content)


def write_cached(files: dict[str, bytes], name: str) -> Path:
    """Return a folder under `$ROS_HOME` that holds the files and is named by their content."""
    import hashlib  # Slow to load, and only needed here.

    digest = hashlib.sha256()
    for path, content in sorted(files.items()):
        digest.update(f"{path}\0{len(content)}\0".encode() + content)
    home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser().absolute()
    folder = home / "simrig" / "vehicles" / digest.hexdigest()[:12] / name
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with open(folder.parent / ".lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            # A whole folder is left alone, because another launch may be reading it.
            if not all(_holds(folder / path, content) for path, content in files.items()):
                shutil.rmtree(folder, ignore_errors=True)
                write_folder(files, folder)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", Place(folder)) from None
    return folder


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_DUMPER, sort_keys=False, default_flow_style=None, width=100)
