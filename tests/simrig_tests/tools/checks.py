"""`simrig test`: ruff, mypy and `colcon test`."""

import argparse
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from simrig_bringup.installed import checkout
from simrig_core.xml_reader import read_xml
from simrig_tests.tools.browser import ensure_browser

SUMMARY = "run lint, type checks and all tests"

QUICK_VARIABLE = "SIMRIG_QUICK_TESTS"
STARTS_GAZEBO = "starts Gazebo"
"""While that variable is set, a test skips itself for this reason."""


def _run(*command: str | Path) -> bool:
    print(f"\n$ {' '.join(map(str, command[1:] if command[0] == sys.executable else command))}")
    sys.stdout.flush()
    return subprocess.run(command, cwd=checkout(), check=False).returncode == 0


def _lint(workspace: Path) -> bool:
    root = checkout()
    sources = [
        f"src/{p.name}/{p.name}" for p in sorted(root.glob("src/*")) if (p / p.name).is_dir()
    ]
    sources += ["env/build_workspace.py", "tests/simrig_tests/tools"]
    python = (sys.executable, "-m")
    results = [
        _run(*python, "ruff", "check", "."),
        _run(*python, "ruff", "format", "--check", "."),
        _run(*python, "mypy", "--cache-dir", workspace / "mypy", *sources),
    ]
    return all(results)


def count_results(folder: Path) -> Counter[str]:
    """Return how many tests passed, failed and were skipped, from the JUnit files in a folder."""
    counts = Counter(passed=0, failed=0, skipped=0)
    for report in folder.glob("*/pytest.xml"):
        for case in read_xml(report).iter("testcase"):
            outcomes = {child.tag for child in case}
            if outcomes & {"failure", "error"}:
                counts["failed"] += 1
                print(f"FAILED {case.get('classname')}::{case.get('name')}")
            elif case.find(f"skipped[@message='{STARTS_GAZEBO}']") is None:
                counts["skipped" if "skipped" in outcomes else "passed"] += 1
    return counts


def main(argv: list[str]) -> int:
    """Run every check, even after one has failed. Returns 1 if any failed or no test ran."""
    parser = argparse.ArgumentParser(prog="simrig test", description=__doc__)
    parser.add_argument("packages", nargs="*", help="test only these packages, and skip the lint")
    parser.add_argument("--quick", action="store_true", help="leave out what starts Gazebo")
    options = parser.parse_args(argv)
    packages = options.packages
    os.environ[QUICK_VARIABLE] = "1" if options.quick else ""
    checkout()
    workspace = Path(os.environ["SIMRIG_WORKSPACE"])
    results = workspace / "test_results"
    shutil.rmtree(results, ignore_errors=True)

    is_clean = bool(packages) or _lint(workspace)
    if (not packages or "simrig_tests" in packages) and not options.quick:
        ensure_browser()
    has_passed = _run(
        *(sys.executable, "-P", "-m", "colcon"),  # Its Python is the one that runs the tests.
        *("--log-base", workspace / "log", "test", "--return-code-on-test-failure"),
        *("--build-base", workspace / "build", "--install-base", workspace / "install"),
        *("--base-paths", "src", "tests", "--test-result-base", results),
        *("--event-handlers", "console_cohesion+", "desktop_notification-"),
        *(("--packages-select", *packages) if packages else ()),
        *(("--pytest-args", " -rfE") if options.quick else ()),  # Not a line for each left out.
    )
    counts = count_results(results)
    if options.quick:
        print("the tests that start Gazebo were left out; ./simrig test runs them")
    if not is_clean:
        print("ruff or mypy found faults; see above")
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return 0 if is_clean and has_passed and counts["passed"] and not counts["failed"] else 1
