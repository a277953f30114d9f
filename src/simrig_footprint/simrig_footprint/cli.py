"""`simrig check`, which is `check_footprint` where only this package is installed."""

import argparse
import dataclasses
import json
import math
import sys

from simrig_core.command import run_command
from simrig_core.values import parse_number
from simrig_footprint import options
from simrig_footprint.checker import Checker
from simrig_footprint.paths import HEADINGS, as_waypoints
from simrig_footprint.readers.path_file import read_path
from simrig_footprint.verdict import Verdict


def _parser(program: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        program,
        description="Check that every body of a robot, trailers included, clears a pose or the "
        f"whole of a path. {options.UNITS}",
        epilog="Exit status: 0 free; 1 collision, jackknife or undecided; 2 bad input.",
    )
    options.add_room_options(parser)
    question = parser.add_mutually_exclusive_group(required=True)
    question.add_argument("--pose", nargs=3, metavar=("X", "Y", "YAW"), help="check one pose")
    question.add_argument("--path", metavar="FILE", help="CSV of x,y[,yaw], or a nav_msgs/Path")
    parser.add_argument(
        "--heading",
        type=str.lower,
        choices=HEADINGS,
        default="auto",
        help="auto: given if the path has headings",
    )
    options.add_other_options(parser, "draw the swept areas and the contact")
    return parser


def main(argv: list[str], program: str = "simrig check") -> int:
    """Run a check, and return the exit status."""
    arguments = options.parse(_parser(program), argv)
    with options.remarks_on_stderr("checker"):
        verdict = _check(arguments)
    print(_json(verdict) if arguments.json else verdict)
    return int(verdict.collision)


def check_footprint() -> int:
    """Run the installed command."""
    return run_command(lambda: main(sys.argv[1:], "check_footprint"))


def _check(arguments: argparse.Namespace) -> Verdict:
    room, pose = options.read_room(arguments), arguments.pose
    path = as_waypoints([options.parse_pose(pose)]) if pose else read_path(arguments.path)
    heading = "given" if pose else arguments.heading
    angles = options.parse_hitch_angles(arguments.hitch_angles)
    tolerance = parse_number(arguments.tolerance, "--tolerance")
    checker = Checker(*room, unknown=arguments.unknown, tolerance=tolerance)
    verdict = checker.check_path(path, heading=heading, hitch_angles=angles)
    if arguments.plot:
        from simrig_footprint.plot import plot_check  # matplotlib is slow to import.

        swept = checker.swept_areas(path, heading=heading, hitch_angles=angles)
        plot_check(arguments.plot, room, path.poses, swept, verdict)
    return verdict


def _json(verdict: Verdict) -> str:
    answer = {
        "collision": verdict.collision,
        **dataclasses.asdict(verdict),
        "message": str(verdict),
    }
    if verdict.clearance == math.inf:
        answer["clearance"] = None
    return json.dumps(answer, allow_nan=False)
