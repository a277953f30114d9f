"""The world that a run simulates: a copy of a world file, with the run's models added."""

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from simrig_bringup.installed import shipped
from simrig_core.errors import InputError
from simrig_core.transforms import Transform, Vector
from simrig_core.xml_reader import Element, add_element, place_of, xml_value
from simrig_description.scenery import Scenery
from simrig_description.worlds import LoadedWorld, Resident, load_world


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
        self.residents: list[Resident] = []
        """The file's Classic puppets. They are out of the world until a planner takes them."""
        self.scenery = Scenery()
        # Gazebo puts the name in topics, and mends it for some of them only.
        self.name = re.sub(r"[^\w.-]", "_", element.get("name") or "default", flags=re.ASCII)
        element.set("name", self.name)
        for name in ("Physics", "UserCommands", "SceneBroadcaster"):
            self.require_system(name)

    @classmethod
    def read(cls, path: Path) -> "World":
        """Read a world file of any SDF version. What it includes becomes part of it."""
        return cls.loaded(load_world(path, [shipped("models")]))

    @classmethod
    def loaded(cls, source: LoadedWorld) -> "World":
        """Take a converted world, and print what its conversion has to report."""
        source.report.show()
        world = cls(source.root)
        world.residents, world.scenery = source.residents, source.scenery
        return world

    def require_geodetic_origin(self, origin: Vector = (0.0, 0.0, 0.0)) -> None:
        """Place the world on Earth, as a GPS needs, unless its file does. Degrees and metres."""
        if self.element.find("spherical_coordinates") is None:
            place = add_element(self.element, "spherical_coordinates")
            add_element(place, "surface_model", "EARTH_WGS84")
            for tag, value in zip(
                ("latitude_deg", "longitude_deg", "elevation"), origin, strict=True
            ):
                add_element(place, tag, value)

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
