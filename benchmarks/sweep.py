"""A boat swept over winds by two workers, against the same sweep by one."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from simrig_tests.benchmark import compare
from simrig_tests.run import SIMRIG

TRIALS = 4
TRIAL = """
import simrig

def trial(wind):
    with simrig.start("boat", wind=[0, wind], rosbridge=False) as sim:
        boat = sim.robot()
        boat.drive(1.0, 0.0)
        sim.step(seconds=30)
        x, y, _ = boat.pose.position
        return {"x": x, "y": y}
"""


def measure(folder: Path, workers: int) -> tuple[float, str]:
    """Return the whole command's trials a minute, and its results file."""
    out = folder / f"{workers}.csv"
    words = ("trial.py", f"wind=0:{TRIALS}", "--out", out, "--workers", str(workers))
    start = time.monotonic()
    subprocess.run([*SIMRIG, "sweep", *words], cwd=folder, check=True)
    return 60 * TRIALS / (time.monotonic() - start), out.read_text()


def main() -> int:
    """Run both sweeps."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "trial.py").write_text(TRIAL)
        (two, rows), (one, rows_of_one) = (measure(Path(scratch), workers) for workers in (2, 1))
    is_fast = compare("two workers, against one", two, one, "trials a minute", at_least=1.6)
    print("the rows are identical" if rows == rows_of_one else f"rows DIFFER:\n{rows}{rows_of_one}")
    return 0 if is_fast and rows == rows_of_one else 1


if __name__ == "__main__":
    sys.exit(main())
