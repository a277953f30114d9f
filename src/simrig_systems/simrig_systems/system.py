"""The base of a model's Python system, which Gazebo's PythonSystemLoader runs.

A system's module ends with

    def get_system() -> Host:
        return Host(MySystem)

and a model names it in a plugin, whose other children are the system's settings:

    <plugin filename="gz-sim-python-system-loader-system"
            name="gz::sim::systems::PythonSystemLoader">
      <module_name>my_package.system</module_name>
    </plugin>

Each such plugin costs Gazebo a thread that every step waits for. So a model's further systems ride
in the first one's plugin, as `<rider>` elements with a `<module_name>` and settings of their own.
"""

import importlib
import time
import traceback
from collections import deque
from collections.abc import Callable
from typing import Any, ClassVar
from xml.etree.ElementTree import Element

from simrig_systems import transport
from simrig_systems.channel import Message, SystemEnd
from simrig_systems.gazebo import sim
from simrig_systems.motion import Motion
from simrig_systems.run_folder import run_file, system_name
from simrig_systems.status import Heartbeat


class System:
    """Override what you need. `info` is Gazebo's UpdateInfo, `ecm` its entity-component manager."""

    kind: ClassVar[str]
    """With the model's name, this names the system to its node and in errors."""

    channel: SystemEnd | None = None
    """The way to the node, from `on_connect` on."""

    is_idle = False
    """While true it is stepped only for a message, and its socket is looked at less often."""

    awaits: Message | None = None
    """How a message starts that it has asked its node for. Lockstep takes no step until that has
    come, so that no result depends on how long the node took."""

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        """Set up for a `gz.sim.Model`. `settings` is the plugin's element."""

    def on_connect(self) -> None:
        """Greet a node that has just connected."""

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Take a message from the node or a script. All that wait are taken before `step`."""

    def describe(self, waiting: list[Message]) -> Any:
        """Return, as plain values, what a script must know. Its `waiting` messages are to come."""

    def read(self, what: str, waiting: list[Message]) -> Any:
        """Return one of the things that a script may ask at any step, as for `describe`."""

    def step(self, info: Any, ecm: Any) -> None:
        """Act before a physics step, and also while paused (see `info.paused`).

        `info.sim_time` is the time at the end of that step; `ecm` holds the state at its start.
        """

    def after_step(self, info: Any, ecm: Any) -> None:
        """Read the result of a physics step, and leave `ecm` as it is. It takes a WatchingHost."""

    def stand_still(self, now: float, ecm: Any) -> None:
        """Keep the node up to date while lockstep holds Gazebo, at `now` simulated seconds.

        It is called some fifty times a wall-clock second, in place of `step`. It must change
        neither `ecm` nor anything that a later step depends on.
        """

    def on_place(self, motion: Motion, ecm: Any) -> bool:
        """Prepare for the model's frame being given this motion in the world, before the next step.

        Return whether this system holds the model at rest there; else the physics takes over.
        Raise SimrigError to refuse.
        """
        return False

    def reset(self, ecm: Any) -> None:
        """Start again after a world reset, which removes every component made since loading."""


MOST_WAITING = 10_000
"""Of a node's messages that come while Gazebo is held. Beyond that the oldest are dropped."""


_IDLE_GAP = 0.005
"""Wall-clock seconds between two looks at an idle system's socket."""

FAILURES: list[str] = []
"""What is wrong with each system that an exception has switched off."""


class Runner:
    """One system at work. It reports the exception that switches it off.

    Attributes:
        heard: Counts the messages from its node.
    """

    def __init__(self, system_type: type[System], model: Any, settings: Element, ecm: Any) -> None:
        self._name = system_name(system_type.kind, model.name(ecm))
        self._heartbeat = Heartbeat(self._name)
        self._waiting: deque[Message] = deque(maxlen=MOST_WAITING)
        self.heard, self._next_look = 0, 0.0
        self._guarded(self._make, system_type, model, settings, ecm)

    def post(self, message: Message) -> None:
        """Have the system take a message before its next step, as it does its node's."""
        self._waiting.append(message)

    def step(self, info: Any, ecm: Any) -> None:
        """Deliver the messages, and step the system."""
        if self._waiting or not self.system.is_idle or time.monotonic() >= self._next_look:
            self._guarded(self._step, info, ecm)

    def is_waiting(self) -> bool:
        """Return whether the message that the system awaits has yet to come."""
        self._receive()
        start = self.system.awaits
        if start and not any(message[: len(start)] == start for message in self._waiting):
            return True
        ASKING.discard(self)
        return False

    def after_step(self, info: Any, ecm: Any) -> None:
        """Let the system read a step's result."""
        self._guarded(self.system.after_step, info, ecm)

    def stand_still(self, now: float, ecm: Any) -> None:
        """Keep the node's messages for the next step, so that it is never blocked in sending."""
        self._receive()
        self._guarded(self.system.stand_still, now, ecm)

    def reset(self, ecm: Any) -> None:
        """Reset the system."""
        self._waiting.clear()
        self._guarded(self.system.reset, ecm)

    def _make(self, system_type: type[System], *arguments: Any) -> None:
        self.system = system_type(*arguments)
        if path := run_file(self._name, ".sock"):
            self.system.channel = SystemEnd(path, self.system.on_connect)

    def _step(self, info: Any, ecm: Any) -> None:
        self._receive()
        while self._waiting:
            self.system.on_message(self._waiting.popleft(), info, ecm)
        self.system.step(info, ecm)
        if self.system.awaits:
            ASKING.add(self)
        elif self.system.is_idle:
            self._next_look = time.monotonic() + _IDLE_GAP

    def _receive(self) -> None:
        if self.system.channel and (messages := self.system.channel.receive()):
            self._waiting += messages
            self.heard += len(messages)
        self._heartbeat.beat()

    def _guarded(self, work: Callable[..., None], *arguments: Any) -> None:
        try:
            work(*arguments)
        except Exception:
            self._heartbeat.fail(reason := traceback.format_exc())
            FAILURES.append(f"the Gazebo system '{self._name}' failed:\n{reason}")
            raise


RUNNERS: dict[int, dict[str, Runner]] = {}
"""By the model's entity and the system's kind. All systems share Gazebo's one interpreter."""

ASKING: set[Runner] = set()
"""Those whose systems have awaited a message, and may still."""


def systems_of(model: int) -> list[System]:
    """Return the systems of the model with this entity."""
    return [runner.system for runner in RUNNERS.get(model, {}).values()]


class Host:
    """What Gazebo calls. It runs a System, and before it those that ride in its plugin."""

    def __init__(self, system_type: type[System]) -> None:
        self.system_type = system_type
        self._runners: list[Runner] = []

    def configure(self, entity: int, plugin: Any, ecm: Any, _events: Any) -> None:
        """Make the systems."""
        settings = as_xml(plugin)
        for each in (*settings.iterfind("rider"), settings):
            kind = self.system_type if each is settings else _rider_type(each)
            self._runners.append(runner := Runner(kind, sim.Model(entity), each, ecm))
            RUNNERS.setdefault(entity, {})[kind.kind] = runner

    def pre_update(self, info: Any, ecm: Any) -> None:
        """Step the systems."""
        for runner in self._runners:
            runner.step(info, ecm)

    def reset(self, _info: Any, ecm: Any) -> None:
        """Reset the systems."""
        for runner in self._runners:
            runner.reset(ecm)

    def shutdown(self) -> None:
        """Leave, with the model or at Gazebo's end. The last to go stops all that listens."""
        for entity, runners in list(RUNNERS.items()):
            RUNNERS[entity] = {k: each for k, each in runners.items() if each not in self._runners}
        if not any(RUNNERS.values()):
            transport.close_all()


class WatchingHost(Host):
    """One that calls `after_step` too, which costs every step a turn at the interpreter."""

    def post_update(self, info: Any, ecm: Any) -> None:
        """Let the systems read a step's result."""
        for runner in () if info.paused else self._runners:
            runner.after_step(info, ecm)


def _rider_type(rider: Element) -> type[System]:
    host: Host = importlib.import_module(rider.findtext("module_name", "")).get_system()
    return host.system_type


def as_xml(source: Any) -> Element:
    """Copy an sdformat element. Its own `to_string` does not escape text."""
    attributes = {a.get_key(): a.get_as_string() for a in source.get_attributes()}
    element = Element(source.get_name(), attributes)
    if value := source.get_value():
        element.text = value.get_as_string()
    child = source.get_first_element()
    while child:
        element.append(as_xml(child))
        child = child.get_next_element("")
    return element
