"""The commands `configure_vehicle` (also `simrig compose`) and `generate_bridge_config`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from simrig_composer.folder import vehicle_files, write_cached, write_folder
from simrig_composer.manifest import bridge_from_manifest
from simrig_composer.summary import specifications
from simrig_composer.vehicle import resolve
from simrig_core.command import run_command
from simrig_core.files import write_file
from simrig_description.bridge_config import bridge_config_text


def configure_vehicle(arguments: Sequence[str] | None = None, prog: str | None = None) -> int:
    """Compose a vehicle into a folder, and return the exit status."""
    return run_command(lambda: _compose(_composing_options(arguments, prog)))


def _composing_options(arguments: Sequence[str] | None, prog: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog, description="Compose a vehicle into a URDF, a Gazebo model and a bridge config."
    )
    parser.add_argument("--config", required=True, type=Path, metavar="FILE", help="vehicle file")
    parser.add_argument("--name", help="model name and topic prefix, in place of topic_namespace")
    _add_parts_option(parser)
    parser.add_argument(
        "--gltf-up",
        type=str.lower,
        choices=("y", "z"),
        default="y",
        help="z turns the glTF visuals of NAME.urdf upright too, for an RViz that does not",
    )
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--out-dir", type=Path, metavar="DIR", help="the model's folder")
    where.add_argument("--cache", action="store_true", help="write under $ROS_HOME; print the path")
    return parser.parse_args(arguments)


def generate_bridge_config(arguments: Sequence[str] | None = None) -> int:
    """Write the bridge's file for a composed URDF, and return the exit status."""
    parser = argparse.ArgumentParser(description="Write the bridge config for a composed URDF.")
    parser.add_argument("config", type=Path, help="vehicle file, for its topic overrides")
    parser.add_argument("urdf", type=Path, help="URDF with an <assembly_part> manifest")
    parser.add_argument("out", type=Path, help="the YAML file to write")
    _add_parts_option(parser)

    def generate() -> None:
        options = parser.parse_args(arguments)
        entries = bridge_from_manifest(options.config, options.urdf, options.parts)
        write_file(options.out, bridge_config_text(entries))

    return run_command(generate)


def _add_parts_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--parts",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="a folder of your own parts; may be repeated",
    )


def _compose(options: argparse.Namespace) -> None:
    vehicle = resolve(options.config, name=options.name, parts=options.parts)
    files = vehicle_files(vehicle, turn_gltf=options.gltf_up == "z")
    if options.cache:
        print(write_cached(files, vehicle.name))
        return
    folder = options.out_dir.resolve()
    if options.config.resolve() in (folder / path for path in files):
        # Composing again from the folder's own copy must not cost the user's comments in it.
        files[options.config.resolve().name] = options.config.read_bytes()
    write_folder(files, folder)
    print(f"{vehicle.name}: {options.out_dir}", *specifications(vehicle), sep="\n  ")
    if folder.name != vehicle.name:
        print(
            f"note: Gazebo loads this as model://{vehicle.name}, from a folder of that name; "
            "rename the folder, or pass --name",
            file=sys.stderr,
        )
