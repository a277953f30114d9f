"""The plugin elements that load Gazebo's systems."""

import re

from lxml import etree

from simrig_core.xml_reader import Element, add_element


def stock_system(name: str) -> Element:
    """Return the plugin element of one of Gazebo's systems, such as `SceneBroadcaster`."""
    gap = "" if name in ("NavSat", "ForceTorque") else "-"
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", gap, name).lower()
    return etree.Element(
        "plugin", filename=f"gz-sim-{words}-system", name=f"gz::sim::systems::{name}"
    )


def python_system(module: str) -> Element:
    """Return the plugin element that runs a Python system. Add its settings as children."""
    plugin = stock_system("PythonSystemLoader")
    add_element(plugin, "module_name", module)
    return plugin


def add_python_system(model: Element, module: str) -> Element:
    """Give a model one of simrig's systems, and return the element that takes its settings.

    It rides in the plugin of another, if the model has one: see `simrig_systems.system`.
    """
    for plugin in model.iterfind("plugin[module_name]"):
        if plugin.findtext("module_name", "").startswith("simrig_"):
            add_element(rider := add_element(plugin, "rider"), "module_name", module)
            return rider
    model.append(plugin := python_system(module))
    return plugin


def set_priority(plugin: Element, priority: int) -> None:
    """Make a system run before those with a higher number. The default is 0."""
    namespace = "http://gazebosim.org/schema"
    tag = f"{{{namespace}}}system_priority"
    etree.SubElement(plugin, tag, nsmap={"gz": namespace}).text = str(priority)
