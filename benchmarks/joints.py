"""What a dance of all its joints adds to a step of Gazebo's, with 200 joints and with 20."""

import contextlib
import io
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from sensor_msgs.msg import JointState

from simrig_bringup.up import parse
from simrig_core.xml_reader import read_xml, xml_text
from simrig_description.elements import remove
from simrig_gazebo.install import GZ_SIM
from simrig_tests.benchmark import compare, cpu_seconds, taking_turns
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


def dancing_step(urdf: Path) -> float:
    """Return the CPU seconds that Gazebo takes for a step, with each joint moving and reported."""
    names = (joint.get("name") for joint in read_xml(urdf).iterfind("joint"))
    tracks = "".join(f"  {name}: [[0, 0], [0.5, 0.3], [1, 0]]\n" for name in names)
    (dance := urdf.with_suffix(".yaml")).write_text(f"units: radians\ntracks:\n{tracks}")
    quiet = contextlib.redirect_stdout(io.StringIO())  # Each run lists its joints.
    with quiet, Run(str(urdf), real_time_factor=0, pose=HIGH_UP, dance=dance) as run:
        with run.ros.listen("/joint_states", JointState) as states:
            states.latest(lambda state: min(state.position) > 0.1)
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


def bare_step(world: Path, steps: int) -> float:
    """Return the CPU seconds of a step of physics alone."""
    return (bare_run(world, 10 + steps) - bare_run(world, 10)) / steps


def main() -> int:
    """Let both sizes, with the dance and without, take turns."""
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for joints in (FEW, MANY):
            (urdf := Path(folder, f"limbs_{joints}.urdf")).write_text(many_jointed_urdf(joints))
            steps = BARE_JOINT_STEPS // joints
            runs += [partial(dancing_step, urdf), partial(bare_step, bare_world(urdf), steps)]
        few, few_alone, many, many_alone = (1e6 * each for each in taking_turns(ROUNDS, *runs))
    compare(f"a step of {FEW} dancing joints, against physics alone", few, few_alone, "us")
    compare(f"a step of {MANY}, against physics alone", many, many_alone, "us")
    # Other programs only ever add to a time, so these differences are of the least ones.
    added = (many.min() - many_alone.min(), few.min() - few_alone.min())
    what = f"added to a step by {MANY} joints, against {FEW}"
    return 0 if compare(what, *added, "us", at_most=12) and added[1] > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
