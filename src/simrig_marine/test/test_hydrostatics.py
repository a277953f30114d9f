import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from simrig_core.box_volume import Box
from simrig_core.transforms import Transform
from simrig_marine.drag import Drag
from simrig_marine.propellers import Propeller, Propellers
from simrig_marine.sea.sea import Sea
from simrig_marine.sea.weather import Weather
from simrig_marine.thrusters import Thruster
from simrig_marine.vessel import Vessel
from simrig_systems.motion import Motion

PONTOONS = [Box((0.027, y, 0.059), (1.05, 0.18, 0.18)) for y in (0.361, -0.361)]
CALM = (0, 0, 0)


def wrench(pose, wind, propellers=None):
    vessel = Vessel(PONTOONS, 1025, 9.8, 14.5, None, propellers or Propellers([], 0))
    return vessel.wrench(Motion(pose), Sea(Weather(wind)), 0, 0.002)


def pressure_wrench(pose):
    """Integrate the water's pressure over the faces, which needs no volume or centroid."""
    turn = Rotation.from_quat(pose.rotation)
    steps = (np.arange(150) + 0.5) / 150 - 0.5
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    force, torque = np.zeros(3), np.zeros(3)
    for box in PONTOONS:
        for axis in range(3):
            for side in (-1, 1):
                arms = turn.apply(box.centre + np.insert(grid, axis, side / 2, axis=1) * box.size)
                depths = np.maximum(0, -pose.position[2] - arms[:, 2])
                patch = turn.apply(np.eye(3)[axis]) * side * box.volume / box.size[axis] / len(grid)
                pushes = -1025 * 9.8 * np.outer(depths, patch)
                force += pushes.sum(axis=0)
                torque += np.cross(arms, pushes).sum(axis=0)
    return [*force, *torque]


def test_buoyancy_equals_the_pressure_on_the_faces_at_any_attitude():
    dice = np.random.default_rng(5)
    for _ in range(10):
        pose = Transform.from_xyz_rpy(dice.uniform(-0.2, 0.1, 3), dice.uniform(-3, 3, 3))
        assert np.ravel(wrench(pose, CALM)) == pytest.approx(pressure_wrench(pose), abs=0.1)


@pytest.mark.parametrize(("yaw", "breadth"), [(0, 0.18), (np.pi / 2, 1.05)])
@pytest.mark.parametrize(("z", "freeboard"), [(1, 0.18), (-0.049, 0.1), (-1, 0)])
def test_the_wind_pushes_on_what_is_above_water(yaw, breadth, z, freeboard):
    pose = Transform.from_xyz_rpy((0, 0, z), (0, 0, yaw))
    force, torque = np.subtract(wrench(pose, (10, 0, 0)), wrench(pose, CALM))
    push = 0.5 * 1.225 * 10**2 * 2 * breadth * freeboard
    assert force == pytest.approx((push, 0, 0), abs=1e-9)
    assert torque[1] == pytest.approx(push * (0.149 - freeboard / 2), abs=1e-9)


@pytest.mark.parametrize(("depth", "share"), [(0.2, 1), (0.025, 0.75), (0, 0.5), (-0.05, 0)])
def test_a_propeller_works_as_far_as_it_is_wet(depth, share):
    propellers = Propellers([Propeller(Thruster((0, 0, -0.5), (1, 0, 0), 40, -20, 0), 0.1, 0)], 0)
    propellers.command(0, 99)
    force, _ = wrench(Transform((0, 0, 0.5 - depth)), CALM, propellers)
    assert force[0] == pytest.approx(40 * share)


def test_no_blow_makes_the_drag_turn_the_motion_round():
    drag = Drag(CALM, [0] * 6, [-90] * 6, [0] * 6, [2] * 6)
    assert drag.wrench([1, -500, 0, 0, 0, 0], 0.004)[:2] == pytest.approx([-90, 2 * 500 / 0.004])
