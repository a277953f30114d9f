"""Where simrig's systems that serve a whole world are put."""

from dataclasses import replace

from lxml import etree

from simrig_bringup.parts import Part
from simrig_core.names import ros_name
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import by_name
from simrig_description.systems import add_python_system
from simrig_description.world_draft import World
from simrig_systems.entities import OWN_PREFIX


def add_world_system(
    world: World, parts: list[Part], module: str, kind: str, *, may_ride: bool = True
) -> Element:
    """Add a system to the world, and to the part that answers for it. Return its settings.

    It rides with a robot's system, which spares Gazebo a thread, or else has an empty model.
    """
    hosts = (index for index, part in enumerate(parts) if part.body and part.python_systems)
    if may_ride and (index := next(hosts, None)) is not None:
        host = parts[index]
        parts[index] = replace(host, python_systems=(*host.python_systems, kind))
        return add_python_system(by_name(world.element, "model")[host.name], module)
    model = etree.Element("model", name=OWN_PREFIX + ros_name(kind))
    add_element(model, "static", True)
    add_element(model, "link", name="link")
    parts.append(Part(model, python_systems=(kind,)))
    return add_python_system(world.add_model(model), module)
