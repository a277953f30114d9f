import pytest

from simrig_bringup.installed import shipped
from simrig_description import load_robot
from simrig_description.world_draft import World
from simrig_footprint import Checker, read_footprint, read_obstacles, read_path
from simrig_tug.model_file import model_file
from simrig_tug.world_obstacles import obstacle_file, world_obstacles

SAMPLE = shipped("config", "obstacles", "corridor.yaml")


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


def test_the_shipped_tug_is_what_its_footprint_builds():
    built = model_file(shipped("config", "footprints", "tug_and_cart.yaml"))
    assert shipped("models", "tug", "model.sdf").read_text() == built


def test_the_shipped_tug_keeps_its_names():
    tug = load_robot(shipped("models", "tug"))
    wheels = {f"{body}{side}_wheel" for body in ("", "cart_") for side in ("left", "right")}
    assert set(tug.links) == {"base_link", "cart", *wheels}
    assert {joint.name for joint in tug.movable_joints} == {
        "hitch",
        *(f"{w}_joint" for w in wheels),
    }
    topics = {entry.ros_topic for entry in tug.bridge if entry.gz_type != "gz.msgs.Contacts"}
    assert topics == {"/tug/drive", "/tug/wheel_odom"}
