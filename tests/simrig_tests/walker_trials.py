"""Runs many walkers side by side, each on a script, and returns what they did.

The scripts run in simulated time, so the outcome does not depend on the machine's load.
"""

import json
import math
import os
import subprocess
from dataclasses import asdict, dataclass

import numpy as np

from simrig_bringup.installed import shipped
from simrig_core.xml_reader import add_element, xml_text
from simrig_description.systems import python_system
from simrig_description.world_draft import World
from simrig_gazebo.install import GZ_SIM
from simrig_tests.tiers import starting_gazebo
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


def run_trials(trials, seconds, folder, world_file=None):
    """Simulate named trials, by default in the park, and return a Trace for each name."""
    world = World.read(world_file or shipped("worlds", "walker.world"))
    world.set_real_time_factor(0)
    for name, trial in trials.items():
        body = Body.fitting(trial.size, trial.mass)
        [model] = walker_sdf(body, [])
        model.set("name", name)
        add_element(model, "pose", (*trial.start, 0, 0, 0, 0)[:6])
        script = {**asdict(trial), "seconds": seconds, "output": str(folder / f"{name}.json")}
        plugin = python_system("simrig_tests.walker_trials_system")
        for setting, value in {**asdict(body), "trial": json.dumps(script)}.items():
            add_element(plugin, setting, value)
        model.append(plugin)
        world.add_model(model)
    (folder / "trials.world").write_text(xml_text(world.root))

    steps = round(seconds / float(world.element.findtext("physics/max_step_size", "0.001"))) + 1
    starting_gazebo()
    run = subprocess.run(
        [*GZ_SIM, "-s", "-r", "--iterations", str(steps), str(folder / "trials.world")],
        env=os.environ
        | {"GZ_SIM_RESOURCE_PATH": str(shipped("models")), "GZ_PARTITION": f"trials{os.getpid()}"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "[Err]" not in run.stdout + run.stderr, run.stdout + run.stderr
    return {name: Trace(json.loads((folder / f"{name}.json").read_text())) for name in trials}
