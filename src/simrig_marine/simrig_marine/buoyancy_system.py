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

from simrig_core.transforms import Transform, Vector
from simrig_marine.axes import Axes
from simrig_marine.fluid import KIND, Fluid
from simrig_marine.sea.sea import SEA
from simrig_marine.settings import numbers_in
from simrig_marine.solids import Solid, solid_of
from simrig_systems.census import Census
from simrig_systems.gazebo import from_gz_pose, gz_math, sim, start_of_step
from simrig_systems.raw_ecm import remove_component
from simrig_systems.system import Host, System


class Buoyancy(System):
    """One serves the whole world, whichever model it is in."""

    kind = KIND

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        layers = [numbers_in(each) for each in settings.iterfind("layer")]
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
                pose = from_gz_pose(link.world_pose(ecm))
                link.add_world_wrench(ecm, *self._wrench(pose, solids, start_of_step(info)))

    def _wrench(
        self, pose: Transform, solids: list[tuple[Transform, Solid]], time: float
    ) -> tuple[Any, Any]:
        """Return the force, and its torque about the link's origin, as Gazebo's vectors."""
        if SEA.surface.is_flat:
            return self._lift(self._up, *self._fluid.displaced(pose, solids))
        force, torque = gz_math.Vector3d(), gz_math.Vector3d()
        for offset, solid in solids:
            position, rotation = pose @ offset
            planes, flow = SEA.around(time, position, Axes.of(rotation), [solid.bounds])
            displaced = self._fluid.displaced(pose, [(offset, solid)], planes)
            lift, turn = self._lift(self._up + gz_math.Vector3d(*flow.acceleration), *displaced)
            force, torque = force + lift, torque + turn
        return force, torque

    @staticmethod
    def _lift(up: Any, mass: float, moment: Vector) -> tuple[Any, Any]:
        return up * mass, gz_math.Vector3d(*moment).cross(up)


def _placed(shape: Element) -> tuple[Transform, Solid]:
    pose = [float(word) for word in shape.attrib["pose"].split()]
    return Transform.from_xyz_rpy(pose[:3], pose[3:]), solid_of(shape.tag, numbers_in(shape))


def get_system() -> Host:
    """Return the system, for Gazebo's loader."""
    return Host(Buoyancy)
