"""Tugs of many footprints in one Gazebo, against the trailer equations."""

import cmath
import math
import os

import numpy as np
import pytest
from lxml import etree

from simrig_bringup.installed import shipped
from simrig_core.transforms import Transform
from simrig_core.waiting import wait_until
from simrig_core.xml_reader import xml_text
from simrig_footprint import read_footprint
from simrig_gazebo.bindings import message_type, transport
from simrig_gazebo.install import GZ_SIM
from simrig_tests.run import Program
from simrig_tug.names import Names
from simrig_tug.tug import describe_tug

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
  <plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>
  <model name="floor"><static>true</static><link name="link"><collision name="plane">
    <geometry><plane><size>500 500</size></plane></geometry>
  </collision></link></model>
</world></sdf>"""


def seconds(message):
    return message.header.stamp.sec + message.header.stamp.nsec / 1e9


class Trial:
    """One tug, and what Gazebo says of it."""

    def __init__(self, name, folder, y, node):
        (file := folder / f"{name}.yaml").write_text(FOOTPRINTS[name])
        self.hitches = read_footprint(file).hitches
        pose = Transform((0, y, 0))
        self.tug = describe_tug(file, Names(name, name), folder / name, pose=pose)
        for path, mesh in self.tug.files.items():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(mesh)
        self.odometry, self.joints = [], []
        names, seldom = self.tug.names, transport.SubscribeOptions()
        seldom.msgs_per_sec = 20
        node.subscribe(message_type("Odometry"), names.odometry, self.odometry.append)
        node.subscribe(message_type("Model"), names.gz_joints, self.joints.append, seldom)
        self._drive = node.advertise(names.drive, message_type("Twist"))

    def steer(self):
        """Drive a bend to the left and one to the right, and return whether there is more."""
        now = seconds(self.odometry[-1]) if self.odometry and self.joints else 0
        length = max(hitch.drawbar for hitch in self.hitches)
        command = message_type("Twist")()
        if now:
            command.linear.x = speed = min(length, 1.5)
            command.angular.z = speed / (2 * length) * (1 if now < SECONDS / 3 else -1)
        self._drive.publish(command)
        return now < SECONDS

    def hitch_angles(self):
        """Return times, and at each the angle of each hitch."""
        hinges = [j.get("name") for j in self.tug.model.iter("joint") if "hitch" in j.get("name")]
        states = [{j.name: j.axis1.position for j in each.joint} for each in self.joints]
        return [*map(seconds, self.joints)], np.array([[s[n] for n in hinges] for s in states])


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    folder, options = tmp_path_factory.mktemp("tugs"), transport.NodeOptions()
    options.partition = f"simrig-tugs-{os.getpid()}"
    node = transport.Node(options)
    trials = {name: Trial(name, folder, 40 * n, node) for n, name in enumerate(FOOTPRINTS)}
    world = etree.fromstring(WORLD)
    world[0].extend(trial.tug.model for trial in trials.values())
    (folder / "yard.sdf").write_text(xml_text(world))
    env = {**os.environ, "GZ_PARTITION": options.partition}
    try:
        with Program(*GZ_SIM, "-s", "-r", folder / "yard.sdf", env=env):
            wait_until(lambda: not sum(t.steer() for t in trials.values()), "the drive", 240)
    finally:
        for topic in node.subscribed_topics():
            node.unsubscribe(topic)
    return trials


def towed(odometry, hitches):
    """Return times and hitch angles, from dragging each axle towards its pivot in small steps."""
    known = [*map(seconds, odometry)]
    times = np.arange(known[0], known[-1], 0.0002)
    places = [complex(each.pose.position.x, each.pose.position.y) for each in odometry]
    turns = [2 * math.atan2(each.pose.orientation.z, each.pose.orientation.w) for each in odometry]
    axles = np.interp(times, known, places)
    aheads = np.exp(1j * np.interp(times, known, np.unwrap(turns)))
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
    times, seen = trial.hitch_angles()
    fine_times, angles = towed(trial.odometry, trial.hitches)
    expected = np.transpose([np.interp(times, fine_times, each) for each in angles])
    errors = np.abs(seen - expected)[np.less(times, fine_times[-1])]
    assert np.abs(expected).max(axis=0).min() > math.radians(15)
    assert errors.max() < math.radians(1)


@pytest.mark.parametrize("name", [name for name in FOOTPRINTS if name != "stiff"])
def test_a_tug_goes_as_it_is_told(trials, name):
    length = max(hitch.drawbar for hitch in trials[name].hitches)
    twist, speed = trials[name].odometry[-1].twist, min(length, 1.5)
    assert twist.linear.x == pytest.approx(speed, rel=0.02)
    assert twist.angular.z == pytest.approx(-speed / (2 * length), rel=0.02)


def test_a_hitch_stops_at_its_max_angle(trials):
    _, angles = trials["stiff"].hitch_angles()
    assert np.degrees([angles.min(), angles.max()]) == pytest.approx([-10, 10], abs=0.2)
