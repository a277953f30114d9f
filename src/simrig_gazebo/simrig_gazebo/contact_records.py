"""Gazebo's records of what each collision shape touches, which contact sensors read.

A reset takes those records away, but leaves them in the list of changes that Gazebo owes to
subscribers of its state, such as its own window. Sending that list then crashes it. So they must
be back before the first step after a reset.
"""

from collections.abc import Container
from typing import Any, NamedTuple

from simrig_core.waiting import wait_until
from simrig_gazebo.bindings import message_type
from simrig_gazebo.components import component_type
from simrig_gazebo.requests import Requests

# The state's map has signed keys.
_NAME, _PARENT, _COLLISION, _RECORD = (
    int.from_bytes(component_type(name).to_bytes(8), signed=True)
    for name in ("Name", "ParentEntity", "Collision", "ContactSensorData")
)


class Collision(NamedTuple):
    """One collision shape."""

    entity: int
    model: int
    path: tuple[str, ...]
    """The names from a member of the world down to it."""
    record: bytes | None
    """Its serialized gz.msgs.Contacts, if they are recorded."""


class ContactRecords:
    """Those of one world. Each call blocks, and raises SimrigError if Gazebo does not answer."""

    def __init__(self, world: str, patience: float) -> None:
        """`patience` is in wall-clock seconds."""
        self._world, self._patience = f"/world/{world}", patience

    def look(self) -> tuple[float, list[Collision]]:
        """Return the simulated seconds, and every collision shape at that time."""
        reply_class = message_type("SerializedStepMap", "serialized_map")
        step = Requests().ask(f"{self._world}/state", reply_class, self._patience)
        entities, time = step.state.entities, step.stats.sim_time
        return time.sec + time.nsec / 1e9, [
            Collision(
                number,
                _parent(entities[_parent(entity)]),
                _path(number, entities),
                entity.components[_RECORD].component if _RECORD in entity.components else None,
            )
            for number, entity in entities.items()
            if _COLLISION in entity.components
        ]

    def recorded(self) -> set[tuple[str, ...]]:
        """Return the paths of the shapes that have a record."""
        return {each.path for each in self.look()[1] if each.record is not None}

    def record(self, paths: Container[tuple[str, ...]]) -> None:
        """Return once these shapes have records, as far as they are in the world."""

        def ask_for_the_missing() -> bool:
            missing = [c.entity for c in self.look()[1] if c.path in paths and c.record is None]
            for number in missing:
                request = message_type("Entity")(id=number, type="COLLISION")
                Requests().order(f"{self._world}/enable_collision", request, self._patience)
            return not missing

        wait_until(ask_for_the_missing, "Gazebo to record contacts", self._patience)


def _parent(entity: Any) -> int:
    return int(entity.components[_PARENT].component)


def _path(number: int, entities: Any) -> tuple[str, ...]:
    components = entities[number].components
    if _PARENT not in components:
        return ()
    parent = _parent(entities[number])
    return (*_path(parent, entities), components[_NAME].component.decode(errors="replace"))
