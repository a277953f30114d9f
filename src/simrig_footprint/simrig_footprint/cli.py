"""`simrig check`, which is `check_footprint` where only this package is installed."""

import argparse
import dataclasses
import json
import math
import re
import sys
import warnings
from pathlib import Path

from simrig_core.command import run_command
from simrig_core.errors import Place, unknown_choice
from simrig_core.values import parse_angle, parse_number
from simrig_footprint.checker import DEFAULT_TOLERANCE, UNKNOWN_MODES, Checker
from simrig_footprint.kernels.compiling import announce_compiling
from simrig_footprint.occupancy import OCCUPIED
from simrig_footprint.paths import HEADINGS, Waypoints, as_waypoints
from simrig_footprint.readers.footprint_file import read_footprint
from simrig_footprint.readers.map_file import read_map
from simrig_footprint.readers.obstacle_file import read_obstacles
from simrig_footprint.readers.path_file import read_path
from simrig_footprint.verdict import Verdict

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def _parser(program: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        program,
        description="Check that every body of a robot, trailers included, clears a pose or the "
        "whole of a path. Lengths are metres; angles are radians, or as in -30deg.",
        epilog="Exit status: 0 free; 1 collision, jackknife or undecided; 2 bad input.",
    )
    add = parser.add_argument
    add("--footprint", required=True, metavar="FILE", help="a list of bodies, or Nav2 parameters")
    add("--map", metavar="MAP.yaml", help="a map as map_server loads it")
    add("--obstacles", metavar="FILE", help="CSV of x,y,radius, or YAML of circles and polygons")
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument("--pose", nargs=3, metavar=("X", "Y", "YAW"), help="check one pose")
    question.add_argument("--path", metavar="FILE", help="CSV of x,y[,yaw], or a nav_msgs/Path")
    add(
        "--heading",
        type=str.lower,
        choices=HEADINGS,
        default="auto",
        help="auto: given if the path has headings",
    )
    add("--hitch-angles", nargs="+", metavar="ANGLE", help="at the start (default: in line)")
    add(
        "--unknown",
        type=str.lower,
        choices=UNKNOWN_MODES,
        default="blocked",
        help="unknown and off-map space",
    )
    add("--tolerance", default=str(DEFAULT_TOLERANCE), metavar="M", help="default: %(default)s")
    add("--occupied-from", type=int, default=OCCUPIED, metavar="N", help="least value that blocks")
    add("--costmap", metavar="NAME", help="of a Nav2 file (default: global_costmap)")
    add("--json", action="store_true", help="print the answer as JSON")
    add("--plot", type=Path, metavar="OUT.png", help="draw the swept areas and the contact")
    return parser


def main(argv: list[str], program: str = "simrig check") -> int:
    """Run a check, and return the exit status."""
    # argparse takes -30deg and -1e-3 for options, but not with a space before them.
    words = [f" {word}" if re.match(r"-\.?\d", word) else word for word in argv]
    arguments = _parser(program).parse_args(words)
    with warnings.catch_warnings(), announce_compiling(lambda text: print(text, file=sys.stderr)):
        warnings.showwarning = lambda text, *_, **__: print(f"warning: {text}", file=sys.stderr)
        verdict = _check(arguments)
    print(_json(verdict) if arguments.json else verdict)
    return int(verdict.collision)


def check_footprint() -> int:
    """Run the installed command."""
    return run_command(lambda: main(sys.argv[1:], "check_footprint"))


def _check(arguments: argparse.Namespace) -> Verdict:
    if arguments.plot and (suffix := arguments.plot.suffix.lower()) not in _PLOT_SUFFIXES:
        raise unknown_choice("plot format", suffix, _PLOT_SUFFIXES, Place(arguments.plot))
    footprint = read_footprint(arguments.footprint, arguments.costmap)
    grid = None if arguments.map is None else read_map(arguments.map, arguments.occupied_from)
    obstacles = {} if arguments.obstacles is None else read_obstacles(arguments.obstacles)
    if arguments.map is None and arguments.obstacles is None:
        warnings.warn("with no --map and no --obstacles there is nothing to hit", stacklevel=1)
    path = _pose(*arguments.pose) if arguments.pose else read_path(arguments.path)
    heading = "given" if arguments.pose else arguments.heading
    angles = arguments.hitch_angles and [
        parse_angle(word, "a hitch angle")
        for word in " ".join(arguments.hitch_angles).replace(",", " ").split()
    ]
    tolerance = parse_number(arguments.tolerance, "--tolerance")
    checker = Checker(footprint, obstacles, grid, unknown=arguments.unknown, tolerance=tolerance)
    verdict = checker.check_path(path, heading=heading, hitch_angles=angles)
    if arguments.plot:
        from simrig_footprint.plot import write_plot  # matplotlib is slow to import.

        write_plot(
            arguments.plot,
            footprint=footprint,
            obstacles=obstacles.values(),
            grid=grid,
            poses=path.poses,
            swept=checker.swept_areas(path, heading=heading, hitch_angles=angles),
            verdict=verdict,
        )
    return verdict


def _pose(x: str, y: str, yaw: str) -> Waypoints:
    return as_waypoints([(parse_number(x, "X"), parse_number(y, "Y"), parse_angle(yaw, "YAW"))])


def _json(verdict: Verdict) -> str:
    answer = {
        "collision": verdict.collision,
        **dataclasses.asdict(verdict),
        "message": str(verdict),
    }
    if verdict.clearance == math.inf:
        answer["clearance"] = None
    return json.dumps(answer, allow_nan=False)
