"""The Gazebo system that floats users' own models, in the place of their world's stock Buoyancy.

That one ignores how a box is turned, knows only boxes and spheres, and stops at a reset. It stays
in the world for what is spawned. It must run first, and its work on these links is undone here.

Its settings:
    density, layer: those of a `Fluid`.
    float: one for each `model` and `link`. It holds the arguments of `solid_of`, as elements with
        a `pose` in the link.
"""

from typing import Any
from xml.etree.ElementTree import Element

from simrig_core.transforms import Transform
from simrig_marine.fluid import KIND, Fluid
from simrig_marine.solids import Solid, solid_of
from simrig_systems.census import Census
from simrig_systems.gazebo import from_gz_pose, gz_math, sim
from simrig_systems.raw_ecm import remove_component
from simrig_systems.system import Host, System


class Buoyancy(System):
    """One serves the whole world, whichever model it is in."""

    kind = KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        layers = [_numbers(each.text) for each in settings.iterfind("layer")]
        self._fluid = Fluid(float(settings.findtext("density", "")), [(z, d) for z, d in layers])
        self._solids = {
            (each.attrib["model"], each.attrib["link"]): [_placed(shape) for shape in each]
            for each in settings.iterfind("float")
        }
        self._up = sim.World(sim.world_entity(ecm)).gravity(ecm) * -1.0
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Look for the links again."""
        self._census = Census(ecm)
        self._links: list[tuple[Any, list[tuple[Transform, Solid]]]] = []

    def step(self, info: Any, ecm: Any) -> None:
        """Lift each link."""
        if self._census.has_changed(ecm):
            models = self._census.models
            found = (
                (sim.Link(models[model].link_by_name(ecm, link)), solids)
                for (model, link), solids in self._solids.items()
                if model in models
            )
            self._links = [(link, solids) for link, solids in found if link.valid(ecm)]
        for link, solids in self._links:
            # The stock system lifts a link from the iteration in which it has measured it.
            if remove_component(ecm, link.entity(), "Volume") and not info.paused:
                remove_component(ecm, link.entity(), "ExternalWorldWrenchCmd")
            if not info.paused:
                mass, moment = self._fluid.displaced(from_gz_pose(link.world_pose(ecm)), solids)
                link.add_world_wrench(
                    ecm, self._up * mass, gz_math.Vector3d(*moment).cross(self._up)
                )


def _placed(shape: Element) -> tuple[Transform, Solid]:
    pose = _numbers(shape.get("pose"))
    return Transform.from_xyz_rpy(pose[:3], pose[3:]), solid_of(shape.tag, _numbers(shape.text))


def _numbers(text: str | None) -> list[float]:
    return [float(word) for word in (text or "").split()]


def get_system() -> Host:
    """Return the system, for Gazebo's loader."""
    return Host(Buoyancy)
