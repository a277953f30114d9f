"""Hulls in waves, wind and current: a boat, a submersible, and a user's own raft."""

import math

import numpy as np
import pytest
from geometry_msgs.msg import Vector3
from sensor_msgs.msg import FluidPressure
from simrig_msgs.msg import SeaState
from simrig_msgs.srv import SetWeather

import simrig
from simrig_bringup.installed import shipped
from simrig_core.transforms import Transform
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_tests.sailing import NO_PING, archimedes, boat_config, draft_at, time_of

RAFT = """
<plugin filename="gz-sim-buoyancy-system" name="gz::sim::systems::Buoyancy">
  <graded_buoyancy><default_density>1000</default_density><density_change>
    <above_depth>0</above_depth><density>0</density></density_change></graded_buoyancy>
</plugin>
<model name="raft"><pose>0 20 0.1 0 0 0</pose><link name="hull">
  <inertial><mass>400</mass><inertia><ixx>140</ixx><iyy>140</iyy><izz>270</izz></inertia></inertial>
  <collision name="c"><geometry><box><size>2 2 0.4</size></box></geometry></collision></link>
  <plugin filename="gz-sim-hydrodynamics-system" name="gz::sim::systems::Hydrodynamics">
    <link_name>hull</link_name>
    <xU>-600</xU><yV>-600</yV><zW>-3000</zW><kP>-1000</kP><mQ>-1000</mQ><nR>-500</nR>
  </plugin>
</model></world>"""
SCENARIO = """world: lake.sdf
robots:
  - {name: boat, kind: boat, config: boat.yaml, pose: [0, 0]}
  - {name: rov, kind: boat, config: bluerov2, pose: [200, 0, -3]}
"""


@pytest.fixture(scope="module")
def shared(start_shared_sim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sea")
    boat_config(folder / "boat.yaml", parts=NO_PING)
    world = shipped("worlds", "water.world").read_text().replace("0.002<", "0.004<")
    (folder / "lake.sdf").write_text(world.replace("</world>", RAFT))
    (folder / "sea.yaml").write_text(SCENARIO)
    return start_shared_sim(folder / "sea.yaml", camera=False, rosbridge=False, seed=3)


@pytest.fixture
def sim(shared):
    shared.reset()
    return shared


@pytest.fixture(scope="module")
def ros(shared):
    with Client(shared.domain_id) as client:
        yield client


def watch(sim, seconds, read, count=40):
    """Return the times and what `read` gives at them."""
    rows = []
    for _ in range(count):
        sim.step(seconds=seconds / count)
        rows.append((sim.time, *np.atleast_1d(read())))
    return np.array(rows).T


def amplitude(times, values, period):
    angles = math.tau * times / period
    basis = np.column_stack((np.cos(angles), np.sin(angles), np.ones_like(times), times))
    return math.hypot(*np.linalg.lstsq(basis, values)[0][:2])


def height_of(sim, model, point=(0, 0, 0)):
    return Transform(*sim.pose(model)).apply(point)[2]


@pytest.mark.parametrize("period", [1.3, 2, 4])
def test_heave_in_swell_is_that_of_the_closed_form(sim, period):
    """A hull that feels the water's acceleration and velocity too follows the mean surface."""
    sim.set_weather(swell=(0.02, period))
    sim.step(seconds=5)
    times, boat, raft = watch(
        sim, period, lambda: (height_of(sim, "boat", (0.027, 0, 0)), height_of(sim, "raft"))
    )
    waves = math.tau / period**2 / 9.81  # In a metre.
    for heights, length in ((boat, 1.05), (raft, 2)):
        expected = 0.01 * abs(np.sinc(waves * length))
        if length == 2:  # The raft's own drag plugin is told of the water at its origin alone.
            w = math.tau / period
            spring, damper = 1000 * 9.8 * 4 - 400 * w**2, 3000j * w
            expected = 0.01 * abs((spring * np.sinc(waves * 2) + damper) / (spring + damper))
        assert amplitude(times, heights, period) == pytest.approx(expected, rel=0.05)


def test_a_submersible_goes_round_with_the_water_at_its_depth_and_stays_there(sim):
    sim.set_weather(swell=(1, 4))
    sim.step(seconds=4)
    gauge = sim.robot("rov").sensor("gauge")
    times, z = watch(sim, 12, lambda: height_of(sim, "rov", (0, 0, 0.178)), 60)
    share = math.exp((math.tau / 4) ** 2 / 9.81 * z.mean())
    assert amplitude(times, z, 4) == pytest.approx(0.5 * share, rel=0.05)
    assert z[:20].mean() == pytest.approx(z[-20:].mean(), abs=0.02)
    # It moves with the water, in which the pressure does not change.
    times, depths = watch(sim, 4, lambda: gauge.read().data, 20)
    assert amplitude(times, depths, 4) < 0.1 * 0.5 * share


def test_the_depth_sensor_gives_metres_and_pascals(sim, ros):
    rov = sim.robot("rov")
    sim.step(seconds=0.1)
    depth = -rov.link_pose("gauge").position[2]
    assert rov.sensor("gauge").read() == (0.1, pytest.approx(depth, abs=1e-6))
    with ros.listen("/rov/gauge/pressure", FluidPressure) as listener:
        sim.run()
        message = listener.next()
    assert message.fluid_pressure == pytest.approx(101_325 + 1025 * 9.8 * depth, abs=50)
    assert message.header.frame_id == "rov/gauge"


def test_in_sea_state_6_all_stays_finite_and_the_boat_on_the_surface(sim):
    sim.set_weather(sea_state=6, wind=(20, 5), gusts=4)
    sim.robot("boat").drive(3, 0.2)

    def read():
        x, y, z = sim.pose("boat").position
        others = (*sim.pose("rov").position, *sim.pose("raft").position)
        return z, sim.sea_level(x, y), *others

    _, z, level, *others = watch(sim, 25, read, 100)
    assert np.isfinite(others).all()
    assert np.ptp(level) > 3
    assert z == pytest.approx(level, abs=0.2)


def test_current_and_wind_change_during_a_run_until_a_reset(sim):
    sim.set_weather(current=(0, 0.4))
    assert sim.weather.current == (0, 0.4, 0)
    sim.step(seconds=5)
    for model in ("boat", "rov", "raft"):
        assert sim.velocity(model).linear == pytest.approx((0, 0.4, 0), abs=0.015)
    sim.reset()
    assert sim.weather == simrig.Weather()
    sim.set_weather(wind=12)
    sim.step(seconds=8)
    air = 0.5 * 1.225 * 2 * 0.18 * (0.18 - archimedes(14.208))
    expected = 12 / (1 + math.sqrt(8.94 / air))
    assert sim.velocity("boat").linear[0] == pytest.approx(expected, rel=0.02)
    assert np.linalg.norm(sim.velocity("raft").linear) < 1e-3


def test_the_topic_has_the_surface_that_the_service_asked_for(sim, ros):
    with ros.listen("/sea/state", SeaState, qos.LATCHED) as states:
        refusal = ros.call("/sea/set", SetWeather, waves=[9.0, 2.0])
        assert (refusal.success, "steeper waves break" in refusal.message) == (False, True)
        assert ros.call("/sea/set", SetWeather, waves=[0.6, 4.0, 1.0], wind=[2.0]).success
        sim.run_until(lambda: sim.weather.waves.height, 5)
        state = states.latest(lambda state: state.waves[0] == 0.6)
        assert state.wind == Vector3(x=2.0)
        for seconds in (1, 3):  # While it grows, and afterwards.
            sim.step(seconds=seconds)
            x, y, _ = sim.pose("boat").position
            done = min(1, (sim.time - time_of(state)) / state.fade)
            size = done * np.array(state.amplitude) + (1 - done) * np.array(state.earlier_amplitude)
            angles = np.array([state.wave_number_x, state.wave_number_y, state.frequency]).T
            level = size @ np.cos(angles @ (x, y, -sim.time) + state.phase)
            assert sim.sea_level(x, y) == pytest.approx(level, abs=1e-9)
            keels = [
                (0.027 + along, side, -0.031) for along in (-0.3, 0.3) for side in (-0.361, 0.361)
            ]
            x, y, z = np.array([Transform(*sim.pose("boat")).apply(each) for each in keels]).T
            assert np.mean(sim.sea_level(x, y) - z) == pytest.approx(archimedes(14.208), abs=0.008)
            assert abs(level) > 0.01
        sim.reset()
        states.latest(lambda state: not state.amplitude)


def test_in_the_air_there_is_no_thrust_and_no_drag_of_water(sim):
    sim.set_pose("boat", (0, 0, 8), linear=(0, 1, 0))
    sim.robot("boat").command({"motor_port": 1, "motor_stbd": 1})
    sim.step(seconds=0.5)
    assert sim.velocity("boat").linear == pytest.approx((0, 1, -4.9), abs=0.1)
    sim.step(seconds=4)
    assert sim.velocity("boat").linear[0] > 2
    sim.reset()
    sim.step(seconds=1)
    assert draft_at(sim.pose("boat")) == pytest.approx(archimedes(14.208), abs=0.001)


def test_a_submersible_cannot_fly_and_a_beached_boat_stops(sim):
    sim.set_pose("boat", (-52, 0, 0), (0, 0, 1, 0))
    sim.robot("boat").command({"motor_port": 1, "motor_stbd": 1})
    sim.robot("rov").drive(up=2)
    sim.step(seconds=10)
    assert np.linalg.norm(sim.velocity("boat").linear) < 0.01
    assert -62 < sim.pose("boat").position[0] < -58
    assert -0.25 < sim.pose("rov").position[2] < -0.1


def test_gazebo_reported_no_error(sim):
    assert not [line for line in sim.log.splitlines() if "[Err]" in line or "Traceback" in line]
