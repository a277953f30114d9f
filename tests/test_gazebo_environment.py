"""Gazebo adds no variable once it has threads, as that crashes one that is reading another."""

from simrig_bringup.installed import shipped
from simrig_core.xml_reader import xml_text
from simrig_description.systems import python_system
from simrig_description.world_draft import World
from simrig_tests.run import Run

LAUNCHERS = {"RMT_PORT"}
"""What `gz` sets, before the simulator starts."""


def test_gazebo_is_given_every_variable_that_it_sets(tmp_path):
    world = World.read(shipped("worlds", "walker.world"))
    world.element.append(python_system("simrig_tests.environment_system"))
    (file := tmp_path / "watched.world").write_text(xml_text(world.root))
    with Run("walker", world=file) as run:
        run.wait_sim(0.01)
        names = set((run.folder / "variables").read_text().split("\0"))
        given = set(run.host_of("world").environ())
    assert "GZ_SIM_RESOURCE_PATH" in names
    assert names - given <= LAUNCHERS
