import io
import random

import numpy as np
import pytest
import trimesh
from PIL import Image

from simrig_core.errors import InputError
from simrig_marine.grid_mesh import mesh_text
from simrig_marine.heightmap import read_heightmap

GREYS = np.array([[0, 51, 102], [153, 204, 255]])


@pytest.fixture
def read(tmp_path):
    def read(pixels, name="a.png", span=None, **options):
        Image.fromarray(pixels).save(tmp_path / name, **options)
        return read_heightmap(tmp_path / name, span)

    return read


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.pgm"])
@pytest.mark.parametrize("pixels", [GREYS.astype("u1"), (257 * GREYS).astype("u2")], ids=[8, 16])
def test_black_and_white_are_the_ends_of_the_span(read, pixels, name):
    z, size, remarks = read(pixels, name, (-8, 2))
    assert z == pytest.approx(np.array([[-8, -6, -4], [-2, 0, 2]]))
    assert (size, remarks) == ((2, 1), [])


def test_floating_point_pixels_are_metres(read):
    assert read(-GREYS.astype("f4"), "a.tif").z == pytest.approx(-GREYS)
    assert "above the water" in read(GREYS.astype("f4"), "a.tif").remarks[0]


def test_a_large_one_is_thinned_and_keeps_its_slope(read):
    z, size, (remark,) = read(np.add.outer(np.arange(600), -np.arange(900)).astype("f4"), "a.tif")
    assert z == pytest.approx(np.add.outer(np.linspace(0, 599, 257), -np.linspace(0, 899, 257)))
    assert size == (899, 599)
    assert "900 x 600 heights are thinned to 257 x 257" in remark


@pytest.mark.parametrize(
    ("pixels", "options", "words"),
    [
        (np.dstack([GREYS, GREYS, 0 * GREYS]).astype("u1"), {}, "must be grey"),
        (GREYS[:1].astype("u1"), {}, "not 3 x 1"),
        (np.where(GREYS, -1, np.nan).astype("f4"), {}, "1 of its pixels have no height"),
        (-GREYS.astype("f4"), {"tiffinfo": {42113: "-255"}}, "1 of its pixels have no height"),
        (-GREYS.astype("f4"), {"span": (0, 1)}, "metres already"),
    ],
)
def test_what_is_no_heightmap_is_refused(read, pixels, options, words):
    with pytest.raises(InputError, match=words):
        read(pixels, "a.tif", **options)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_a_damaged_file_is_read_or_refused(read, tmp_path, name):
    read(GREYS.astype("u2"), name)
    whole, dice, refused = (tmp_path / name).read_bytes(), random.Random(3), 0
    for _ in range(300):
        data = bytearray(whole[: dice.choice([len(whole), dice.randrange(1, len(whole))])])
        data[dice.randrange(len(data))] = dice.randrange(256)
        (tmp_path / name).write_bytes(data)
        try:
            assert np.isfinite(read_heightmap(tmp_path / name, None).z).all()
        except InputError:
            refused += 1
    assert refused


def test_the_first_row_is_to_the_north_and_the_faces_look_up():
    text = mesh_text(np.array([[1.0, 2, 3], [-1, 0, 1]]), (8, 2))
    mesh = trimesh.load(io.StringIO(text), "obj", process=False)
    assert [4, 1, 3] in mesh.vertices.tolist()
    normal = np.array([-0.25, -1, 1]) / np.linalg.norm([-0.25, -1, 1])
    assert mesh.face_normals == pytest.approx(np.tile(normal, (4, 1)))
    assert mesh.vertex_normals == pytest.approx(np.tile(normal, (6, 1)), abs=0.01)
