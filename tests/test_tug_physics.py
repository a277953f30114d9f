"""Tugs of many footprints in one Gazebo, against the trailer equations."""

import cmath
import math

import numpy as np
import pytest

from simrig_bringup.installed import shipped
from simrig_footprint import read_footprint

FOOTPRINTS = {
    "shipped": shipped("config", "footprints", "tug_and_cart.yaml").read_text(),
    "train": """bodies:
  - {rectangle: {length: 0.9, width: 0.6}}
  - {rectangle: {length: 0.9, width: 0.7}, hitch: {x: -0.5, drawbar: 0.9, max_angle: 70deg}}
  - {rectangle: {length: 0.9, width: 0.7}, hitch: {x: -0.5, drawbar: 0.9, max_angle: 70deg}}""",
    "small": """bodies:
  - {circle: 0.06}
  - {rectangle: {length: 0.12, width: 0.08}, hitch: {x: -0.05, drawbar: 0.15}}""",
    "large": """bodies:
  - {rectangle: {length: 4, width: 2.2}, x: 1.2}
  - {rectangle: {length: 7, width: 2.5}, x: 1, hitch: {x: 0.3, drawbar: 4}}""",
    "eight": "bodies:\n  - {rectangle: {length: 0.8, width: 0.6}}\n"
    + 8 * "  - {rectangle: {length: 0.7, width: 0.5}, hitch: {x: -0.4, drawbar: 0.7}}\n",
    "odd": """bodies:
  - {polygon: [[-0.3, 0.3], [0.9, 0.3], [0.3, 0], [0.9, -0.3], [-0.3, -0.3]]}
  - {circle: 0.1, x: -0.2, y: 0.35}
  - {polygon: [[0.6, 0], [-0.3, 0.5], [-0.1, 0], [-0.3, -0.5]], hitch: {x: -0.4, drawbar: 0.8}}
  - {circle: 0.3, x: 0.1, hitch: {x: -0.3, drawbar: 0.7}}""",
    "stiff": """bodies:
  - {rectangle: {length: 0.7, width: 0.5}}
  - {rectangle: {length: 0.5, width: 0.5}, hitch: {drawbar: 1.2, max_angle: 10deg}}""",
}
SECONDS = 16
WORLD = """<sdf version="1.11"><world name="yard">
  <physics type="dart"><max_step_size>0.002</max_step_size></physics>
  <model name="floor"><static>true</static><link name="link"><collision name="plane">
    <geometry><plane><size>500 500</size></plane></geometry>
  </collision></link></model>
</world></sdf>"""


class Trial:
    """One tug, and what Gazebo says of it."""

    def __init__(self, robot, footprint):
        self.robot, self.hitches = robot, read_footprint(footprint).hitches
        self.times, self.poses, self.angles = [], [], []
        """At each time, the tug's pose and the angle of each hitch."""
        self.length = max(hitch.drawbar for hitch in self.hitches)
        self.speed = min(self.length, 1.5)

    def note_and_steer(self, now):
        """Drive a bend to the left and one to the right."""
        self.times.append(now)
        self.poses.append(self.robot.pose)
        self.angles.append([j.position for n, j in self.robot.joints.items() if "hitch" in n])
        side = 1 if now < SECONDS / 3 else -1
        self.robot.drive(self.speed, side * self.speed / (2 * self.length))


@pytest.fixture(scope="module")
def trials(tmp_path_factory, start_shared_sim):
    folder, scenario = tmp_path_factory.mktemp("tugs"), "version: 2\nworld: yard.sdf\nrobots:\n"
    for n, (name, text) in enumerate(FOOTPRINTS.items()):
        (folder / f"{name}.yaml").write_text(text)
        scenario += f"- {{name: {name}, kind: tug, footprint: {name}.yaml, pose: [0, {40 * n}]}}\n"
    (folder / "yard.sdf").write_text(WORLD)
    (folder / "tugs.yaml").write_text(scenario)
    sim = start_shared_sim(folder / "tugs.yaml", rosbridge=False)
    trials = {name: Trial(sim.robot(name), folder / f"{name}.yaml") for name in FOOTPRINTS}
    while (now := sim.time) < SECONDS:
        for trial in trials.values():
            trial.note_and_steer(now)
        sim.step(seconds=0.02)
    return trials


def towed(known, poses, hitches):
    """Return times and hitch angles, from dragging each axle towards its pivot in small steps."""
    times = np.arange(known[0], known[-1], 0.0002)
    axles = np.interp(times, known, [complex(*pose.position[:2]) for pose in poses])
    aheads = np.exp(1j * np.interp(times, known, np.unwrap([pose.rpy[2] for pose in poses])))
    angles = []
    for hitch in hitches:
        pivots = axles + hitch.x * aheads
        axle, forwards = pivots[0] - hitch.drawbar * aheads[0], []
        for pivot in pivots.tolist():
            forwards.append(cmath.rect(1, cmath.phase(pivot - axle)))
            axle = pivot - hitch.drawbar * forwards[-1]
        angles.append(np.angle(forwards / aheads))
        aheads = np.array(forwards)
        axles = pivots - hitch.drawbar * aheads
    return times, angles


@pytest.mark.parametrize("name", [name for name in FOOTPRINTS if name != "stiff"])
def test_every_cart_follows_the_trailer_equations(trials, name):
    trial = trials[name]
    times, seen = trial.times, np.array(trial.angles)
    fine_times, angles = towed(times, trial.poses, trial.hitches)
    expected = np.transpose([np.interp(times, fine_times, each) for each in angles])
    errors = np.abs(seen - expected)[np.less(times, fine_times[-1])]
    assert np.abs(expected).max(axis=0).min() > math.radians(15)
    assert errors.max() < math.radians(1)


@pytest.mark.parametrize("name", [name for name in FOOTPRINTS if name != "stiff"])
def test_a_tug_goes_as_it_is_told(trials, name):
    trial = trials[name]
    (vx, vy, _), (*_, turn_rate) = trial.robot.velocity
    forward = (complex(vx, vy) * cmath.rect(1, -trial.robot.pose.rpy[2])).real
    assert forward == pytest.approx(trial.speed, rel=0.02)
    assert turn_rate == pytest.approx(-trial.speed / (2 * trial.length), rel=0.02)


def test_a_hitch_stops_at_its_max_angle(trials):
    angles = np.degrees(trials["stiff"].angles)
    assert [angles.min(), angles.max()] == pytest.approx([-10, 10], abs=0.2)
