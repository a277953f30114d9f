"""What `simrig check` and `simrig plan` share: the options that describe a robot and its room."""

import argparse
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from simrig_core.errors import Place, unknown_choice
from simrig_core.values import parse_angle, parse_number
from simrig_footprint.checker import DEFAULT_TOLERANCE, UNKNOWN_MODES
from simrig_footprint.footprint import Footprint
from simrig_footprint.kernels.compiling import announce_compiling
from simrig_footprint.occupancy import OCCUPIED, OccupancyMap
from simrig_footprint.readers.footprint_file import read_footprint
from simrig_footprint.readers.map_file import read_map
from simrig_footprint.readers.obstacle_file import read_obstacles
from simrig_footprint.shapes import Shape

UNITS = "Lengths are metres; angles are radians, or as in -30deg."

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


class Room(NamedTuple):
    """The first arguments of a Checker."""

    footprint: Footprint
    obstacles: dict[str, Shape]
    grid: OccupancyMap | None


def add_room_options(parser: argparse.ArgumentParser) -> None:
    """Add the files that `read_room` reads."""
    add = parser.add_argument
    add("--footprint", required=True, metavar="FILE", help="a list of bodies, or Nav2 parameters")
    add("--map", metavar="MAP.yaml", help="a map as map_server loads it")
    add("--obstacles", metavar="FILE", help="CSV of x,y,radius, or YAML of circles and polygons")


def add_other_options(parser: argparse.ArgumentParser, plot_help: str) -> None:
    """Add the checker's settings, and the forms of the answer."""
    add = parser.add_argument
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
    add("--plot", type=Path, metavar="OUT.png", help=plot_help)


def parse(parser: argparse.ArgumentParser, argv: Sequence[str]) -> argparse.Namespace:
    """Return the arguments."""
    # argparse takes -30deg and -1e-3 for options, but not with a space before them.
    arguments = parser.parse_args([f" {w}" if re.match(r"-\.?\d", w) else w for w in argv])
    if arguments.plot and (suffix := arguments.plot.suffix.lower()) not in _PLOT_SUFFIXES:
        raise unknown_choice("plot format", suffix, _PLOT_SUFFIXES, Place(arguments.plot))
    return arguments


@contextmanager
def remarks_on_stderr(what: str) -> Iterator[None]:
    """Print warnings as plain lines, and say so if `what` must be compiled."""
    with (
        warnings.catch_warnings(),
        announce_compiling(what, lambda text: print(text, file=sys.stderr)),
    ):
        warnings.showwarning = lambda text, *_, **__: print(f"warning: {text}", file=sys.stderr)
        yield


def read_room(arguments: argparse.Namespace) -> Room:
    """Read the files that the arguments name."""
    footprint = read_footprint(arguments.footprint, arguments.costmap)
    grid = None if arguments.map is None else read_map(arguments.map, arguments.occupied_from)
    obstacles = {} if arguments.obstacles is None else read_obstacles(arguments.obstacles)
    if arguments.map is None and arguments.obstacles is None:
        warnings.warn("with no --map and no --obstacles there is nothing to hit", stacklevel=1)
    return Room(footprint, obstacles, grid)


def parse_pose(words: Sequence[str], of: str = "") -> tuple[float, float, float]:
    """Return X Y YAW. `of` follows their names in an error."""
    x, y, yaw = words
    return parse_number(x, f"X{of}"), parse_number(y, f"Y{of}"), parse_angle(yaw, f"YAW{of}")


def parse_hitch_angles(words: Sequence[str] | None) -> list[float] | None:
    """Return the angles of an option, which may have commas between them."""
    if not words:
        return None
    return [parse_angle(w, "a hitch angle") for w in " ".join(words).replace(",", " ").split()]
