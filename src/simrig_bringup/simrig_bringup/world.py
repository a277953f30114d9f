"""The world that a run simulates: a copy of a world file, with the run's models added."""

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from simrig_core.errors import InputError, Place
from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element, add_element, place_of, read_xml, xml_value


def stock_system(name: str) -> Element:
    """Return the plugin element of one of Gazebo's systems, such as `SceneBroadcaster`."""
    words = "navsat" if name == "NavSat" else re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()
    return etree.Element(
        "plugin", filename=f"gz-sim-{words}-system", name=f"gz::sim::systems::{name}"
    )


def python_system(module: str) -> Element:
    """Return the plugin element that runs a Python system. Add its settings as children."""
    plugin = stock_system("PythonSystemLoader")
    add_element(plugin, "module_name", module)
    return plugin


class World:
    """An SDF world. Models go into the file, since Gazebo drops spawned ones on a reset."""

    def __init__(self, root: Element) -> None:
        """Take an `<sdf>` element whose paths do not depend on where its file is."""
        element = root.find("world")
        if element is None:
            raise InputError("not a world: there is no <world> in <sdf>", place_of(root))
        self.root = root
        self.element = element
        # Gazebo puts the name in topics, and mends it for some of them only.
        self.name = re.sub(r"[^\w.-]", "_", element.get("name") or "default", flags=re.ASCII)
        element.set("name", self.name)
        for name in ("Physics", "UserCommands", "SceneBroadcaster"):
            self.require_system(name)

    @classmethod
    def read(cls, path: Path) -> "World":
        """Read a world file."""
        root = read_xml(path)
        for element in root.iter("uri", "albedo_map", "normal_map", "diffuse", "normal"):
            text = (element.text or "").strip().removeprefix("file://")
            if text and (path.parent / text).exists():
                element.text = str(path.parent / text)
        if root.tag != "sdf":
            raise InputError(f"not a world: it starts with <{root.tag}>, not <sdf>", Place(path))
        return cls(root)

    def require_system(self, name: str) -> Element:
        """Return the world's plugin for a stock system, which is added if it is missing."""
        for plugin in self.element.iterfind("plugin"):
            if plugin.get("name", "").endswith(f"::systems::{name}"):
                return plugin
        plugin = stock_system(name)
        if name == "Sensors":
            add_element(plugin, "render_engine", "ogre2")
        self.element.append(plugin)
        return plugin

    def include(
        self, uri: str, name: str, pose: Transform | None = None, plugins: Iterable[Element] = ()
    ) -> None:
        """Add a model by its URI or path, under this name, with further plugins."""
        self._check_unused(name)
        include = add_element(self.element, "include")
        add_element(include, "uri", uri)
        add_element(include, "name", name)
        if pose is not None:
            add_element(include, "pose", (*pose.position, *pose.rpy))
        include.extend(list(plugins))

    def add_model(self, model: Element) -> None:
        """Add a `<model>` element."""
        self._check_unused(model.get("name", ""))
        self.element.append(model)

    def set_real_time_factor(self, factor: float) -> None:
        """Limit the speed. Zero lifts the limit."""
        physics = _child(self.element, "physics")
        physics.set("type", physics.get("type", "ignored"))
        _child(physics, "real_time_factor").text = xml_value(factor)

    def _check_unused(self, name: str) -> None:
        for other in self.element:
            used = other.findtext("name") if other.tag == "include" else other.get("name")
            if other.tag in ("include", "model") and used == name:
                raise InputError(f"the world already has a model named {name!r}", place_of(other))


def _child(parent: Element, tag: str) -> Element:
    child = parent.find(tag)
    return add_element(parent, tag) if child is None else child
