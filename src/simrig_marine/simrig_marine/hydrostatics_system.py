"""The Gazebo system that floats a model, whatever its name, and lets the wind push it.

Its settings:
    link_name: the link that it acts on.
    boxes: for each box, its centre and size in that link's frame; six numbers, in metres.
    fluid_density: kg/m^3.
    wind: the air's velocity in the world frame, in m/s.
"""

from typing import Any
from xml.etree.ElementTree import Element

from simrig_core.box_volume import Box
from simrig_core.errors import InputError
from simrig_marine.hydrostatics import Hull
from simrig_systems.gazebo import from_gz_pose, gz_math, sim
from simrig_systems.system import Host, System


class Hydrostatics(System):
    """Applies the hull's wrench before every step."""

    kind = "hydrostatics"

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        link_name = settings.findtext("link_name", "")
        self._link = sim.Link(model.link_by_name(ecm, link_name))
        if not self._link.valid(ecm):
            raise InputError(f"{model.name(ecm)} has no link {link_name!r}")
        numbers = iter(_numbers(settings, "boxes"))
        vectors = list(zip(numbers, numbers, numbers, strict=True))
        boxes = [Box(*pair) for pair in zip(vectors[::2], vectors[1::2], strict=True)]
        (density,) = _numbers(settings, "fluid_density")
        gravity = -sim.World(sim.world_entity(ecm)).gravity(ecm).z()
        self._hull = Hull(boxes, density * gravity)
        self._wind = _numbers(settings, "wind")
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Ask physics to report the link's pose and velocity."""
        self._link.enable_velocity_checks(ecm, True)

    def step(self, info: Any, ecm: Any) -> None:
        """Push the link."""
        velocity = self._link.world_linear_velocity(ecm)
        if info.paused or velocity is None:  # None once the model has been removed.
            return
        east, north, up = self._wind
        force, torque = self._hull.wrench(
            from_gz_pose(self._link.world_pose(ecm)),
            (east - velocity.x(), north - velocity.y(), up - velocity.z()),
        )
        self._link.add_world_wrench(ecm, gz_math.Vector3d(*force), gz_math.Vector3d(*torque))


def _numbers(settings: Element, tag: str) -> list[float]:
    return [float(word) for word in settings.findtext(tag, "").split()]


def get_system() -> Host:
    """Return the system, for Gazebo's loader."""
    return Host(Hydrostatics)
