"""A copy of a converted world, to which models and systems are added."""

import re
from copy import deepcopy
from pathlib import Path

from simrig_core.transforms import Vector
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import child, ensure, number_in, set_text, text_in
from simrig_description.systems import stock_system
from simrig_description.worlds import load_world


class World:
    """An SDF world. Models go into the file, since Gazebo drops spawned ones on a reset."""

    def __init__(self, root: Element) -> None:
        """Copy an `<sdf>` element whose paths do not depend on where its file is."""
        self.root = deepcopy(root)
        self.element = child(self.root, "world")
        # Gazebo puts the name in topics, and mends it for some of them only.
        self.name = re.sub(r"[^\w.-]", "_", self.element.get("name") or "default", flags=re.ASCII)
        self.element.set("name", self.name)
        for name in ("Physics", "UserCommands", "SceneBroadcaster"):
            self.require_system(name)

    @classmethod
    def read(cls, path: Path) -> "World":
        """Read a world file of any SDF version. What it includes becomes part of it."""
        return cls(load_world(path, is_wanted=lambda _: False).root)

    @property
    def step_ns(self) -> int:
        """The length of a physics step, as Gazebo rounds it."""
        return int(number_in(self.element, "physics[1]/max_step_size", 0.001) * 1e9)

    @property
    def real_time_factor(self) -> float:
        """The speed limit; 0 is none."""
        return number_in(self.element, "physics[1]/real_time_factor", 1.0)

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
        if (plugin := self.system(name)) is None:
            self.element.append(plugin := stock_system(name))
            if name == "Sensors":
                add_element(plugin, "render_engine", "ogre2")
        # By default it gives gauss, and takes the world's x, y and z for north, east and down.
        for tag in ("use_units_gauss", "use_earth_frame_ned") if name == "Magnetometer" else ():
            set_text(plugin, tag, text_in(plugin, tag, "false"))
        return plugin

    def system(self, name: str) -> Element | None:
        """Return the world's plugin for a stock system, if it has one."""
        plugins = self.element.iterfind("plugin")
        return next((p for p in plugins if p.get("name", "").endswith(f"::systems::{name}")), None)

    def add_model(self, model: Element) -> Element:
        """Add a copy of a `<model>` element, and return that."""
        self.element.append(added := deepcopy(model))
        return added

    def set_real_time_factor(self, factor: float) -> None:
        """Limit the speed. Zero lifts the limit."""
        physics = ensure(self.element, "physics")
        physics.set("type", physics.get("type", "ignored"))
        set_text(physics, "real_time_factor", factor)
