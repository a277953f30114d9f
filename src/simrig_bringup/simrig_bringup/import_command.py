"""`simrig import`: a converted model or world as files, for people's own launch files."""

import argparse
import shlex
import sys
from pathlib import Path

from simrig_bringup.installed import model_folders, shipped
from simrig_core.errors import InputError, Place
from simrig_core.output_folder import write_output
from simrig_core.yaml_reader import Value
from simrig_description.export import REPORT, SIGNS, exported_files
from simrig_description.own_file import load_own_file, parse_xacro_args
from simrig_description.worlds import load_world


def main(argv: list[str]) -> int:
    """Convert a file, and write the results into a folder: all of them, or none."""
    parser = argparse.ArgumentParser(
        prog="simrig import",
        description="Convert a model or world for Gazebo Harmonic, with its bridge config.",
    )
    parser.add_argument("file", type=Path, help="URDF, xacro, SDF or world file, or model folder")
    parser.add_argument("xacro_args", nargs="*", metavar="name:=value", help="xacro arguments")
    parser.add_argument("--out-dir", type=Path, required=True, help="folder for the results")
    options = parser.parse_intermixed_args(argv)
    if options.file.resolve().is_relative_to(options.out_dir.resolve()):
        raise InputError("this folder holds the input; choose another", Place(options.out_dir))
    words = Value(shlex.join(options.xacro_args), Place("arguments"), "xacro arguments")
    loaded = load_own_file(options.file, model_folders(), parse_xacro_args(words))
    world = loaded.world or load_world(shipped("worlds/empty.world"), model_folders())
    files = exported_files(loaded, world)
    print(files[REPORT], end="", file=sys.stderr)
    write_output(options.out_dir, {name: text.encode() for name, text in files.items()}, SIGNS)
    print("\n".join(str(options.out_dir / name) for name in files))
    return 0
