"""The solids of users' hulls, against formulas and against the exact cut of a box."""

import math

import numpy as np
import pytest
import trimesh
from lxml import etree

from simrig_bringup.scenario import load_scenario
from simrig_core.transforms import Transform
from simrig_description.model.volumes import solid_numbers
from simrig_marine.fluid import Fluid
from simrig_marine.solids import Cuboid, solid_of

UP, SIDEWAYS = (0, 0, 1), (1, 0, 0)


def solid(tag, **values):
    inner = "".join(f"<{key}>{value}</{key}>" for key, value in values.items())
    return solid_of(*solid_numbers(etree.fromstring(f"<{tag}>{inner}</{tag}>")))


@pytest.mark.parametrize(
    ("tag", "values", "up", "level", "volume", "height"),
    [
        ("sphere", {"radius": 2}, UP, 0, 16 * math.pi / 3, -0.75),
        ("ellipsoid", {"radii": "4 1 2"}, SIDEWAYS, 0, 16 * math.pi / 3, -1.5),
        ("ellipsoid", {"radii": "4 1 2"}, UP, 9, 32 * math.pi / 3, 0),
        ("cylinder", {"radius": 1, "length": 4}, UP, -1, math.pi, -1.5),
        ("cylinder", {"radius": 1, "length": 4}, SIDEWAYS, 0, 2 * math.pi, -4 / (3 * math.pi)),
        ("cone", {"radius": 1, "length": 4}, UP, 1e9, 4 * math.pi / 3, -1),
        ("capsule", {"radius": 1, "length": 2}, UP, -1, 2 * math.pi / 3, -1.375),
    ],
)
def test_the_wet_part_of_a_round_shape(tag, values, up, level, volume, height):
    shape = solid(tag, **values)
    wet, centre = shape.below(up, level)
    assert wet == pytest.approx(volume, rel=5e-3 if tag == "capsule" else 1e-9)
    assert centre == pytest.approx(np.multiply(up, height), abs=1e-3)
    assert shape.below(up, -9)[0] == 0


@pytest.mark.parametrize("habit", ["closed", "inside out", "no deck"])
def test_a_mesh_of_a_box_is_cut_as_a_box_is(tmp_path, habit):
    mesh = trimesh.creation.box((2, 1, 1))
    if habit == "inside out":
        mesh.invert()
    if habit == "no deck":
        mesh.update_faces(mesh.face_normals[:, 2] < 0.5)
    mesh.export(tmp_path / "hull.stl")
    hull, box = solid("mesh", uri=tmp_path / "hull.stl", scale="1.5 1 0.5"), Cuboid((3, 1, 0.5))
    random = np.random.default_rng(1)
    for up in (UP, *random.normal(size=(50, 3))):
        plane = tuple(up / np.linalg.norm(up)), random.uniform(-0.24, 1)
        assert np.hstack(hull.below(*plane)) == pytest.approx(
            np.hstack(box.below(*plane)), abs=1e-9
        )


def test_each_layer_lifts_by_its_own_density():
    post = [(Transform((2.0, 0.0, 0.0)), Cuboid((1, 1, 4)))]
    mass, moment = Fluid(1000, [(9, 800), (11, 1)]).displaced(Transform((0.0, 0.0, 10.0)), post)
    assert (mass, *moment) == pytest.approx((2601, 2 * 2601, 0, -1.5 * 1000 + 1.5))


@pytest.mark.parametrize(
    ("scopes", "lifted"),
    [
        ([], {"a::hull", "a::mast_top", "b::hull", "b::mast_top"}),
        (["a", "b::hull"], {"a::hull", "a::mast_top", "b::hull"}),
        (["a::mast", "b::mast::top"], {"a::mast_top", "b::mast_top"}),
    ],
)
def test_the_links_that_the_world_enables_are_floated(tmp_path, scopes, lifted):
    link = '<link name="{}"><collision name="c"><geometry><sphere/></geometry></collision></link>'
    links = f'{link.format("hull")}<model name="mast">{link.format("top")}</model>'
    enables = "".join(f"<enable>{scope}</enable>" for scope in scopes)
    (file := tmp_path / "sea.sdf").write_text(
        f"""<sdf version="1.9"><world name="sea">
        <plugin filename="gz-sim-buoyancy-system" name="gz::sim::systems::Buoyancy">
          {enables}</plugin>
        <model name="a">{links}</model><model name="b">{links}</model>
        <model name="pier"><static>true</static>{links}</model></world></sdf>"""
    )
    (folder := tmp_path / "run").mkdir()
    world = load_scenario("robot").plan({"model": str(file)}, folder).world.element
    assert {f"{e.get('model')}::{e.get('link')}" for e in world.iter("float")} == lifted
