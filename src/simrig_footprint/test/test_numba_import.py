"""The kernels load beside a coverage that is too old for numba."""

import subprocess
import sys

# Releases before 7.6.1 lack this type.
OLD_COVERAGE = "import coverage.types; vars(coverage.types).pop('Tracer', None)"


def run(code):
    return subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True)


def test_the_kernels_load_where_numba_alone_crashes():
    assert "has no attribute 'Tracer'" in run(f"{OLD_COVERAGE}; import numba").stderr
    code = "from simrig_footprint.warm_up import warm_up; warm_up()"
    result = run(f"{OLD_COVERAGE}; {code}")
    assert (result.returncode, result.stderr) == (0, "")


def test_coverage_can_be_used_before_and_afterwards():
    ours = "import simrig_footprint.kernels.numba_import"
    assert run(f"{ours}; import coverage").returncode == 0
    same = f"import coverage as first; {ours}; import coverage; assert coverage is first"
    assert run(same).returncode == 0
