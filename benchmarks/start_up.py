"""What it costs to get a large robot `ready`: simrig's own processes, and Gazebo."""

import contextlib
import io
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import psutil

from simrig_tests.benchmark import compare, cpu_seconds
from simrig_tests.many_joints import many_jointed_urdf
from simrig_tests.run import Run

FEW, MANY = 125, 500
MEGABYTE = 1e6


class Cost(NamedTuple):
    """CPU seconds up to `ready`, and resident megabytes then."""

    supervisor_seconds: float
    node_seconds: float
    gazebo_seconds: float
    supervisor_megabytes: float
    gazebo_megabytes: float


def cost(joints: int, folder: Path) -> Cost:
    """Run a generated robot."""
    (urdf := folder / f"limbs_{joints}.urdf").write_text(many_jointed_urdf(joints))
    with contextlib.redirect_stdout(io.StringIO()), Run(str(urdf), ready_timeout=0) as run:
        supervisor, gazebo = psutil.Process(run.program.process.pid), run.process("gz sim")
        return Cost(
            cpu_seconds(supervisor.pid),
            sum(cpu_seconds(each.pid) for each in run.program.children() if each != gazebo),
            cpu_seconds(gazebo.pid),
            supervisor.memory_info().rss / MEGABYTE,
            gazebo.memory_info().rss / MEGABYTE,
        )


def main() -> int:
    """Compare the two sizes."""
    with tempfile.TemporaryDirectory() as folder:
        few, many = (cost(joints, Path(folder)) for joints in (FEW, MANY))
    rows = (
        ("the supervisor's CPU", "s", MANY / FEW),
        ("the nodes' CPU", "s", None),  # Mostly waiting, for as long as Gazebo takes.
        ("Gazebo's CPU", "s", None),
        ("the supervisor's memory", "MB", 1.5),
        ("Gazebo's memory", "MB", None),
    )
    results = [
        compare(f"{what}, {MANY} joints against {FEW}", large, small, unit, at_most=most)
        for (what, unit, most), large, small in zip(rows, many, few, strict=True)
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
