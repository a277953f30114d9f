"""What a tug's bodies touch, also after a reset.

A reset silences Gazebo Harmonic's contact sensors: it restarts their system, which finds only
sensors that are new. But the physics still records the contacts of any collision that it is asked
to. A TouchPlugin then tells of the first, and the world's state says where it is.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from simrig_core.errors import SimrigError
from simrig_gazebo.bindings import message_type
from simrig_gazebo.contact_records import Collision, ContactRecords
from simrig_gazebo.requests import Requests
from simrig_gazebo.subscription import Subscription, close_all
from simrig_tug.layout import Layout
from simrig_tug.names import Names

_PATIENCE = 30.0
"""Wall-clock seconds."""
_LOOKS = 5
"""How often to look for a touch in the world's state, since a loose object bounces."""

_CONTACTS = message_type("Contacts")


class Contacts:
    """Hands over the gz.msgs.Contacts of one tug, with their simulated time in seconds.

    None stands for a touch that was over before its place could be seen.
    """

    def __init__(
        self,
        world: str,
        layout: Layout,
        names: Names,
        on_contacts: Callable[[Any, float], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        """Stay silent until `listen`. Both callbacks run in other threads."""
        self._world, self._names, self._on_contacts = f"/world/{world}", names, on_contacts
        self._paths = {
            (names.model, vehicle.link, part.name)
            for vehicle in layout.vehicles
            for part in vehicle.parts
        }
        self._records, self._one_at_a_time = ContactRecords(world, _PATIENCE), threading.Lock()
        self._task: Future[None] | None = None
        self._sensors = Subscription(names.gz_contacts, _CONTACTS, self._take_sensed, on_error)
        self._touches = Subscription(
            f"{names.gz_contacts}/touched", message_type("Boolean"), self._take_touch, on_error
        )

    def listen(self, wanted: bool) -> None:
        """Start or stop listening."""
        self._sensors.listen(wanted)
        self._touches.listen(wanted)

    def revive(self) -> None:
        """Start making up for a reset, and return at once."""
        self._start(self._revive)

    def are_known(self) -> bool:
        """Return whether no work is under way. Raises SimrigError if Gazebo has refused any."""
        task = self._task
        if task and task.done():
            task.result()
        return task is None or task.done()

    def close(self) -> None:
        """Stop for good."""
        close_all([self._sensors, self._touches])

    def _start(self, work: Callable[[], None]) -> None:
        task: Future[None] = Future()

        def run() -> None:
            try:
                with self._one_at_a_time:
                    work()
                task.set_result(None)
            except SimrigError as error:
                task.set_exception(error)

        self._task = task
        # A daemon, or a Gazebo that has just ended would hold up this process's end.
        threading.Thread(target=run, daemon=True).start()

    def _revive(self) -> None:
        self._records.record(self._paths)
        # It must come now: it watches only the collisions that are recorded when it starts.
        request = message_type("EntityPlugin_V", "entity_plugin_v")()
        request.entity.id = self._look()[1][0].model
        request.plugins.add(
            filename="gz-sim-touchplugin-system",
            name="gz::sim::systems::TouchPlugin",
            # Every collision's full name has a slash, and one step is longer than this time.
            innerxml="<target>/</target><time>-1</time><enabled>true</enabled>"
            f"<namespace>{self._names.gz_contacts.lstrip('/')}</namespace>",
        )
        Requests().order(f"{self._world}/entity/system/add", request, _PATIENCE)
        self._report(*self._look())  # Its one message may come before anybody is connected.

    def _take_sensed(self, data: bytes) -> None:
        contacts = _CONTACTS.FromString(data)
        self._on_contacts(contacts, seconds_of(contacts.header.stamp))

    def _take_touch(self, _data: bytes) -> None:
        self._start(self._locate_touch)

    def _locate_touch(self) -> None:
        for _ in range(_LOOKS):
            time, bodies = self._look()
            if self._report(time, bodies):
                return
        self._on_contacts(None, time)

    def _report(self, time: float, bodies: list[Collision]) -> bool:
        """Hand over what is touched, and return whether there is anything."""
        for record in (records := [each.record for each in bodies if each.record]):
            self._on_contacts(_CONTACTS.FromString(record), time)
        return bool(records)

    def _look(self) -> tuple[float, list[Collision]]:
        time, collisions = self._records.look()
        return time, [each for each in collisions if each.path in self._paths]


def seconds_of(time: Any) -> float:
    """Return a gz.msgs.Time in seconds."""
    return float(time.sec + time.nsec / 1e9)
