"""`simrig test`: ruff, mypy and `colcon test`."""

import argparse
import os
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from simrig_bringup.installed import checkout
from simrig_core.xml_reader import Element, read_xml
from simrig_record.browser import ensure_browser

SUMMARY = "run lint, type checks and all tests"

QUICK_VARIABLE = "SIMRIG_QUICK_TESTS"
STARTS_GAZEBO = "starts Gazebo"
"""While that variable is set, a test skips itself for this reason."""

_SYSTEM_TESTS = "simrig_tests"
_RESULTS = "test_results"
_MOST_JOBS = 4
_LINE_LENGTH = 160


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


def _colcon_test(workspace: Path, log: str, *options: str) -> bool:
    return _run(
        *(sys.executable, "-P", "-m", "colcon"),  # Its Python is the one that runs the tests.
        *("--log-base", workspace / "log" / log, "test", "--return-code-on-test-failure"),
        *("--build-base", workspace / "build", "--install-base", workspace / "install"),
        *("--base-paths", "src", "tests", "--test-result-base", workspace / _RESULTS),
        *("--event-handlers", "console_cohesion+", "desktop_notification-", "status-", *options),
    )


def _test_system(workspace: Path, jobs: int, *, is_quick: bool) -> bool:
    # A file's tests share simulations, so each file stays in one process.
    words = [f"--numprocesses={jobs}", "--dist=loadfile", *["-rfE"] * is_quick]
    spaced = (f" {word}" for word in words)  # Or colcon would take them for its own.
    chosen = ("--packages-select", _SYSTEM_TESTS)
    return _colcon_test(workspace, "system", *chosen, "--pytest-args", *spaced)


def _place_and_cause(case: Element) -> list[str]:
    """Return two lines of a failed test's report, so that the end of a long log is enough."""
    failure = next(child for child in case if child.tag in ("failure", "error"))
    texts = failure.text or "", failure.get("message", "")
    return [text.strip().partition("\n")[0][:_LINE_LENGTH] for text in texts]


def count_results(folder: Path) -> Counter[str]:
    """Return how many tests passed, failed and were skipped, from the JUnit files in a folder."""
    counts = Counter(passed=0, failed=0, skipped=0)
    for report in folder.glob("*/pytest.xml"):
        for case in read_xml(report).iter("testcase"):
            outcomes = {child.tag for child in case}
            if outcomes & {"failure", "error"}:
                counts["failed"] += 1
                print(f"FAILED {case.get('classname')}::{case.get('name')}")
                print(*(f"    {line}" for line in _place_and_cause(case)), sep="\n")
            elif case.find(f"skipped[@message='{STARTS_GAZEBO}']") is None:
                counts["skipped" if "skipped" in outcomes else "passed"] += 1
    return counts


def main(argv: list[str]) -> int:
    """Run every check, even after one has failed. Returns 1 if any failed or no test ran."""
    parser = argparse.ArgumentParser(prog="simrig test", description=__doc__)
    parser.add_argument("packages", nargs="*", help="test only these packages, and skip the lint")
    parser.add_argument("--quick", action="store_true", help="leave out what starts Gazebo")
    parser.add_argument(
        "--jobs",
        type=int,
        default=min(len(os.sched_getaffinity(0)), _MOST_JOBS),
        help="how many files of system tests run at once (default: %(default)s)",
    )
    options = parser.parse_args(argv)
    packages = options.packages
    os.environ[QUICK_VARIABLE] = "1" if options.quick else ""
    checkout()
    workspace = Path(os.environ["SIMRIG_WORKSPACE"])
    results = workspace / _RESULTS
    shutil.rmtree(results, ignore_errors=True)

    has_system_tests = not packages or _SYSTEM_TESTS in packages
    if has_system_tests and not options.quick:
        ensure_browser()
    # The system tests often wait, which leaves room for the lint and one package at a time.
    is_beside = has_system_tests and options.jobs > 1
    pool = ThreadPoolExecutor(2 if is_beside else 1)
    try:
        lint = None if packages else pool.submit(_lint, workspace)
        runs = []
        if has_system_tests:
            runs.append(pool.submit(_test_system, workspace, options.jobs, is_quick=options.quick))
        others = [name for name in packages if name != _SYSTEM_TESTS]
        if others or not packages:
            chosen = (
                ("--packages-select", *others) if others else ("--packages-skip", _SYSTEM_TESTS)
            )
            one_by_one = ("--parallel-workers", "1") if is_beside else ()
            runs.append(pool.submit(_colcon_test, workspace, "packages", *chosen, *one_by_one))
        is_clean, passes = lint is None or lint.result(), [run.result() for run in runs]
    finally:
        pool.shutdown(cancel_futures=True)  # After Ctrl-C, nothing more is to start.
    counts = count_results(results)
    if options.quick:
        print("the tests that start Gazebo were left out; ./simrig test runs them")
    if not is_clean:
        print("ruff or mypy found faults; see above")
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return 0 if is_clean and all(passes) and counts["passed"] and not counts["failed"] else 1
