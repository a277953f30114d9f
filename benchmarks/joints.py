"""What holding a robot adds to a step of Gazebo's, with 200 joints and with 20."""

import contextlib
import io
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sensor_msgs.msg import JointState

from simrig_bringup.up import parse
from simrig_core.xml_reader import read_xml, xml_text
from simrig_description.elements import remove
from simrig_gazebo.install import GZ_SIM
from simrig_tests.benchmark import compare, cpu_seconds
from simrig_tests.many_joints import many_jointed_urdf
from simrig_tests.run import Run

FEW, MANY = 20, 200
ROUNDS = 3
SECONDS = 3.0
STEP = 0.001
BARE_JOINT_STEPS = 500_000
"""Steps times joints of a run of Gazebo alone, which takes some seconds at either size."""
HIGH_UP = "0,0,5000"
"""From here a robot that is not held meets no ground during a run."""


def held_step(urdf: Path) -> float:
    """Return the CPU seconds that Gazebo takes for a step, holding a pose and reporting it."""
    with Run(str(urdf), real_time_factor=0, pose=HIGH_UP) as run:
        with run.ros.listen("/joint_states", JointState) as states:
            names = states.next().name
            run.ros.publish("/joint_commands", JointState(name=names, position=[0.3] * len(names)))
            states.latest(lambda state: min(state.position) > 0.299)
        gazebo = run.process("gz sim").pid
        start, cpu_start = run.sim_time(), cpu_seconds(gazebo)
        time.sleep(SECONDS)
        steps = (run.sim_time() - start) / STEP
        seconds: float = (cpu_seconds(gazebo) - cpu_start) / steps
        return seconds


def bare_world(urdf: Path) -> Path:
    """Write the world that `simrig up` runs, without the system that holds the robot."""
    scenario, given = parse(
        [str(urdf), f"pose:={HIGH_UP}", "real_time_factor:=0", "rosbridge:=false"]
    )
    with contextlib.redirect_stderr(io.StringIO()):
        plan = scenario.plan(given, Path(tempfile.mkdtemp(dir=urdf.parent)))
    root = read_xml(plan.world_file)
    for plugin in root.findall("world/model/plugin"):
        remove(plugin)
    path = urdf.with_suffix(".world")
    path.write_text(xml_text(root))
    return path


def bare_run(world: Path, steps: int) -> float:
    """Return the CPU seconds that Gazebo alone takes to start and to make these steps."""
    command = [*GZ_SIM, "-s", "-r", "--iterations", str(steps), world]
    variables = {**os.environ, "GZ_PARTITION": f"simrig-bench-{os.getpid()}"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, env=variables, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def added_microseconds(joints: int, folder: Path) -> float:
    """Alternate the runs, and take the least of each: other programs only ever add to a time."""
    urdf = folder / f"limbs_{joints}.urdf"
    urdf.write_text(many_jointed_urdf(joints))
    world, steps = bare_world(urdf), BARE_JOINT_STEPS // joints
    with contextlib.redirect_stdout(io.StringIO()):  # Each run lists its joints.
        rounds = [
            (held_step(urdf), bare_run(world, 10 + steps), bare_run(world, 10))
            for _ in range(ROUNDS)
        ]
    held, long_run, start_up = (1e6 * min(each) for each in zip(*rounds, strict=True))
    bare = (long_run - start_up) / steps
    compare(f"a step of {joints} held joints, against Gazebo alone", held, bare, "us")
    return float(held - bare)


def main() -> int:
    """Compare what is added at the two sizes."""
    with tempfile.TemporaryDirectory() as folder:
        few, many = (added_microseconds(joints, Path(folder)) for joints in (FEW, MANY))
    what = f"added to a step by {MANY} joints, against {FEW}"
    return 0 if compare(what, many, few, "us", at_most=12) and few > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
