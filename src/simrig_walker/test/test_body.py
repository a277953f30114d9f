import math

import numpy as np
import pytest
import trimesh

from simrig_core.errors import InputError
from simrig_walker.body import Body, Size
from simrig_walker.figure import FIGURE_SIZE, figure
from simrig_walker.model import walker_sdf

SIZES = [FIGURE_SIZE, Size(0.9, 0.5, 2.6), Size(0.05, 0.08, 0.3), Size(1.2, 0.8, 0.6)]


def numbers(element, path):
    return [float(word) for word in element.findtext(path, "0 0 0").split()]


def collision_mesh(link):
    """The link's collision shape in the model's frame, as a fine mesh."""
    shape = link.find("collision/geometry/*")
    radius, length = float(shape.findtext("radius")), float(shape.findtext("length", "0"))
    mesh = trimesh.creation.icosphere(5, radius)
    if length:
        mesh = trimesh.creation.capsule(length / radius, 1, count=[200, 200]).apply_scale(radius)
    height = numbers(link, "pose")[2] + numbers(link, "collision/pose")[2]
    return mesh.apply_translation(np.array([0, 0, height]) - mesh.bounds.mean(axis=0))


@pytest.mark.parametrize("size", [Size(0.3, 0.5, 1.8), Size(0.5, 0.3, 1.8)])
def test_the_foots_radius_is_half_the_smaller_horizontal_extent(size):
    assert Body.fitting(size).radius == 0.15


@pytest.mark.parametrize("size", SIZES)
def test_the_foot_touches_the_ground_and_the_torso_fills_the_height_above_it(size):
    body = Body.fitting(size)
    torso, foot = map(collision_mesh, walker_sdf(body, []).iter("link"))
    assert foot.bounds[:, 2] == pytest.approx([0, 2 * body.radius], abs=1e-4)
    assert torso.bounds[:, 2] == pytest.approx([2 * body.radius, size.height], abs=1e-4)


@pytest.mark.parametrize("size", SIZES)
def test_masses_and_inertias_are_those_of_the_collision_shapes(size):
    links = list(walker_sdf(Body.fitting(size, 42), []).iter("link"))
    assert sum(float(link.findtext("inertial/mass")) for link in links) == pytest.approx(42)
    for link in links:
        mesh = collision_mesh(link)
        mesh.density = float(link.findtext("inertial/mass")) / mesh.volume
        stated = [float(link.findtext(f"inertial/inertia/{i}")) for i in ("ixx", "iyy", "izz")]
        assert stated == pytest.approx(mesh.moment_inertia.diagonal(), rel=0.002)
        height = numbers(link, "pose")[2] + numbers(link, "inertial/pose")[2]
        assert height == pytest.approx(mesh.center_mass[2], abs=1e-4)


def test_the_default_walker_weighs_70_kg_grips_and_does_not_collide_with_itself():
    model = walker_sdf(Body.fitting(FIGURE_SIZE), figure()).find("model")
    assert sum(float(mass.text) for mass in model.iter("mass")) == pytest.approx(70)
    assert model.findtext("self_collide") == "false"
    friction = model.find("link[@name='foot']/collision/surface/friction/ode")
    assert min(float(friction.findtext(name)) for name in ("mu", "mu2")) >= 1


def test_a_squat_shape_gets_two_balls_that_fit_its_height():
    body = Body.fitting(Size(1.2, 0.8, 0.6))
    assert body.radius == 0.15
    shapes = walker_sdf(body, []).findall(".//collision/geometry/*")
    assert [shape.tag for shape in shapes] == ["sphere", "sphere"]


@pytest.mark.parametrize(
    ("size", "mass", "text"),
    [
        (Size(400, 600, 1750), 70, r"0.1 to 10 m tall.* 400 x 600 x 1750 m"),
        (Size(1, 1, 0), 70, "0.1 to 10 m tall"),
        (Size(1, 1, math.nan), 70, "0.1 to 10 m tall"),
        (Size(0, 0.5, 2), 70, "too thin.*at least 0.1 m"),
        (Size(0.5, math.nan, 2), 70, "too thin"),
        (FIGURE_SIZE, 0, "mass must be 0.1 to 10000 kg, not 0"),
        (FIGURE_SIZE, math.nan, "mass must be"),
    ],
)
def test_impossible_bodies_are_refused(size, mass, text):
    with pytest.raises(InputError, match=text):
        Body.fitting(size, mass)


@pytest.mark.parametrize("size", SIZES)
def test_the_figure_fills_its_bounding_box_and_stands_on_the_ground(size):
    centres, extents = (np.array([getattr(b, f) for b in figure(size)]) for f in ("centre", "size"))
    depth, width, height = size
    assert (centres - extents / 2).min(axis=0) == pytest.approx([-depth / 2, -width / 2, 0])
    assert (centres + extents / 2).max(axis=0) == pytest.approx([depth / 2, width / 2, height])
