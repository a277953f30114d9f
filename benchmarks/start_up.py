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

    own_seconds: float
    gazebo_seconds: float
    supervisor_megabytes: float
    gazebo_megabytes: float


def cost(joints: int, folder: Path) -> Cost:
    """Run a generated robot."""
    (urdf := folder / f"limbs_{joints}.urdf").write_text(many_jointed_urdf(joints))
    with contextlib.redirect_stdout(io.StringIO()), Run(str(urdf), ready_timeout=0) as run:
        supervisor, gazebo = psutil.Process(run.program.process.pid), run.process("gz sim")
        ours = [supervisor, *(each for each in run.program.children() if each != gazebo)]
        return Cost(
            sum(cpu_seconds(each.pid) for each in ours),
            cpu_seconds(gazebo.pid),
            supervisor.memory_info().rss / MEGABYTE,
            gazebo.memory_info().rss / MEGABYTE,
        )


def main() -> int:
    """Compare the two sizes."""
    with tempfile.TemporaryDirectory() as folder:
        few, many = (cost(joints, Path(folder)) for joints in (FEW, MANY))
    sizes = f"{MANY} joints against {FEW}"
    results = [
        compare(f"simrig's CPU, {sizes}", many[0], few[0], "s", at_most=MANY / FEW),
        compare(f"Gazebo's CPU, {sizes}", many[1], few[1], "s"),
        compare(f"the supervisor's memory, {sizes}", many[2], few[2], "MB", at_most=1.5),
        compare(f"Gazebo's memory, {sizes}", many[3], few[3], "MB"),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
