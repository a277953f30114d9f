import math

import numpy as np
import pytest
import trimesh
from PIL import Image

from simrig_core.xml_reader import parse_xml
from simrig_walker.body import Body
from simrig_walker.ground import HEIGHTMAP_MARGIN, standing_height

BODY = Body(radius=0.2, height=1.75, mass=70)


def model(shape, pose="0 0 0 0 0 0"):
    collision = f"<collision><geometry>{shape}</geometry></collision>"
    return f'<model><pose degrees="true">{pose}</pose><link>{collision}</link></model>'


def slab(low, high):
    return model(f"<box><size>4 4 {high - low}</size></box>", f"0 0 {(low + high) / 2} 0 0 0")


def height(*models, x=0, y=0):
    return standing_height(parse_xml(f"<world>{''.join(models)}</world>", "world"), x, y, BODY)


PLANE = model("<plane/>")


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        pytest.param([], 0, id="no ground"),
        pytest.param([PLANE], 0, id="plane"),
        pytest.param([slab(-4, -3)], -3, id="low floor"),
        pytest.param([PLANE, slab(0, 0.5)], 0.5, id="platform"),
        pytest.param([PLANE, slab(-3, 3)], 3, id="sunken block"),
        pytest.param([PLANE, slab(2.5, 2.7)], 0, id="under a roof"),
        pytest.param([PLANE, slab(0.7, 0.8)], 0.8, id="no room under a table"),
        pytest.param([slab(-4, -3), slab(-0.1, 0.1)], 0.1, id="above a cellar"),
        pytest.param([model("<sphere><radius>2</radius></sphere>")], 2, id="sphere"),
        pytest.param([model("<cylinder><length>3</length></cylinder>")], 1.5, id="cylinder"),
        pytest.param([PLANE, model("<mesh><uri>gone.obj</uri></mesh>")], 0, id="unreadable mesh"),
    ],
)
def test_it_stands_on_the_floor_nearest_to_zero_that_has_room(models, expected):
    assert height(*models) == pytest.approx(expected, abs=0.001)


def test_what_is_beside_the_start_does_not_count():
    assert height(PLANE, slab(0, 1), x=2.5) == 0


@pytest.mark.parametrize("shape", ["<plane/>", "<box><size>9 9 1e-5</size></box>"])
def test_on_a_slope_the_ball_just_touches(shape):
    slope = math.radians(20)
    centre = height(model(shape, "0 0 0 0 -20 90"), x=1, y=2) + BODY.radius
    assert centre * math.cos(slope) - 2 * math.sin(slope) == pytest.approx(BODY.radius, abs=1e-4)


def test_it_stands_on_a_scaled_mesh_above_a_plane(tmp_path):
    trimesh.Trimesh([(-1, -1, 2), (2, -1, 2), (-1, 2, 2)], [(0, 1, 2)]).export(tmp_path / "a.stl")
    mesh = f"<mesh><uri>{tmp_path}/a.stl</uri><scale>1 1 1.5</scale></mesh>"
    assert height(PLANE, model(mesh)) == pytest.approx(3)


def test_a_heightmaps_first_row_is_north_and_its_first_column_west(tmp_path):
    pixels = np.full((9, 9), 50, "u1")
    pixels[:4, 5:] = 200
    Image.fromarray(pixels).save(tmp_path / "a.png")
    terrain = model(f"<heightmap><uri>{tmp_path}/a.png</uri><size>8 8 2</size></heightmap>")
    heights = [height(PLANE, terrain, x=x, y=y) for x, y in [(3, 3), (-3, 3), (3, -3)]]
    assert np.subtract(heights, HEIGHTMAP_MARGIN) == pytest.approx([2, 0.5, 0.5])
    assert height(PLANE, terrain, x=5) == 0
