"""Call a file's trial(**values) for each combination of values, and write a row for each."""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import Any

from simrig.sweep.grid import Values, combinations, parse_grid
from simrig.sweep.results import OK, Results
from simrig.sweep.trial_file import read_trial
from simrig_core.claims import claim
from simrig_core.errors import InputError, Place, SimrigError, unknown_choice
from simrig_core.optional import require
from simrig_core.values import parse_number

SUMMARY = "run a Python trial for each combination of values, here or on a cluster"

_PICTURES = (".png", ".svg", ".pdf")
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>[0-9]{1,5})")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="simrig sweep", description=__doc__)
    add = parser.add_argument
    add("trial", type=Path, help="a Python file whose trial(**values) returns a dict")
    add("values", nargs="+", metavar="NAME=VALUES", help="1,2,5 or calm,rough; 0:20:1 is 0 to 19")
    add("--out", type=Path, required=True, metavar="CSV", help="the rows that it has are kept")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--workers", type=int, metavar="N", help="trials at a time (default: one a core)")
    where("--scheduler", metavar="tcp://HOST:8786", help="use this Dask cluster")
    add("--timeout", metavar="SECONDS", help="end a trial that takes longer, by the wall clock")
    add("--retry", action="store_true", help="run the trials that failed again")
    add("--plot", type=Path, metavar="PNG", help="draw the results; SVG and PDF will do too")
    add("--against", metavar="NAME", help="the plot's x axis (default: the first that varies)")
    return parser


def main(argv: list[str]) -> int:
    """Do the missing rows. Raises SimrigError at the end if a row is of a trial that failed."""
    options = _parser().parse_intermixed_args(argv)
    grid = parse_grid(options.values)
    job = {
        "source": read_trial(options.trial, grid),
        "path": str(options.trial.resolve()),
        "folder": os.getcwd(),
        "timeout": None if options.timeout is None else parse_number(options.timeout, "--timeout"),
    }
    _check(options, grid, job["timeout"])
    holder = claim(f"sweep {options.out.resolve()}")
    if holder is None:
        raise InputError("another sweep is writing it; wait for that one", Place(options.out))
    with holder:
        results = Results(options.out, list(grid))
        trials = combinations(grid)
        statuses = [results.status(values) for values in trials]
        missing = [
            values
            for values, status in zip(trials, statuses, strict=True)
            if not status or (options.retry and status != OK)
        ]
        for name, values in grid.items():
            shown = values if len(values) < 7 else [*values[:3], "...", values[-1]]
            _say(f"{name}: {', '.join(map(str, shown))}")
        if OK in statuses and options.trial.stat().st_mtime > options.out.stat().st_mtime:
            _say(f"warning: {options.trial} is newer than the rows in {options.out}, which stay")
        _say(f"{len(missing)} of {len(trials)} trials to run")
        if missing:
            _run(options, job, missing, results)

    failed = sum(results.status(values) != OK for values in trials)
    print(f"{options.out}: {len(trials) - failed} ok, {failed} failed", flush=True)
    if options.plot:
        from simrig.sweep.plot import write_plot  # matplotlib is slow to import.

        against = options.against or max(grid, key=lambda name: len(grid[name]) > 1)
        write_plot(options.plot, results, grid, against)
    if failed:
        raise SimrigError(f"{failed} failed, and their rows say why; --retry runs them again")
    return 0


def _check(options: argparse.Namespace, grid: dict[str, list[Any]], timeout: Any) -> None:
    for flag, number in (("--workers", options.workers), ("--timeout", timeout)):
        if number is not None and number <= 0:
            raise InputError(f"{flag} must be more than 0, not {number:g}")
    if options.scheduler is not None:
        address = _ADDRESS.fullmatch(options.scheduler)
        if not (address and 0 < int(address["port"]) < 65536):
            raise InputError(f"--scheduler must be tcp://HOST:PORT, not {options.scheduler!r:.60}")
    if options.plot and options.plot.suffix.lower() not in _PICTURES:
        raise InputError(
            f"--plot takes a file that ends in {' or '.join(_PICTURES)}, not '{options.plot}'; "
            "--against takes the parameter"
        )
    if options.against and not options.plot:
        raise InputError("--against needs --plot, as in --plot results.png")
    if options.against and options.against not in grid:
        raise unknown_choice("parameter", options.against, grid)
    if options.plot and options.plot.resolve() == options.out.resolve():
        raise InputError("--plot and --out name the same file", Place(options.out))
    for path in filter(None, (options.out, options.plot)):
        folder = path.resolve().parent
        if not (os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)):
            raise InputError("cannot write it: its folder is missing or read-only", Place(path))
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError("cannot write it: it is read-only, or not a file", Place(path))


def _run(
    options: argparse.Namespace, job: dict[str, Any], trials: list[Values], results: Results
) -> None:
    require("sweep")
    # These are slow to import, and `simrig --help` imports this module.
    from simrig.sweep.cluster import connected, default_workers, run_trials
    from simrig.sweep.progress import Progress

    workers = min(options.workers or default_workers(), len(trials))
    with connected(options.scheduler, workers) as client, Progress(len(trials)) as progress:
        for values, report in run_trials(client, job, trials, progress.show_workers):
            results.add(values, report.get("results", {}), report.get("failure", ""))
            progress.show_trial(values, results.status(values), report.get("output", ""))


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
