import math
import random

import numpy as np
import pytest
from PIL import Image

from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_gazebo.bindings import message_type
from simrig_gazebo.scene import images, triangles
from simrig_gazebo.scene.markers import build_scene, robot_frames
from simrig_gazebo.scene.shapes import shapes_of
from simrig_gazebo.scene.world import Link, Visual, World

Geometry = message_type("Geometry")


def volume(corners):
    """By the divergence theorem: right only for a closed surface that faces outwards."""
    return np.linalg.det((np.array(corners) + 7).reshape(-1, 3, 3)).sum() / 6


def visual(kind, transparency=0.0, **fields):
    return Visual("v", Transform(), Geometry(type=kind, **fields), None, transparency)


def box(transparency=0.0):
    return visual(Geometry.BOX, transparency, box={"size": {"x": 1, "y": 1, "z": 1}})


def no_file(uri):
    raise InputError(f"cannot find {uri}")


def test_a_cone_has_a_cones_volume():
    assert volume(triangles.cone(0.3, 2)) == pytest.approx(math.pi * 0.3**2 * 2 / 3, rel=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_an_extruded_star_with_a_hole_has_the_shoelace_volume(seed):
    chance = random.Random(seed)

    def star(least, most):
        angles = np.linspace(0, math.tau, 9)[:-1][:: chance.choice((1, -1))]
        radii = [chance.uniform(least, most) for _ in angles]
        return list(zip(radii * np.cos(angles), radii * np.sin(angles), strict=True))

    def area(outline):
        x, y = np.array(outline).T
        return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2

    outer, hole = star(2, 5), star(0.2, 1)
    expected = (area(outer) - area(hole)) * 0.5
    assert volume(triangles.extrusion([outer, hole], 0.5)) == pytest.approx(expected)


def test_a_heightmaps_first_row_is_north_and_its_brightest_pixel_the_top(tmp_path):
    Image.fromarray(np.array([[0, 1000], [0, 250]], np.uint16)).save(tmp_path / "map.png")
    corners = triangles.terrain(images.read_heights(tmp_path / "map.png", 8), 4, 6)
    assert set(corners) == {(-2, 3, 0), (2, 3, 8), (-2, -3, 0), (2, -3, 2)}


def test_a_large_heightmap_is_thinned(tmp_path):
    Image.new("L", (513, 513), 9).save(tmp_path / "map.png")
    assert np.shape(images.read_heights(tmp_path / "map.png", 1)) == (129, 129)


def test_a_file_that_is_no_image_is_named(tmp_path):
    (tmp_path / "map.png").write_text("elevation")
    with pytest.raises(InputError, match=r"map\.png: cannot read the image"):
        images.read_heights(tmp_path / "map.png", 1)


@pytest.mark.parametrize("normal", [(0, 0, 1), (0, 0, -1), (1, 0, 0), (0, 0.6, 0.8)])
def test_a_planes_slab_lies_behind_the_plane(normal):
    plane = {"normal": dict(zip("xyz", normal, strict=True)), "size": {"x": 3, "y": 4}}
    [slab] = shapes_of(visual(Geometry.PLANE, plane=plane), no_file)
    assert np.dot(slab.pose.apply((1, 2, slab.scale[2] / 2)), normal) == pytest.approx(0, abs=1e-9)
    assert np.dot(slab.pose.position, normal) < 0


def test_what_gazebo_does_not_show_has_no_shape():
    assert shapes_of(box(transparency=1.0), no_file) == []


def test_a_missing_mesh_costs_only_its_own_visual():
    lost = visual(Geometry.MESH, mesh={"filename": "model://gone/a.dae"})
    world = World((Link("m", "l", (1,), True, (lost, box())),), {1: Transform()})
    scene = build_scene(world, {}, no_file)
    assert scene.problems == ["m::l::v is not drawn: cannot find model://gone/a.dae"]
    assert [marker.ns for marker in scene.message.markers] == ["", "m"]


def test_each_link_that_moves_has_a_frame_of_its_own():
    names = [("bot", "arm"), ("a b", "l"), ("a_b", "l")]
    links = tuple(Link(*name, (index,), False, (box(),)) for index, name in enumerate(names))
    frames = robot_frames("bot", '<robot name="r"><link name="arm"/></robot>', "left/")
    scene = build_scene(World(links, {}), frames, no_file)
    drawn_in = [marker.header.frame_id for marker in scene.message.markers[1:]]
    assert drawn_in == ["left/arm", "scene/a_b/l", "scene/a_b/l_2"]
    assert list(scene.loose_links) == drawn_in[1:]
