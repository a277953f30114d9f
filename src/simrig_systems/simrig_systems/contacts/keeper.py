"""The system that keeps all the world's contact sensors working through resets and pauses.

Gazebo Harmonic has two faults here.

- A reset restarts the Contact system, which finds only sensors that are new. A copy of a sensor is
  new, has the same topic, and goes at the next reset.
- While any shape has a *record* of its contacts, for a sensor to read, the physics goes through the
  last step's contacts in every iteration. In a pause that crashes, once a model that had one has
  been removed. So the records are put aside for as long as a pause lasts.
"""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from simrig_core.errors import SimrigError
from simrig_systems.census import Census
from simrig_systems.contacts import KEEPER
from simrig_systems.gazebo import sim
from simrig_systems.raw_ecm import clone_entity, create_component, find_component, remove_component
from simrig_systems.system import Host, System

_RECORD = "ContactSensorData"


class Keeper(System):
    """One serves the whole world, whichever model it is in."""

    kind = KEEPER[1]

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        self._start(ecm)
        self._dead: dict[int, int] = {}
        """The sensors that a reset has silenced, each with its link."""

    def reset(self, ecm: Any) -> None:
        """Take in that the records are destroyed."""
        self._start(ecm)
        self._census.has_changed(ecm)
        self._survey(ecm)
        self._dead = dict(self._links_of)

    def _start(self, ecm: Any) -> None:
        self._census = Census(ecm)
        self._links_of: dict[int, int] = {}
        self._shapes: list[int] = []
        self._aside: dict[int, int] = {}
        """By shape, the address of its record. Gazebo keeps a removed one until a reset."""

    def step(self, info: Any, ecm: Any) -> None:
        """Put the records aside or back. After a reset, restarted systems come later than this."""
        # Only those of shapes that were known an iteration ago: the physics would never again
        # look at a record that went before it had seen it.
        for shape in self._shapes if info.paused else ():
            if record := find_component(ecm, shape, _RECORD):
                self._aside[shape] = record
                remove_component(ecm, shape, _RECORD)
        if self._census.has_changed(ecm):
            self._survey(ecm)
        if info.paused:
            return
        while self._aside:
            shape, record = self._aside.popitem()
            if shape in self._shapes:
                create_component(ecm, shape, _RECORD, record)
        while self._dead:
            sensor, link = self._dead.popitem()
            # Unmarked, a copy stays out of Gazebo's scene. That never forgets a sensor, and would
            # miss a model that gets the same number after a reset.
            is_there = sensor in self._links_of
            if is_there and not remove_component(ecm, clone_entity(ecm, sensor, link), "Sensor"):
                raise SimrigError(f"Gazebo did not copy {sim.Sensor(sensor).name(ecm)!r}")

    def _survey(self, ecm: Any) -> None:
        self._links_of = {
            sensor: link.entity()
            for model in self._census.models.values()
            for link in _links_in(model, ecm)
            for sensor in link.sensors(ecm)
            if find_component(ecm, sensor, "ContactSensor")
        }
        links = map(sim.Link, set(self._links_of.values()))
        self._shapes = [shape for link in links for shape in link.collisions(ecm)]


def _links_in(model: Any, ecm: Any) -> Iterator[Any]:
    yield from map(sim.Link, model.links(ecm))
    for inner in model.models(ecm):
        yield from _links_in(sim.Model(inner), ecm)


def get_system() -> Host:
    """Return what Gazebo's PythonSystemLoader runs."""
    return Host(Keeper)
