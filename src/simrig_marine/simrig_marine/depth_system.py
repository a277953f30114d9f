"""The Gazebo system of a depth sensor, which feels the pressure of the water and of its waves.

Its settings are a `gauge` for each sensor, with:
    link_name: the link at whose origin the sensor is.
    frame: for the messages' headers.
    update_rate: Hz. The period is cut down to whole milliseconds, as that of a stock sensor is.
    fluid_density: kg/m^3.
    depth_topic, pressure_topic: for a gz.msgs.Double in metres, and a FluidPressure in pascals.
"""

from typing import Any
from xml.etree.ElementTree import Element

from simrig_marine.sea.sea import SEA
from simrig_marine.settings import number_in
from simrig_systems import transport, wire
from simrig_systems.gazebo import from_gz_pose, nanoseconds, sim
from simrig_systems.sampling import period_ns
from simrig_systems.system import System, WatchingHost

ATMOSPHERE = 101_325.0
"""Pa"""


class DepthSystem(System):
    """One serves all of a model's depth sensors."""

    kind = "depth"
    is_idle = True

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        self._gravity = -sim.World(sim.world_entity(ecm)).gravity(ecm).z()
        self._gauges = [
            (
                each,
                sim.Link(model.link_by_name(ecm, each.findtext("link_name"))),
                period_ns(number_in(each, "update_rate")),
            )
            for each in settings.iterfind("gauge")
        ]
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Have a sample due after the first step."""
        self._due = [0] * len(self._gauges)

    def after_step(self, info: Any, ecm: Any) -> None:
        """Publish the samples that are due."""
        now = nanoseconds(info.sim_time)
        for index, (settings, link, period) in enumerate(self._gauges):
            if now >= self._due[index] and link.valid(ecm):
                self._due[index] = now - now % period + period
                depth = SEA.surface.head(from_gz_pose(link.world_pose(ecm)).position, now / 1e9)
                pressure = ATMOSPHERE + number_in(settings, "fluid_density") * self._gravity * depth
                header = wire.header(now, {"frame_id": [settings.findtext("frame", "")]})
                for tag, kind, value in (
                    ("depth_topic", "gz.msgs.Double", depth),
                    ("pressure_topic", "gz.msgs.FluidPressure", pressure),
                ):
                    transport.publish(settings.findtext(tag, ""), kind, header + wire.double(value))


def get_system() -> WatchingHost:
    """Return the system, for Gazebo's loader."""
    return WatchingHost(DepthSystem)
