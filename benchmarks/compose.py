"""Composing the default boat, against one `xacro` command on the URDF that comes out."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from simrig_bringup.installed import shipped
from simrig_tests.benchmark import compare, taking_turns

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
        urdf, out = folder / "blueboat.urdf", Path(scratch, "out.urdf")
        ours, xacro = taking_turns(
            ROUNDS,
            partial(milliseconds, "configure_vehicle", "--config", config, "--out-dir", folder),
            partial(milliseconds, "xacro", urdf, "-o", out),
        )
    return 0 if compare("composing, against one xacro command", ours, xacro, "ms", at_most=2) else 1


if __name__ == "__main__":
    sys.exit(main())
