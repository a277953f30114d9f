"""Force-torque and contact sensors, magnetometers and barometers, against hand calculations."""

import math

import numpy as np
import pytest
from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import FluidPressure, MagneticField
from simrig_msgs.msg import Contacts

from simrig_ros.client import Client
from simrig_ros.conversions import to_seconds
from simrig_tests.tf import TfTree

G = 9.8
BASE, BOOM, CRATE = 10.0, 2.0, 3.0
"""Kilograms."""
QUARTER = math.pi / 2
NOISE = '<noise type="gaussian"><stddev>{}</stddev></noise>'


def link(name, mass, size, centre="0 0 0"):
    origin = f'<origin xyz="{centre}"/>'
    return f"""<link name="{name}"><inertial>{origin}<mass value="{mass}"/>
      <inertia ixx="0.1" iyy="0.1" izz="0.1"/></inertial>
      <collision>{origin}<geometry><box size="{size}"/></geometry></collision></link>"""


def sensor(name, kind, content=""):
    return f'<sensor name="{name}" type="{kind}"><update_rate>50</update_rate>{content}</sensor>'


def gauge(name, settings, pose="0 0 0 0 0 0"):
    return sensor(
        name, "force_torque", f"<pose>{pose}</pose><force_torque>{settings}</force_torque>"
    )


# The boom's x axis is the base's y, and its centre is 0.3 m along it, 0.5 m above the ground.
CRANE = f"""<robot name="crane">
  {link("base", BASE, "2 2 0.2")}{link("boom", BOOM, "0.4 0.4 0.1", "0.3 0 0")}
  <joint name="wrist" type="fixed"><parent link="base"/><child link="boom"/>
    <origin xyz="0 0 0.4" rpy="0 0 {QUARTER}"/></joint>
  <gazebo reference="wrist">
    {gauge("in_parent", "<frame>parent</frame>")}
    {gauge("turned", "<frame>sensor</frame>", f"0.1 0.2 0 {QUARTER} 0 {QUARTER}")}
    {gauge("reaction", "<measure_direction>parent_to_child</measure_direction>")}
    {gauge("noisy", f"<force><z>{NOISE.format(0.5)}</z></force>")}
  </gazebo>
  <gazebo><plugin name="ft" filename="libgazebo_ros_ft_sensor.so">
    <jointName>wrist</jointName><topicName>ft</topicName><updateRate>50</updateRate>
  </plugin></gazebo>
  <gazebo reference="base">
    {sensor("sole", "contact", "<contact><collision>base_collision</collision></contact>")}
    <sensor name="tray" type="contact"><update_rate>10</update_rate>
      <contact><collision>base_fixed_joint_lump__boom_collision_1</collision></contact>
      <plugin name="bumper" filename="libgazebo_ros_bumper.so"/></sensor>
    {sensor("compass", "magnetometer", f"<pose>0 0 0 0 0 {QUARTER}</pose>")}
    {sensor("shaky", "magnetometer", f"<magnetometer><x>{NOISE.format(1e-6)}</x></magnetometer>")}
    {sensor("baro", "air_pressure", "<pose>0 0 9.9 0 0 0</pose>")}
    <sensor name="alpine" type="air_pressure"><update_rate>50</update_rate><air_pressure>
      <reference_altitude>1999.9</reference_altitude><pressure>{NOISE.format(3)}</pressure>
    </air_pressure></sensor>
  </gazebo>
</robot>"""
SCENARIO = f"""
version: 2
robots:
  - {{name: crane, kind: robot, model: crane.urdf, hold: false, pose: [0, 0, 0.1]}}
objects:
  - {{name: crate, box: [0.2, 0.2, 0.2], mass: {CRATE}, pose: [5, 0, 0.1]}}
  - {{name: mat, model: mat.sdf, pose: [5, 5, 0.05]}}
"""
MAT = f"""<sdf version="1.9"><model name="mat"><link name="pad">
  <collision name="pad"><geometry><box><size>1 1 0.1</size></box></geometry></collision>
  {sensor("feel", "contact", "<contact><collision>pad</collision></contact>")}
</link></model></sdf>"""
ON_THE_BOOM = (0, 0.3, 0.65)


@pytest.fixture(scope="module")
def shared(start_shared_sim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("crane")
    for name, text in (("crane.urdf", CRANE), ("mat.sdf", MAT), ("crane.yaml", SCENARIO)):
        (folder / name).write_text(text)
    return start_shared_sim(folder / "crane.yaml", rosbridge=False, seed=3)


@pytest.fixture
def sim(shared):
    shared.reset()
    return shared


@pytest.fixture(scope="module")
def ros(shared):
    with Client(shared.domain_id) as client:
        yield client


def read(sim, name):
    return sim.robot().sensor(name).read().data


def heard(sim, ros, topic, kind):
    """Step until a message comes that has the present time, and return it."""
    with ros.listen(topic, kind) as listener:
        sim.run_until(lambda: listener.count, timeout=600, every=0.1)
        sim.step(seconds=0.1)
        return listener.latest(lambda m: to_seconds(m.header.stamp) == pytest.approx(sim.time))


def xyz(vector):
    return vector.x, vector.y, vector.z


def test_a_launch_and_each_reset_give_the_same_samples_from_the_first_step_on(shared):
    def episode():
        samples = []
        for steps in (1, 19, 85):
            shared.step(steps)
            for name in shared.robot().sensors:
                stamp, data = shared.robot().sensor(name).read()
                parts = [data[f] for f in ("force", "torque") if f in (data.dtype.names or ())]
                samples += [stamp, *np.ravel(parts or data)]
        return samples

    first = episode()
    for _ in range(2):
        shared.reset()
        assert episode() == pytest.approx(first, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "force", "torque"),
    [
        ("wrist", (0, 0, -1), (0, 0.3, 0)),
        ("reaction", (0, 0, 1), (0, -0.3, 0)),
        ("in_parent", (0, 0, -1), (-0.3, 0, 0)),
        # Its x, y and z are the boom's y, z and x. The weight acts at (0.2, -0.2, 0) from it.
        ("turned", (0, -1, 0), (0.2, 0, 0.2)),
    ],
)
def test_a_joint_bears_the_weight_beyond_it(sim, ros, name, force, torque):
    message = heard(sim, ros, "/crane/" + name.replace("wrist", "ft"), WrenchStamped)
    data = read(sim, name)
    assert data.force / (BOOM * G) == pytest.approx(force, abs=1e-3)
    assert data.torque / (BOOM * G) == pytest.approx(torque, abs=1e-3)
    assert [*xyz(message.wrench.force), *xyz(message.wrench.torque)] == [*data.force, *data.torque]
    # By TF, it is the same wrench in the world, whichever frame it is given in.
    with TfTree(ros) as tree:
        pose = tree.world_pose(message.header.frame_id)
    force, torque = (np.subtract(pose.apply(v), pose.position) for v in (data.force, data.torque))
    about_origin = (torque + np.cross(pose.position, force)) * np.sign(-force[2])
    assert about_origin == pytest.approx((-0.3 * BOOM * G, 0, 0), abs=0.02)


def test_contacts_bear_the_weight_and_say_when_they_end(sim, ros):
    assert heard(sim, ros, "/crane/bumper_states", Contacts).contacts == []
    sim.set_pose("crate", ON_THE_BOOM)
    sim.step(seconds=0.5)
    message = heard(sim, ros, "/crane/bumper_states", Contacts)
    tray, sole = read(sim, "tray"), read(sim, "sole")
    assert tray.force.sum(axis=0) == pytest.approx((0, 0, -CRATE * G), abs=0.03)
    assert sole.force.sum(axis=0) == pytest.approx((0, 0, (BASE + BOOM + CRATE) * G), abs=0.1)
    assert tray.normal[:, 2] == pytest.approx(-1)
    assert sole.normal[:, 2] == pytest.approx(1)
    assert tray.position[:, 2] == pytest.approx(0.55, abs=1e-3)
    assert (set(tray.other_model), set(sole.other_model)) == ({"crate"}, {"ground_plane"})
    assert read(sim, "wrist").force[2] == pytest.approx(-(BOOM + CRATE) * G, rel=1e-3)
    assert message.header.frame_id == "world"
    assert [xyz(each.force) for each in message.contacts] == list(map(tuple, tray.force))
    assert {(each.collision, each.other_model) for each in message.contacts} == {
        ("boom_collision", "crate")
    }
    sim.set_pose("crate", (5, 0, 0.1))
    sim.step(seconds=0.1)
    assert len(read(sim, "tray")) == 0


def test_a_tap_between_two_samples_is_in_the_next(sim):
    sim.step(110)
    sim.set_pose("crate", (0, 0.3, 0.6499))
    sim.step(5)
    sim.set_pose("crate", (5, 0, 0.1))
    sim.step(85)
    assert set(read(sim, "tray").other_model) == {"crate"}
    sim.step(100)
    assert len(read(sim, "tray")) == 0


def test_a_touched_model_may_be_deleted_in_a_pause(sim):
    sim.set_pose("crate", ON_THE_BOOM)
    sim.step(seconds=0.2)
    assert len(read(sim, "tray"))
    sim.delete("crate")
    sim.step(seconds=0.1)
    assert len(read(sim, "tray")) == 0 < len(read(sim, "sole"))


def test_a_deleted_model_feels_again_after_a_reset(sim, ros):
    sim.step(seconds=0.2)
    sim.delete("mat")
    sim.reset()
    message = heard(sim, ros, "/mat/feel", Contacts)
    assert sum(each.force.z for each in message.contacts) > 0


def test_a_magnetometer_reads_the_worlds_field_in_its_own_axes(sim, ros):
    message = heard(sim, ros, "/crane/compass", MagneticField)
    x, y, z = 5.5645e-6, 22.8758e-6, -42.3884e-6  # SDF's default.
    assert read(sim, "compass") == pytest.approx((y, -x, z), rel=1e-4)
    assert xyz(message.magnetic_field) == tuple(read(sim, "compass"))
    with TfTree(ros) as tree:
        assert tree.world_pose(message.header.frame_id).rpy[2] == pytest.approx(QUARTER, abs=1e-4)


def test_a_barometer_reads_the_standard_atmosphere(sim, ros):
    message = heard(sim, ros, "/crane/alpine", FluidPressure)
    assert read(sim, "baro") == pytest.approx(101_325 - 1.225 * 9.80665 * 10, abs=0.1)
    assert (message.fluid_pressure, message.variance) == (read(sim, "alpine"), 9)
    assert message.header.frame_id == "crane/base"


def test_noise_has_its_mean_and_spread(sim):
    sim.step(seconds=0.2)
    rows = []
    for _ in range(200):
        sim.step(20)
        rows.append((read(sim, "noisy").force[2], read(sim, "shaky")[0], read(sim, "alpine")))
    spread = np.array((0.5, 1e-6, 3))
    assert np.std(rows, axis=0) == pytest.approx(spread, rel=0.15)
    # The 1976 standard atmosphere has 79,501 Pa at 2,000 m.
    assert np.all(np.abs(np.mean(rows, axis=0) - (-BOOM * G, 5.5645e-6, 79_501.4)) < spread / 4)


HOIST = f"""<robot name="hoist">
  {link("base", BASE, "0.2 0.2 0.2")}{link("boom", BOOM, "0.2 0.1 0.1", "0.3 0 0")}
  <joint name="luff" type="continuous"><parent link="base"/><child link="boom"/>
    <axis xyz="0 1 0"/></joint>
  <gazebo reference="luff">{gauge("luff", "")}</gazebo>{{}}</robot>"""
BOLT = f"""<link name="world"/>
  <joint name="bolt" type="fixed"><parent link="world"/><child link="base"/></joint>
  <gazebo reference="bolt">{gauge("bolt", "")}</gazebo>"""
HOISTS = """
version: 2
robots:
  - {name: posed, kind: robot, model: held.urdf, pose: [0, 0, 1]}
  - {name: driven, kind: robot, model: held.urdf, pose: [0, 1, 1], motors: true}
  - {name: bolted, kind: robot, model: bolted.urdf, pose: [0, 2, 1]}
"""


def test_the_joints_of_a_held_or_bolted_robot_bear_their_load(start_sim, tmp_path):
    (tmp_path / "held.urdf").write_text(HOIST.format(""))
    (tmp_path / "bolted.urdf").write_text(HOIST.format(BOLT))
    (tmp_path / "hoists.yaml").write_text(HOISTS)
    sim = start_sim(tmp_path / "hoists.yaml", rosbridge=False)
    for _ in range(2):
        sim.step(seconds=0.5)
        for name in sim.robots:
            data = sim.robot(name).sensor("luff").read().data
            expected = np.multiply((0, 0, -1, 0, 0.3, 0), BOOM * G)
            assert (*data.force, *data.torque) == pytest.approx(expected, abs=0.01), name
        bolt = sim.robot("bolted").sensor("bolt").read().data
        assert bolt.force == pytest.approx((0, 0, -(BASE + BOOM) * G), abs=0.01)
        sim.reset()
