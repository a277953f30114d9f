"""The model that a footprint gives, read back from its SDF and its meshes."""

import io
import itertools
import math

import numpy as np
import pytest
import shapely
import trimesh
from lxml import etree

from simrig_core import InputError
from simrig_core.transforms import Transform
from simrig_description import load_robot
from simrig_description.elements import pose_of
from simrig_tug.names import Names
from simrig_tug.tug import describe_tug

BOX = "rectangle: {length: 0.7, width: 0.5}"
FORK = [(-0.3, 0.3), (0.9, 0.3), (0.3, 0), (0.9, -0.3), (-0.3, -0.3)]
HOOK = [(-1, -1), (-1, 1), (1, 1), (1, 0), (0.8, 0), (0.8, 0.7), (-0.7, 0.7), (-0.7, -0.7), (1, -1)]


def build(tmp_path, *bodies, name="tug", namespace="", **options):
    file = tmp_path / "footprint.yaml"
    file.write_text("padding: 0.1\nbodies:\n" + "".join(f"  - {{{body}}}\n" for body in bodies))
    return describe_tug(file, Names(name, namespace), tmp_path, **options)


def polygon(points):
    return f"polygon: {[list(point) for point in points]}"


def shadow(tug, collision):
    """Return the ground under a collision, in the model's frame."""
    pose, shape = pose_of(collision.getparent()) @ pose_of(collision), collision.find("geometry/*")
    if shape.tag in ("sphere", "cylinder"):
        return shapely.Point(pose.position[:2]).buffer(float(shape.findtext("radius")), 64)
    if shape.tag == "box":
        solid = trimesh.creation.box([float(side) for side in shape.findtext("size").split()])
    else:
        [mesh] = [mesh for path, mesh in tug.files.items() if str(path) == shape.findtext("uri")]
        solid = trimesh.load_mesh(io.BytesIO(mesh), "stl")
    faces = [shapely.Polygon([pose.apply(p)[:2] for p in face]) for face in solid.triangles]
    ground = shapely.union_all([face for face in faces if face.area > 1e-12], grid_size=1e-6)
    if shape.tag == "mesh":  # It is 1 m high, and its faces look outwards.
        assert solid.volume == pytest.approx(ground.area, rel=1e-4)
    return ground


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (BOX, shapely.box(-0.35, -0.25, 0.35, 0.25)),
        (f"{BOX}, x: 0.1, yaw: 90deg", shapely.box(-0.15, -0.35, 0.35, 0.35)),
        ("circle: 0.4, x: 0.1, y: -0.1", shapely.Point(0.1, -0.1).buffer(0.4, 64)),
        (polygon(FORK), shapely.Polygon(FORK)),
        (polygon(HOOK), shapely.Polygon(HOOK)),
        (polygon(RHOMBUS := [(1, 0), (0, 0.5), (-1, 0), (0, -0.5)]), shapely.Polygon(RHOMBUS)),
    ],
)
def test_all_that_collides_has_the_bodies_outline_with_no_padding(tmp_path, body, expected):
    tug = build(tmp_path, body, f"{body}, hitch: {{x: -1, drawbar: 3}}")
    ground = shapely.union_all([shadow(tug, each) for each in tug.model.iterfind("link/collision")])
    both = expected | shapely.transform(expected, lambda points: points - (4, 0))
    assert (ground ^ both).area < 1e-4


def test_the_hitches_are_where_the_file_puts_them_with_its_limits(tmp_path):
    cart = f"{BOX}, hitch: {{x: -0.5, drawbar: 0.9, max_angle: 70deg}}"
    model = build(tmp_path, BOX, *[cart] * 8).model
    links = {link.get("name"): pose_of(link) for link in model.iter("link")}
    hinges = model.xpath("joint[axis/limit/upper]")
    pivots = [(links[each.findtext("child")] @ pose_of(each)).position[:2] for each in hinges]
    assert np.array(pivots) == pytest.approx(np.array([(-0.5 - 1.4 * n, 0) for n in range(8)]))
    limits = [float(each.findtext("axis/limit/upper")) for each in hinges]
    assert limits == pytest.approx([math.radians(70)] * 8)


def test_any_names_of_bodies_give_a_model_that_gazebo_takes(tmp_path):
    names = ("a::b <c>", "hitch", "base_link", "world", "left_wheel", "a b c", "ü", "hitch_frame")
    carts = (f"name: '{name}', {BOX}, hitch: {{drawbar: 1}}" for name in names)
    tug = build(tmp_path, f"name: __model__, {BOX}", *carts)
    (file := tmp_path / "model.sdf").write_bytes(
        b'<sdf version="1.11">' + etree.tostring(tug.model) + b"</sdf>"
    )
    robot = load_robot(file)
    robot.check()
    assert sum(joint.upper < 2 for joint in robot.movable_joints) == 8


def test_two_tugs_share_no_topic(tmp_path):
    def topics(name):
        tug = build(tmp_path, BOX, name=name, namespace=name)
        in_model = {each.text for each in tug.model.iter() if each.tag.endswith("topic")}
        return in_model | {*itertools.chain(*((e.ros_topic, e.gz_topic) for e in tug.bridge))}

    assert "/a/odom" in topics("a")
    assert topics("a").isdisjoint(topics("b"))


def test_a_route_gives_the_start_but_for_its_height(tmp_path):
    (route := tmp_path / "route.csv").write_text("x,y\n1,2\n1,5\n")
    pose = pose_of(build(tmp_path, BOX, pose=Transform((9, 9, 1.5)), route=route).model)
    assert (*pose.position, *pose.rpy) == pytest.approx((1, 2, 1.5, 0, 0, math.pi / 2))


@pytest.mark.parametrize(
    ("bodies", "error"),
    [
        ([f"{BOX}, hitch: {{drawbar: 1}}"], ":3: nothing tows this trailer"),
        ([f"{BOX}, y: 0.3"], ":3: body 1 has no room for wheels"),
        ([BOX, f"{BOX}, x: 1, hitch: {{drawbar: 2}}"], ":4: body 2 has no room for wheels"),
        ([BOX, "circle: 0.005, hitch: {drawbar: 1}"], ":4: body 2 has no room for wheels"),
        ([BOX, "name: mast, circle: 250"], ":4: mast reaches 250 m"),
        ([BOX, f"{BOX}, hitch: {{drawbar: 1200}}"], ":4: body 2 reaches 1200 m"),
    ],
)
def test_what_cannot_be_built_is_refused_at_its_line(tmp_path, bodies, error):
    with pytest.raises(InputError, match=f"footprint.yaml{error}"):
        build(tmp_path, *bodies)


def test_a_nav2_file_gives_a_tug_with_no_cart(tmp_path):
    (file := tmp_path / "nav2.yaml").write_text("a:\n  ros__parameters:\n    robot_radius: 0.22\n")
    model = describe_tug(file, Names(), tmp_path).model
    assert model.findtext("link/collision/geometry/cylinder/radius") == "0.22"
    file.write_text(file.read_text().replace("0.22", "0.002"))
    with pytest.raises(InputError, match=r"nav2\.yaml:3: robot has no room"):
        describe_tug(file, Names(), tmp_path)
