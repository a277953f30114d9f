"""The base of a model's Python system, which Gazebo's PythonSystemLoader runs.

A system's module ends with

    def get_system() -> Host:
        return Host(MySystem)

and a model names it in a plugin, whose other children are the system's settings:

    <plugin filename="gz-sim-python-system-loader-system"
            name="gz::sim::systems::PythonSystemLoader">
      <module_name>my_package.system</module_name>
    </plugin>
"""

import traceback
from typing import Any, ClassVar
from xml.etree.ElementTree import Element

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

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        """Set up for a `gz.sim.Model`. `settings` is the plugin's element."""

    def on_connect(self) -> None:
        """Greet a node that has just connected."""

    def on_message(self, message: Message, info: Any, ecm: Any) -> None:
        """Take a message from the node. All that are waiting are taken before `step`."""

    def step(self, info: Any, ecm: Any) -> None:
        """Act before a physics step, and also while paused (see `info.paused`).

        `info.sim_time` is the time at the end of that step; `ecm` holds the state at its start.
        """

    def on_place(self, motion: Motion, ecm: Any) -> bool:
        """Prepare for the model's frame being given this motion in the world, before the next step.

        Return whether this system holds the model at rest there; else the physics takes over.
        Raise SimrigError to refuse.
        """
        return False

    def reset(self, ecm: Any) -> None:
        """Start again after a world reset, which removes every component made since loading."""


_systems: dict[int, list[System]] = {}


def systems_of(model: int) -> list[System]:
    """Return the systems of the model with this entity. All share Gazebo's one interpreter."""
    return _systems.get(model, [])


class Host:
    """What Gazebo calls. It runs a System, and reports the exception that switches it off."""

    def __init__(self, system_type: type[System]) -> None:
        self._system_type = system_type
        self._channel: SystemEnd | None = None

    def configure(self, entity: int, plugin: Any, ecm: Any, _events: Any) -> None:
        """Make the system."""
        model = sim.Model(entity)
        name = system_name(self._system_type.kind, model.name(ecm))
        self._heartbeat = Heartbeat(name)
        try:
            self._system = self._system_type(model, _to_xml(plugin), ecm)
            _systems.setdefault(entity, []).append(self._system)
            if path := run_file(name, ".sock"):
                self._channel = self._system.channel = SystemEnd(path, self._system.on_connect)
        except Exception:
            self._heartbeat.fail(traceback.format_exc())
            raise

    def pre_update(self, info: Any, ecm: Any) -> None:
        """Deliver the node's messages, and step the system."""
        try:
            if self._channel:
                for message in self._channel.receive():
                    self._system.on_message(message, info, ecm)
            self._system.step(info, ecm)
            self._heartbeat.beat()
        except Exception:
            self._heartbeat.fail(traceback.format_exc())
            raise

    def reset(self, _info: Any, ecm: Any) -> None:
        """Reset the system."""
        try:
            self._system.reset(ecm)
        except Exception:
            self._heartbeat.fail(traceback.format_exc())
            raise


def _to_xml(source: Any) -> Element:
    """Copy an sdformat element. Its own `to_string` does not escape text."""
    attributes = {a.get_key(): a.get_as_string() for a in source.get_attributes()}
    element = Element(source.get_name(), attributes)
    if value := source.get_value():
        element.text = value.get_as_string()
    child = source.get_first_element()
    while child:
        element.append(_to_xml(child))
        child = child.get_next_element("")
    return element
