"""`simrig bench`: runs the scripts in benchmarks/, one at a time."""

import argparse
import subprocess
import sys

from simrig_bringup.installed import checkout
from simrig_core.errors import unknown_choice

SUMMARY = "run the benchmarks, each beside its baseline"


def main(argv: list[str]) -> int:
    """Run the named benchmarks, or all. Returns 1 if one misses its target or fails."""
    scripts = {path.stem: path for path in sorted(checkout().glob("benchmarks/*.py"))}
    parser = argparse.ArgumentParser(prog="simrig bench", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(scripts)} (default: all)")
    names = parser.parse_args(argv).names or list(scripts)
    for name in names:
        if name not in scripts:
            raise unknown_choice("benchmark", name, scripts)
    missed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        # -P, or a script named after a package would be imported in its place.
        if subprocess.run([sys.executable, "-P", scripts[name]], check=False).returncode:
            missed.append(name)
    print(f"\nmissed or failed: {', '.join(missed)}" if missed else "\nevery target met")
    return 1 if missed else 0
