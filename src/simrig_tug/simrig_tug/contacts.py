"""What a tug's bodies touch, also after a reset.

A reset silences Gazebo Harmonic's contact sensors: it restarts their system, which finds only
sensors that are new. But the physics still records the contacts of any collision that it is asked
to, as it does for Gazebo's window, and they go out with the world's state, 60 times a second.
"""

import functools
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from simrig_core.waiting import wait_until
from simrig_gazebo.bindings import message_type
from simrig_gazebo.requests import Requests
from simrig_gazebo.subscription import Subscription, close_all
from simrig_tug.layout import Layout
from simrig_tug.names import Names

_PATIENCE = 30.0
"""Wall-clock seconds."""

_CONTACTS, _ENTITY = message_type("Contacts"), message_type("Entity")
_STATE = message_type("SerializedStepMap", "serialized_map")


def _component_key(name: str) -> int:
    """Return what Gazebo's state files a kind of component under: a signed 64-bit FNV-1a hash."""
    key = functools.reduce(
        lambda value, byte: (value ^ byte) * 0x100000001B3 % 2**64,
        f"gz_sim_components.{name}".encode(),
        0xCBF29CE484222325,
    )
    return int.from_bytes(key.to_bytes(8), signed=True)


_NAME, _PARENT, _COLLISION, _CONTACT_DATA = map(
    _component_key, ("Name", "ParentEntity", "Collision", "ContactSensorData")
)


class Contacts:
    """Hands over each gz.msgs.Contacts of one tug, with its simulated time in seconds."""

    def __init__(
        self,
        world: str,
        layout: Layout,
        names: Names,
        on_contacts: Callable[[Any, float], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        """Listen to the tug's sensors. Both callbacks run in Gazebo's receiving thread."""
        self._world, self._on_contacts = f"/world/{world}", on_contacts
        self._paths = {
            (names.model, vehicle.link, part.name)
            for vehicle in layout.vehicles
            for part in vehicle.parts
        }
        self._scope = f"{names.model}::".encode()
        self._collisions: list[int] = []
        self._requests, self._thread = Requests(), ThreadPoolExecutor(1)
        self._reviving: Future[Any] | None = None
        self._sensors = Subscription(names.gz_contacts, _CONTACTS, self._take_sensed, on_error)
        self._states = Subscription(f"{self._world}/state", _STATE, self._take_state, on_error)
        self._sensors.listen()

    def revive(self) -> None:
        """Start taking contacts from the world's state, and return at once."""
        self._states.listen()
        self._reviving = self._thread.submit(wait_until, self._enable, "contacts", _PATIENCE)

    def are_felt(self) -> bool:
        """Return whether `revive` is done. Raises SimrigError if Gazebo has refused."""
        if self._reviving and self._reviving.done():
            reviving, self._reviving = self._reviving, None
            reviving.result()
        return self._reviving is None

    def rest(self) -> None:
        """Stop listening until the next `revive`, which spares Gazebo sending its state."""
        self._sensors.listen(False)
        self._states.listen(False)

    def close(self) -> None:
        """Stop for good."""
        self._thread.shutdown(wait=False, cancel_futures=True)
        close_all([self._sensors, self._states])

    def _enable(self) -> bool:
        """Ask for the contacts of each body that lacks them, and return whether none did."""
        entities = self._requests.ask(f"{self._world}/state", _STATE, _PATIENCE).state.entities
        self._collisions = [
            number
            for number, entity in entities.items()
            if _COLLISION in entity.components and _path(number, entities) in self._paths
        ]
        numb = [each for each in self._collisions if _CONTACT_DATA not in entities[each].components]
        for number in numb:
            request = _ENTITY(id=number, type=_ENTITY.COLLISION)
            self._requests.order(f"{self._world}/enable_collision", request, _PATIENCE)
        return not numb

    def _take_sensed(self, data: bytes) -> None:
        contacts = _CONTACTS.FromString(data)
        self._on_contacts(contacts, seconds_of(contacts.header.stamp))

    def _take_state(self, data: bytes) -> None:
        if self._scope not in data:  # Each contact names its collisions, as in tug::cart::cart.
            return
        step = _STATE.FromString(data)
        for number in self._collisions:
            components = step.state.entities[number].components
            # For a component that the reset took away, Gazebo may send one of another kind.
            if components[_CONTACT_DATA].type == _CONTACT_DATA % 2**64:
                contacts = _CONTACTS.FromString(components[_CONTACT_DATA].component)
                self._on_contacts(contacts, seconds_of(step.stats.sim_time))


def seconds_of(time: Any) -> float:
    """Return a gz.msgs.Time in seconds."""
    return float(time.sec + time.nsec / 1e9)


def _path(number: int, entities: Any) -> tuple[str, ...]:
    """Return the names from a member of the world down to this entity."""
    components = entities[number].components
    if _PARENT not in components:
        return ()
    parent = int(components[_PARENT].component)
    return (*_path(parent, entities), components[_NAME].component.decode(errors="replace"))
