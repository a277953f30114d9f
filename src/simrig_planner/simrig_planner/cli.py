"""`simrig plan`, which is `plan_path` where only the libraries are installed."""

import argparse
import dataclasses
import json
import math
import os
import sys
import warnings
from pathlib import Path

import numpy as np

from simrig_core.command import run_command
from simrig_core.errors import InputError, Place
from simrig_core.values import parse_number
from simrig_footprint import options
from simrig_planner.plan import Plan
from simrig_planner.planner import DEFAULT_TIME_LIMIT, PLANNERS, Planner


def _parser(program: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        program,
        description="Find a path that every body of a robot, trailers included, is proved to "
        f"clear. {options.UNITS}",
        epilog="Exit status: 0 found; 1 not found; 2 bad input.",
    )
    options.add_room_options(parser)
    add, pose = parser.add_argument, ("X", "Y", "YAW")
    add("--start", required=True, nargs=3, metavar=pose, help="where the robot stands")
    add("--goal", required=True, nargs=3, metavar=pose, help="where it is to stand")
    add("--out", required=True, type=Path, metavar="PATH.csv", help="gets the path: x,y,yaw")
    add("--turning-radius", metavar="M", help="default: on the spot, or what a trailer allows")
    add("--no-reverse", action="store_true", help="drive forwards only")
    add("--planner", type=str.lower, choices=PLANNERS, default="auto", help="default: auto")
    add("--margin", default="0", metavar="M", help="to keep from obstacles, beyond the padding")
    add("--time-limit", default=f"{DEFAULT_TIME_LIMIT:g}", metavar="S", help="default: %(default)s")
    add("--seed", type=int, default=0, metavar="N", help="the same one gives the same path")
    add("--goal-hitch-angles", nargs="+", metavar="ANGLE", help="at the goal (default: any)")
    options.add_other_options(parser, "draw the search, the path and the swept areas")
    return parser


def main(argv: list[str], program: str = "simrig plan") -> int:
    """Plan a path, and return the exit status."""
    arguments = options.parse(_parser(program), argv)
    _check_outputs(arguments)
    with options.remarks_on_stderr("planner"):
        plan = _plan(arguments)
    print(_json(plan) if arguments.json else plan)
    return int(not plan)


def plan_path() -> int:
    """Run the installed command."""
    return run_command(lambda: main(sys.argv[1:], "plan_path"))


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Refuse now what would lose the search's time, or one of the user's files."""
    if arguments.out.suffix.lower() in (".yaml", ".yml", ".json"):
        raise InputError("a path is written as CSV, so name it .csv", Place(arguments.out))
    inputs = filter(None, (arguments.footprint, arguments.map, arguments.obstacles))
    taken = {os.path.realpath(file) for file in inputs}
    for file in filter(None, (arguments.out, arguments.plot)):
        if os.path.realpath(file) in taken:
            raise InputError("another option names this file too", Place(file))
        if file.is_dir() or not file.absolute().parent.is_dir():
            raise InputError("it must be a file in a folder that exists", Place(file))
        taken.add(os.path.realpath(file))


def _plan(arguments: argparse.Namespace) -> Plan:
    start = options.parse_pose(arguments.start, " of --start")
    goal = options.parse_pose(arguments.goal, " of --goal")
    first, last = map(
        options.parse_hitch_angles, (arguments.hitch_angles, arguments.goal_hitch_angles)
    )
    radius, room = arguments.turning_radius, options.read_room(arguments)
    planner = Planner(
        *room,
        turning_radius=None if radius is None else parse_number(radius, "--turning-radius"),
        reverse=not arguments.no_reverse,
        margin=parse_number(arguments.margin, "--margin"),
        unknown=arguments.unknown,
        tolerance=parse_number(arguments.tolerance, "--tolerance"),
    )
    plan = planner.plan(
        start,
        goal,
        hitch_angles=first,
        goal_hitch_angles=last,
        planner=arguments.planner,
        time_limit=parse_number(arguments.time_limit, "--time-limit"),
        seed=arguments.seed,
    )
    if plan:
        plan.write(arguments.out)
        if not plan.is_repeatable:
            warnings.warn("the clock ended the search, so this seed may vary", stacklevel=1)
    if arguments.plot:
        from simrig_planner.plot import plot_plan  # matplotlib is slow to import.

        rows = (room.footprint.hitch_rows(angles)[0] for angles in (first, last))
        ends = list(zip(map(np.array, (start, goal)), rows, strict=True))
        plot_plan(arguments.plot, room, planner.checker, plan, ends)
    return plan


def _json(plan: Plan) -> str:
    answer = {
        "found": bool(plan),
        "outcome": plan.outcome,
        "planner": plan.planner,
        "seconds": plan.seconds,
        "length": plan.length if plan else None,
        "direction_changes": plan.direction_changes if plan else None,
        "clearance": None if plan.clearance == math.inf else plan.clearance,
        "hitch_angles": plan.hitch_angles[-1].tolist() if plan else None,
        "contact": plan.contact and dataclasses.asdict(plan.contact),
        "message": plan.message,
    }
    return json.dumps(answer, allow_nan=False)
