"""Composing the default boat, against one `xacro` command on the URDF that comes out."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from simrig_bringup.installed import shipped
from simrig_tests.benchmark import compare

ROUNDS = 21


def milliseconds(*command: object) -> float:
    """Return how long a command takes, from its start to its end."""
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - start)


def main() -> int:
    """Take turns, so that both commands meet the same load."""
    config = shipped("config", "vehicles", "blueboat.yaml")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "blueboat")
        rounds = [
            (
                milliseconds("configure_vehicle", "--config", config, "--out-dir", folder),
                milliseconds("xacro", folder / "blueboat.urdf", "-o", Path(scratch, "out.urdf")),
            )
            for _ in range(ROUNDS)
        ]
    ours, xacro = map(statistics.median, zip(*rounds, strict=True))
    return 0 if compare("composing, against one xacro command", ours, xacro, "ms", at_most=2) else 1


if __name__ == "__main__":
    sys.exit(main())
