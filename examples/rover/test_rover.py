import pytest
from drive import ROVER, approach

LIDAR_X = 0.1  # Metres ahead of the axle.


@pytest.mark.parametrize("wall", [1.0, 2.5])
def test_it_stops_short_of_a_wall(start_sim, wall):
    sim = start_sim(ROVER, hold=False)
    sim.spawn("wall", box=(0.2, 2, 0.5), pose=(wall + 0.1, 0), static=True)
    approach(sim, gap=0.5)
    x, y, _ = sim.robot().pose.position
    assert wall - (x + LIDAR_X) == pytest.approx(0.5, abs=0.02)
    assert y == pytest.approx(0, abs=0.01)
