import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from simrig_core.box_volume import Box
from simrig_core.transforms import Transform
from simrig_marine.hydrostatics import Hull

PONTOONS = [Box((0.027, y, 0.059), (1.05, 0.18, 0.18)) for y in (0.361, -0.361)]
HULL = Hull(PONTOONS, 1025 * 9.8)
CALM = (0, 0, 0)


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
        assert np.ravel(HULL.wrench(pose, CALM)) == pytest.approx(pressure_wrench(pose), abs=0.1)


@pytest.mark.parametrize(("yaw", "breadth"), [(0, 0.18), (np.pi / 2, 1.05)])
@pytest.mark.parametrize(("z", "freeboard"), [(1, 0.18), (-0.049, 0.1), (-1, 0)])
def test_the_wind_pushes_on_what_is_above_water(yaw, breadth, z, freeboard):
    pose = Transform.from_xyz_rpy((0, 0, z), (0, 0, yaw))
    force, torque = np.subtract(HULL.wrench(pose, (10, 0, 0)), HULL.wrench(pose, CALM))
    push = 0.5 * 1.225 * 10**2 * 2 * breadth * freeboard
    assert force == pytest.approx((push, 0, 0), abs=1e-9)
    assert torque[1] == pytest.approx(push * (0.149 - freeboard / 2), abs=1e-9)
