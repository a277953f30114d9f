import numpy as np
import pytest
import trimesh

from simrig_core.errors import InputError
from simrig_footprint import OccupancyMap
from simrig_footprint.walls import merged_rectangles, raise_walls


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9, 1])
def test_rectangles_cover_each_blocked_cell_once_and_no_other(share):
    blocked = np.random.default_rng(1).random((23, 31)) < share
    covered = np.zeros(blocked.shape, int)
    for left, low, right, high in merged_rectangles(blocked):
        covered[low:high, left:right] += 1
    assert (covered == blocked).all()


def test_a_room_is_four_walls():
    room = np.pad(np.zeros((50, 80), bool), 2, constant_values=True)
    assert len(merged_rectangles(room)) == 4


def test_the_mesh_has_the_occupied_cells_volume_centre_and_outside(tmp_path):
    cells = np.random.default_rng(2).choice([-1, 0, 100], (20, 30))
    raise_walls(OccupancyMap(cells, 0.1), 1.5, tmp_path)
    mesh = trimesh.load_mesh(tmp_path / "walls.obj", process=False)
    rows, columns = np.nonzero(occupied := cells == 100)
    assert mesh.volume == pytest.approx(len(rows) * 0.1**2 * 1.5)
    centre = (0.1 * (columns.mean() + 0.5), 0.1 * (rows.mean() + 0.5), 0.75)
    assert mesh.center_mass == pytest.approx(centre)
    edges = sum(np.count_nonzero(np.diff(np.pad(occupied, 1), axis=axis)) for axis in (0, 1))
    assert mesh.area == pytest.approx(edges * 0.1 * 1.5 + 2 * len(rows) * 0.1**2)


def test_an_empty_map_has_no_walls_and_a_speckled_one_is_refused(tmp_path):
    assert raise_walls(OccupancyMap([[0]], 1), 2, tmp_path).model.find(".//collision") is None
    with pytest.raises(InputError, match="80000 walls"):
        raise_walls(OccupancyMap(np.indices((400, 400)).sum(axis=0) % 2 * 100, 1), 2, tmp_path)
