"""Runs many walkers side by side in the park, each on a script, and returns what they did.

The scripts run in simulated time, so the outcome does not depend on the machine's load.
"""

import json
import math
import os
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from simrig_core.xml_reader import add_element, read_xml, xml_text
from simrig_walker.body import DEFAULT_MASS, Body, Size
from simrig_walker.figure import FIGURE_SIZE
from simrig_walker.model import walker_sdf


@dataclass(frozen=True)
class Trial:
    """One walker's place, build and script."""

    start: tuple  # x, y, z, roll, pitch, yaw; trailing zeros may be left out.
    commands: tuple = ()  # Each: from, until, speed, turn rate. Zero at all other times.
    pushes: tuple = ()  # Each: from, until, force in the world frame, at shoulder height.
    size: Size = FIGURE_SIZE
    mass: float = DEFAULT_MASS


class Trace:
    """What one walker did: arrays with a row for each sample."""

    def __init__(self, rows):
        self._rows = rows = np.asarray(rows)
        self.time, self.position, self.rotation = rows[:, 0], rows[:, 1:4], rows[:, 4:8]
        self.hinge_angle = rows[:, 8]
        self.x, self.y, self.z = self.position.T
        x, y, z, w = self.rotation.T
        self.tilt_degrees = np.degrees(2 * np.arctan2(np.hypot(x, y), np.hypot(z, w)))
        self.heading = np.unwrap(2 * np.arctan2(z, w))

    def during(self, start, end=math.inf):
        """Return the part between two times."""
        return Trace(self._rows[(self.time >= start - 1e-6) & (self.time <= end + 1e-6)])

    @property
    def reach(self):
        """The furthest that the walker got from where this trace starts."""
        return np.linalg.norm(self.position - self.position[0], axis=1).max()


def run_trials(trials, seconds, folder, *, share, step=None):
    """Simulate named trials in the walker's world, and return a Trace for each name."""
    root = read_xml(share / "worlds" / "walker.world")
    world = root.find("world")
    world.find("physics/real_time_factor").text = "0"
    step_size = world.find("physics/max_step_size")
    step_size.text = str(step or step_size.text)
    add_element(world, "plugin", filename="gz-sim-physics-system", name="gz::sim::systems::Physics")
    loader = add_element(
        world,
        "plugin",
        filename="gz-sim-python-system-loader-system",
        name="gz::sim::systems::PythonSystemLoader",
    )
    add_element(loader, "module_name", "simrig_tests.walker_trials_system")
    add_element(loader, "folder", str(folder))
    for name, trial in trials.items():
        model = walker_sdf(Body.fitting(trial.size, trial.mass), []).find("model")
        model.set("name", name)
        add_element(model, "pose", (*trial.start, 0, 0, 0, 0)[:6])
        world.append(model)
    (folder / "trials.world").write_text(xml_text(root))
    script = {"seconds": seconds, "trials": {name: asdict(t) for name, t in trials.items()}}
    (folder / "trials.json").write_text(json.dumps(script))

    steps = round(seconds / float(step_size.text)) + 1
    run = subprocess.run(
        ["gz", "sim", "-s", "-r", "--iterations", str(steps), str(folder / "trials.world")],
        env=os.environ
        | {"GZ_SIM_RESOURCE_PATH": str(share / "models"), "GZ_PARTITION": f"trials{os.getpid()}"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "[Err]" not in run.stdout + run.stderr, run.stdout + run.stderr
    traces = json.loads(Path(folder, "traces.json").read_text())
    return {name: Trace(rows) for name, rows in traces.items()}
