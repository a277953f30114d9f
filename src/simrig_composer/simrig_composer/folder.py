"""A vehicle's folder: what is in it, and writing it whole or not at all."""

import hashlib
import os
from pathlib import Path

import yaml

from simrig_composer.driver_parameters import driver_parameters
from simrig_composer.readme import readme_text
from simrig_composer.sdf.model import model_config_text, model_text
from simrig_composer.urdf import mesh_path, urdf_text
from simrig_composer.vehicle import Vehicle
from simrig_core.output_folder import Signs, write_output
from simrig_description.bridge_config import bridge_config_text

_SIGNS: Signs = {
    "model.config": rb".*A vehicle composed by simrig",
    "model.sdf": rb".*<!-- Composed by simrig",
    "README.md": rb"# \w+\n\nA Gazebo Harmonic model, composed by simrig",
    "*.urdf": rb".*<assembly_part ",
    "robot_description.yaml": rb".*<assembly_part",
    "driver.yaml": rb"/\*\*:\n  ros__parameters:\n    root_frame: ",
    "ros_gz_bridge.yaml": rb"- ros_topic_name: /clock\n",
    "vehicle.yaml": rb"[^#]*topic_namespace: [^#]*\Z",
    "meshes/*": rb"",
}
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def vehicle_files(
    vehicle: Vehicle, *, turn_gltf: bool = False, uri: str | None = None
) -> dict[str, bytes]:
    """Return the folder's files by their paths. They refer to it as `uri`, or `model://NAME`."""
    name = vehicle.name
    uri = uri or f"model://{name}"
    for_gazebo = urdf_text(vehicle, uri, turn_gltf=True)
    urdf = for_gazebo if turn_gltf else urdf_text(vehicle, uri, turn_gltf=False)
    description = {"robot_description": urdf, "frame_prefix": vehicle.frame_id("")}
    texts = {
        "vehicle.yaml": _yaml(vehicle.config.source.plain() | {"topic_namespace": name}),
        f"{name}.urdf": urdf,
        f"{name}.gazebo.urdf": for_gazebo,
        "model.sdf": model_text(vehicle, f"{uri}/{name}.gazebo.urdf"),
        "model.config": model_config_text(vehicle),
        "ros_gz_bridge.yaml": bridge_config_text(vehicle.topics.bridge),
        "robot_description.yaml": _yaml({"/**": {"ros__parameters": description}}),
        "driver.yaml": _yaml({"/**": {"ros__parameters": driver_parameters(vehicle)}}),
        "README.md": readme_text(vehicle),
    }
    return {path: text.encode() for path, text in texts.items()} | {
        mesh_path(instance.part.type, file): content
        for instance in vehicle.assembly.instances.values()
        for file, content in instance.part.shape.files.items()
    }


def write_folder(files: dict[str, bytes], folder: Path) -> None:
    """Write the files, in place of an earlier output's. The user's own files stay as they are."""
    write_output(folder, files, _SIGNS)


def write_cached(files: dict[str, bytes], name: str) -> Path:
    """Return a folder under `$ROS_HOME` that holds the files and is named by their content."""
    digest = hashlib.sha256()
    for path, content in sorted(files.items()):
        digest.update(f"{path}\0{len(content)}\0".encode() + content)
    home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser().absolute()
    folder = home / "simrig" / "vehicles" / digest.hexdigest()[:12] / name
    write_output(folder, files, _SIGNS, is_cache=True)
    return folder


def _yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_DUMPER, sort_keys=False, default_flow_style=None, width=100)
