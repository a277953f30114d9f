"""The system that publishes contact sensors as any other: at their rates, touching or not.

Gazebo's own sends a message in each step that has a contact, and says nothing when that ends.

Its settings are `<sensor model= link= topic= period_ns=>` elements. Each holds `<shape name=>`s,
whose text is a point inside that shape, in the link's frame. A message's header has those points in
the world, under their shapes' numbers: `simrig_gazebo.contacts` needs them.
"""

from typing import Any
from xml.etree.ElementTree import Element

from simrig_systems import transport, wire
from simrig_systems.census import Census
from simrig_systems.contacts import SAMPLER
from simrig_systems.entities.skeleton import world_pose
from simrig_systems.gazebo import nanoseconds, sim
from simrig_systems.raw_ecm import contacts_of
from simrig_systems.system import Host, System, WatchingHost


class _Sensor:
    def __init__(self, settings: Element, model: Any, ecm: Any) -> None:
        self._topic, self._period = settings.attrib["topic"], int(settings.attrib["period_ns"])
        self._link = model.link_by_name(ecm, settings.attrib["link"])
        self._centres = {
            sim.Link(self._link).collision_by_name(ecm, shape.attrib["name"]): [
                float(word) for word in (shape.text or "").split()
            ]
            for shape in settings
        }
        self._due_ns = 0
        self._felt: tuple[bytes, Any] | None = None
        """The last touch since the last sample, so that no tap is missed; and the link's pose."""

    def update(self, now_ns: int, ecm: Any) -> None:
        # Serialized messages that are joined make one, with the items of all.
        if contacts := b"".join([contacts_of(ecm, shape) for shape in self._centres]):
            self._felt = contacts, world_pose(self._link, ecm)
        if now_ns < self._due_ns:
            return
        self._due_ns = now_ns - now_ns % self._period + self._period if self._period else 0
        entries = {"frame_id": ["world"]}
        if self._felt:
            contacts, pose = self._felt
            entries |= {str(k): [*map(repr, pose.apply(c))] for k, c in self._centres.items()}
        transport.publish(self._topic, "gz.msgs.Contacts", wire.header(now_ns, entries) + contacts)
        self._felt = None


class Sampler(System):
    """One serves the whole world, whichever model it is in."""

    kind = SAMPLER[1]

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        self._settings = settings.findall("sensor")
        self._step_ns = int(settings.findtext("step_ns", ""))
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Start the sensors' periods again."""
        self._census = Census(ecm)
        self._sensors: dict[tuple[Element, int], _Sensor] = {}

    def after_step(self, info: Any, ecm: Any) -> None:
        """Publish the samples that are due."""
        if self._census.has_changed(ecm):
            found = ((e, self._census.models.get(e.attrib["model"])) for e in self._settings)
            self._sensors = {
                (key := (each, model.entity())): self._sensors.get(key) or _Sensor(each, model, ecm)
                for each, model in found
                if model
            }
        # Python is given whole microseconds.
        now_ns = round(nanoseconds(info.sim_time) / self._step_ns) * self._step_ns
        for sensor in self._sensors.values():
            sensor.update(now_ns, ecm)


def get_system() -> Host:
    """Return what Gazebo's PythonSystemLoader runs."""
    return WatchingHost(Sampler)
