"""A boat swept over winds by two workers, against the same sweep by one."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from simrig_tests.benchmark import compare, taking_turns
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


def measure(folder: Path, workers: int) -> float:
    """Return the whole command's trials a minute. Its results stay in the folder."""
    out = folder / f"{time.monotonic_ns()}.csv"
    words = ("trial.py", f"wind=0:{TRIALS}", "--out", out, "--workers", str(workers))
    start = time.monotonic()
    subprocess.run([*SIMRIG, "sweep", *words], cwd=folder, check=True)
    return 60 * TRIALS / (time.monotonic() - start)


def main() -> int:
    """Let the two sweeps take turns."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "trial.py").write_text(TRIAL)
        two, one = taking_turns(2, *(partial(measure, Path(scratch), count) for count in (2, 1)))
        results = {file.read_text() for file in Path(scratch).glob("*.csv")}
    is_fast = compare("two workers, against one", two, one, "trials a minute", at_least=1.6)
    print("the rows are identical" if len(results) == 1 else f"rows DIFFER:\n{''.join(results)}")
    return 0 if is_fast and len(results) == 1 else 1


if __name__ == "__main__":
    sys.exit(main())
