"""The plugin elements that load Gazebo's systems."""

import re

from lxml import etree

from simrig_core.xml_reader import Element, add_element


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
