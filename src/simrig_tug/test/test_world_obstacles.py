import pytest
import shapely
import trimesh
from lxml import etree

from simrig_core import InputError
from simrig_description.world_draft import World
from simrig_tug.world_obstacles import world_obstacles

CUBE = "<box><size>1 1 1</size></box>"


def model(geometry, *poses, name="thing"):
    collisions = "".join(
        f'<collision name="c{number}"><pose degrees="true">{pose}</pose>'
        f"<geometry>{geometry}</geometry></collision>"
        for number, pose in enumerate(poses or ["0 0 0 0 0 0"])
    )
    return (
        f'<model name="{name}"><pose degrees="true">10 0 0 0 0 90</pose>'
        f'<link name="link"><pose>1 0 0 0 0 0</pose>{collisions}</link></model>'
    )


def obstacles_of(members, **options):
    return world_obstacles(etree.fromstring(f"<world>{members}</world>"), 0.6, **options)


def bounds(obstacle):
    return shapely.Polygon(obstacle.outline["points"]).bounds


def test_shapes_are_placed_by_model_link_and_collision():
    cylinder = "<cylinder><radius>0.2</radius><length>3</length></cylinder>"
    [upright] = obstacles_of(model(cylinder, "1 0 0 0 0 0"))
    assert upright.outline == pytest.approx({"x": 10, "y": 2, "radius": 0.2})
    [lying] = obstacles_of(model(cylinder, "0 0 0 90 0 0"))
    assert bounds(lying) == pytest.approx((8.5, 0.8, 11.5, 1.2))


@pytest.mark.parametrize("floor", [0, 2, -3])
@pytest.mark.parametrize(("z", "count"), [(-0.5, 0), (-0.48, 1), (1.09, 1), (1.2, 0)])
def test_floors_and_ceilings_are_no_obstacles(floor, z, count):
    assert len(obstacles_of(model(CUBE, f"0 0 {floor + z} 0 0 0"), floor=floor)) == count


def test_a_leaning_beam_is_in_the_way_only_as_far_as_it_is_low():
    [beam] = obstacles_of(model("<box><size>10 1 0</size></box>", "0 0 0 0 -45 0"))
    assert bounds(beam) == pytest.approx((9.5, 1.01, 10.5, 1.6))


def test_a_mesh_of_a_room_leaves_its_inside_free(tmp_path):
    trimesh.creation.annulus(r_min=3, r_max=3.2, height=2, sections=64).export(tmp_path / "a.stl")
    found = obstacles_of(model(f"<mesh><uri>{tmp_path}/a.stl</uri><scale>2 2 1</scale></mesh>"))
    walls = shapely.union_all([shapely.Polygon(each.outline["points"]) for each in found])
    assert walls.distance(shapely.Point(10, 1)) == pytest.approx(6, abs=0.02)
    assert walls.bounds == pytest.approx((3.6, -5.4, 16.4, 7.4), abs=0.01)
    assert shapely.box(0, -9, 20, 9).difference(walls).geom_type == "MultiPolygon", "it is closed"


def test_the_ground_under_a_quay_is_no_obstacle():
    assert obstacles_of(model("<plane><normal>0 0 1</normal></plane>"), floor=1) == []


def test_the_tug_is_no_obstacle_to_itself():
    found = obstacles_of(model(CUBE, name="tug") + model(CUBE, name="other"), leave_out="tug")
    assert [each.name for each in found] == ["other"]


def test_each_wall_of_a_map_has_a_name_of_its_own():
    walls = model(CUBE, *(f"{x} 0 0 0 0 0" for x in range(800)), name="map")
    found = obstacles_of(model(CUBE, name="map_2") + walls)
    assert len({each.name for each in found}) == 801
    assert bounds(found[-1]) == pytest.approx((9.5, 799.5, 10.5, 800.5))


def test_an_included_folder_stands_where_the_include_puts_it(tmp_path):
    (tmp_path / "model.sdf").write_text(f'<sdf version="1.11">{model(CUBE)}</sdf>')
    placed = f"<include><uri>{tmp_path}</uri><name>gull</name><pose>0 5 0 0 0 0</pose></include>"
    members = f"{placed}<include><uri>file://{tmp_path}</uri></include>"
    (file := tmp_path / "yard.sdf").write_text(
        f'<sdf version="1.11"><world name="yard">{members}</world></sdf>'
    )
    gull, plain = world_obstacles(World.read(file).element, 0.6)
    assert (gull.name, plain.name) == ("gull", "thing")
    assert bounds(gull) == pytest.approx((0.5, 4.5, 1.5, 5.5))
    assert bounds(plain) == pytest.approx((9.5, 0.5, 10.5, 1.5))


@pytest.mark.parametrize(
    ("member", "error"),
    [
        (model("<plane><normal>1 0 0</normal></plane>"), "cannot outline this <plane>"),
        ("<include><uri>model://far</uri></include>", "cannot see into this <include>"),
        (f'<model name="outer">{model(CUBE)}</model>', "cannot see into this nested <model>"),
    ],
)
def test_what_cannot_be_outlined_is_an_error(member, error):
    with pytest.raises(InputError, match=error):
        obstacles_of(member)
