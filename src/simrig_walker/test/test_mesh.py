import math

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from simrig_core.errors import InputError
from simrig_walker import mesh as mesh_module
from simrig_walker.mesh import read_mesh

BOUNDS = np.array([[3, -1, 5], [3.4, -0.4, 6.8]])


def box():
    """A box of 0.4 x 0.6 x 1.8, far from the origin."""
    return trimesh.creation.box(bounds=BOUNDS)


def saved(folder, name, content):
    path = folder / name
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        content.export(path)
    return path


@pytest.mark.parametrize("name", ["a.stl", "a.obj", "a.ply", "a.dae", "a.glb", "a.gltf", "A b.STL"])
def test_the_written_mesh_stands_on_the_origin_at_its_scaled_size(tmp_path, name):
    mesh = read_mesh(saved(tmp_path, name, box()), scale=0.5, up="z")
    assert mesh.size == pytest.approx((0.2, 0.3, 0.9), abs=1e-6)
    written = trimesh.load(mesh.write(tmp_path), force="mesh")
    assert written.bounds == pytest.approx(np.array([[-0.1, -0.15, 0], [0.1, 0.15, 0.9]]), abs=1e-6)


@pytest.mark.parametrize(
    ("up", "facing", "nose"),
    [
        ("z", 0, (1, 0, 0)),
        ("y", 0, (0, 0, 1)),
        ("x", 0, (0, 1, 0)),
        ("z", -math.pi / 2, (0, -1, 0)),
    ],
)
def test_the_up_axis_points_up_and_the_nose_forward(tmp_path, up, facing, nose):
    top, nose = np.eye(3)["xyz".index(up)], np.array(nose)
    left = np.cross(top, nose)
    shape = trimesh.PointCloud([(0, 0, 0), nose, 2 * left, 3 * top]).convex_hull
    [part] = read_mesh(saved(tmp_path, "a.stl", shape), up=up, facing=facing).parts
    corners = {tuple(corner) for corner in (part.vertices + np.array([0.5, 1, 0])).round(6)}
    assert corners == {(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)}
    assert part.volume == pytest.approx(1)  # Not turned inside out.


def test_gltf_is_y_up_and_its_nodes_place_its_parts(tmp_path):
    scene = trimesh.Scene()
    cube = trimesh.creation.box((0.4, 0.4, 0.4))
    for height in (0, 1):
        scene.add_geometry(
            cube, transform=trimesh.transformations.translation_matrix((0, height, 0))
        )
    assert read_mesh(saved(tmp_path, "a.glb", scene)).size == pytest.approx((0.4, 0.4, 1.4))


@pytest.mark.parametrize(
    ("up", "size"), [("Z_UP", (0.04, 0.06, 0.18)), ("Y_UP", (0.18, 0.04, 0.06))]
)
def test_colladas_unit_and_up_axis_are_honoured(tmp_path, up, size):
    stated = f'<unit meter="0.1"/><up_axis>{up}</up_axis>'.encode()
    content = box().export(file_type="dae").replace(b"<up_axis>Y_UP</up_axis>", stated)
    assert read_mesh(saved(tmp_path, "a.dae", content)).size == pytest.approx(size, abs=1e-6)


def test_colours_and_textures_are_kept(tmp_path):
    painted, plain, green = box(), box(), box()
    green.visual.face_colors = (0, 255, 0, 255)
    material = trimesh.visual.material.PBRMaterial
    texture = material(name="../coat", baseColorTexture=Image.new("RGB", (2, 2), (255, 0, 0)))
    painted.visual = trimesh.visual.TextureVisuals(uv=np.zeros((8, 2)), material=texture)
    plain.visual = trimesh.visual.TextureVisuals(
        material=material(baseColorFactor=(0, 0, 255, 255))
    )
    (out := tmp_path / "out").mkdir()
    read_mesh(saved(tmp_path, "a.glb", trimesh.Scene([painted, plain, green]))).write(out)
    [materials], [image] = out.glob("*.mtl"), out.glob("*.png")
    assert f"map_Kd {image.name}" in materials.read_text()
    assert Image.open(image).getpixel((0, 0))[:3] == (255, 0, 0)
    colours = [line.split()[1:] for line in materials.read_text().splitlines() if line[:2] == "Kd"]
    assert sorted(np.array(colours, dtype=float).tolist()) == [[0, 0, 1], [0, 1, 0], [1, 1, 1]]
    assert {path.name for path in tmp_path.iterdir()} == {"a.glb", "out"}


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.fbx", b"", "unknown mesh format 'fbx'.*valid: dae, glb"),
        ("a.stl", b"", "no triangles"),
        ("a.obj", b"v 0 0 0\nv 1 1 1\n", "no triangles"),
        ("a.obj", b"v 0 0 0\nv 1 0 1\nv 0 nan 1\nf 1 2 3\n", "not finite"),
        ("a.obj", b"v 0 0 0\nv 1 0 1\nv 0 1 1\nf 1 2 9\n", "not a valid OBJ"),
        ("a.glb", b"not a mesh at all, but text", "not a valid GLB"),
        ("a.dae", b'<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities are not allowed"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, name, content, text):
    with pytest.raises(InputError, match=f"{name}.*{text}"):
        read_mesh(saved(tmp_path, name, content))


def test_bad_options_and_missing_or_huge_files_are_refused(tmp_path, monkeypatch):
    path = saved(tmp_path, "a.stl", box())
    with pytest.raises(InputError, match="scale must be above 0, not -1"):
        read_mesh(path, scale=-1)
    with pytest.raises(InputError, match="unknown up axis 'w'; valid: x, y, z"):
        read_mesh(path, up="w")
    with pytest.raises(InputError, match=r"b\.stl: cannot read it"):
        read_mesh(tmp_path / "b.stl")
    monkeypatch.setattr(mesh_module, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read_mesh(path)


@pytest.mark.parametrize("kind", ["stl", "obj", "ply", "dae", "glb"])
@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(start=st.floats(0, 1), removed=st.integers(0, 20), inserted=st.binary(max_size=8))
def test_a_damaged_file_gives_a_mesh_or_an_input_error(
    tmp_path_factory, kind, start, removed, inserted
):
    folder = tmp_path_factory.mktemp("mesh")
    content = saved(folder, f"a.{kind}", box()).read_bytes()
    cut = int(start * len(content))
    path = saved(folder, f"a.{kind}", content[:cut] + inserted + content[cut + removed :])
    try:
        mesh = read_mesh(path)
    except InputError:
        return
    assert all(map(math.isfinite, mesh.size))
    assert mesh.write(folder).stat().st_size > 0
