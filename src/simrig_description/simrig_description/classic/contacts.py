"""Contact sensors, whose shapes a URDF names as Gazebo's own conversion would have."""

import re

from simrig_core.xml_reader import Element, add_element
from simrig_description.classic.publishing import settle_topic
from simrig_description.classic.settings import ClassicPlugin
from simrig_description.elements import (
    attribute,
    by_name,
    ensure,
    remove,
    remove_all,
    set_text,
    text_in,
    unused_name,
)
from simrig_description.model.wiring import Wiring

# That conversion merges welded links, and numbers the shapes of what it has made.
_CONVERTED_NAME = re.compile(r"(.*_fixed_joint_lump__)?(.*)_collision(?:_(\d{1,6}))?")


def convert_contact(
    sensor: Element, link: Element, plugin: ClassicPlugin | None, wiring: Wiring
) -> None:
    """Convert the sensor in place. It moves to the link that has its shapes."""
    name, shapes = attribute(sensor), list[Element]()
    for each in sensor.iterfind("contact/collision"):
        shapes += (found := _shapes_named(text_in(each, "."), link, wiring.model))
        if not found:
            wiring.report.warn(each, f"no collision shape is named {text_in(each, '.')!r}")
    if not shapes and (shapes := link.findall("collision")):
        wiring.report.note(sensor, f"sensor {name!r} feels with all of link {attribute(link)!r}")
    if not shapes:
        problem = f"link {attribute(link)!r} has no collision shape"
        wiring.report.warn(sensor, f"the contact sensor {name!r} is left out: {problem}")
        remove(sensor)
        return
    if (owner := next(shapes[0].iterancestors())) is not link:
        sensor.set("name", unused_name(name, {each.get("name", "") for each in owner}))
        owner.append(sensor)
    remove_all(sensor, "contact/collision")
    for shape in dict.fromkeys(shapes):
        if shape.getparent() is owner:
            add_element(ensure(sensor, "contact"), "collision", attribute(shape))
        else:
            problem = f"a sensor feels with one link, {attribute(owner)!r}"
            wiring.report.warn(sensor, f"{name!r} misses {attribute(shape)!r}: {problem}")
    wiring.systems["Contact"] = None
    classic_topic = plugin.text("bumperTopicName", default="bumper_states") if plugin else ""
    set_text(sensor, "contact/topic", topic := settle_topic(sensor, plugin, wiring, classic_topic))
    wiring.to_ros(topic, topic, "simrig_msgs/Contacts", "Contacts", "world")


def _shapes_named(name: str, link: Element, model: Element) -> list[Element]:
    own, links = by_name(link, "collision"), by_name(model, "link")
    if not (match := _CONVERTED_NAME.fullmatch(name)):
        return [own[name]] if name in own else []
    is_merged, stem, index = match[1], match[2], int(match[3] or 0)
    if not is_merged and stem == attribute(link) and f"{stem}_collision" in own:
        return list(own.values())[index : index + 1]  # Unnamed ones; simrig counts otherwise.
    if name in own:
        return [own[name]]
    named = [each for each in model.iterfind("link/collision") if each.get("name") == stem]
    if stem in own or named:
        return [own[stem] if stem in own else named[0]]
    return links[stem].findall("collision") if stem in links else []
