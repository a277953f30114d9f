import pytest
import shapely

from simrig_bringup.installed import shipped
from simrig_bringup.world import World
from simrig_core import InputError
from simrig_footprint import Checker, read_footprint, read_obstacles, read_path
from simrig_tug.world_obstacles import obstacle_file, world_obstacles

SAMPLE = shipped("config", "obstacles", "corridor.yaml")


def obstacles_of(tmp_path, geometry, pose="0 0 0 0 0 0"):
    (file := tmp_path / "one.world").write_text(
        '<sdf version="1.11"><world name="w"><model name="thing">'
        '<pose degrees="true">10 0 0 0 0 90</pose><link name="link"><pose>1 0 0 0 0 0</pose>'
        f'<collision name="c"><pose degrees="true">{pose}</pose><geometry>{geometry}</geometry>'
        "</collision></link></model></world></sdf>"
    )
    return world_obstacles(World.read(file).element, 0.6)


@pytest.mark.parametrize(
    ("footprint", "route", "body"),
    [
        ("tug", "tight", None),
        ("tug", "wide", None),
        ("tug_and_cart", "tight", "cart"),
        ("tug_and_cart", "wide", None),
    ],
)
def test_only_the_cart_on_the_tight_route_hits(footprint, route, body):
    bodies = read_footprint(shipped("config", "footprints", f"{footprint}.yaml"))
    path = read_path(shipped("config", "routes", f"{route}.csv"))
    contact = Checker(bodies, read_obstacles(SAMPLE)).check_path(path).contact
    assert (contact and contact.body) == body


def test_the_sample_obstacle_file_is_the_corridor_world(tmp_path):
    def outlines(file):
        return {
            name: (sorted(shape.points.tolist()), shape.radius)
            for name, shape in read_obstacles(file).items()
        }

    world = World.read(shipped("worlds", "corridor.world"))
    (tmp_path / "world.yaml").write_text(obstacle_file(world_obstacles(world.element, 0.6)))
    assert outlines(tmp_path / "world.yaml") == outlines(SAMPLE)


def test_shapes_are_placed_by_model_link_and_collision(tmp_path):
    cylinder = "<cylinder><radius>0.2</radius><length>3</length></cylinder>"
    [upright] = obstacles_of(tmp_path, cylinder, "1 0 0 0 0 0")
    assert upright.outline == pytest.approx({"x": 10, "y": 2, "radius": 0.2})
    [lying] = obstacles_of(tmp_path, cylinder, "0 0 0 90 0 0")
    assert shapely.Polygon(lying.outline["points"]).bounds == pytest.approx((8.5, 0.8, 11.5, 1.2))


@pytest.mark.parametrize("z", [-0.5, 1.2])
def test_floors_and_ceilings_are_no_obstacles(tmp_path, z):
    found = obstacles_of(tmp_path, "<box><size>1 1 1</size></box>", f"0 0 {z} 0 0 0")
    assert found == []


def test_a_shape_that_cannot_be_outlined_is_an_error(tmp_path):
    with pytest.raises(InputError, match="cannot outline this <plane>"):
        obstacles_of(tmp_path, "<plane><normal>1 0 0</normal></plane>")
