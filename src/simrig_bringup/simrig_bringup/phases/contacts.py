"""The systems that an assembled world's contact sensors need beside Gazebo's own."""

from collections.abc import Sequence

from simrig_bringup.parts import Part
from simrig_bringup.phases.sensors import Sensor
from simrig_bringup.phases.world_systems import add_world_system
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import attribute, by_name, pose_of, set_text, text_in
from simrig_description.model.shapes import bounds_of, corners_of
from simrig_description.world_draft import World
from simrig_systems.contacts import KEEPER, SAMPLER


def serve_contacts(world: World, parts: Sequence[Part], sensors: Sequence[Sensor]) -> list[Part]:
    """Add the systems to the world, and return the parts with them."""
    parts = list(parts)
    if world.system("Contact") is not None:
        add_world_system(world, parts, *KEEPER)
    if not (periods := {s.topics[0]: s.period_ns for s in sensors if s.kind == "contact"}):
        return parts
    settings = add_world_system(world, parts, *SAMPLER, may_ride=False)
    add_element(settings, "step_ns", world.step_ns)
    for sensor in world.element.findall("model/link/sensor[@type='contact']"):
        if (topic := text_in(sensor, "topic")) not in periods:
            continue
        set_text(sensor, "contact/topic", f"{topic}/each_step")
        link, model, *_ = sensor.iterancestors()
        place = {"model": attribute(model), "link": attribute(link)}
        written = add_element(settings, "sensor", topic=topic, period_ns=periods[topic], **place)
        shapes = by_name(link, "collision")
        for name in (text_in(each, ".") for each in sensor.iterfind("contact/collision")):
            add_element(written, "shape", _centre(shapes[name]), name=name)
    return parts


def _centre(shape: Element) -> list[float]:
    low, high = bounds_of(corners_of(shape) or [pose_of(shape).position])
    return [(lower + upper) / 2 for lower, upper in zip(low, high, strict=True)]
