"""The two files in which a run keeps the collision shapes that its world starts with."""

import json
from pathlib import Path

from lxml import etree

from simrig_core.xml_reader import Element


def text(world: Element) -> str:
    """Return the content of `Vehicle.solids`."""
    return etree.tostring(world, encoding="unicode")


def index(world: Element) -> str:
    """Return the names of its flat models, as JSON. Gazebo is asked for the size of any other."""
    flat = (model for model in world.iterfind("model") if not model.xpath("model | include"))
    return json.dumps([model.get("name") for model in flat])


def index_file(solids: Path) -> Path:
    """Return where those go."""
    return solids.with_suffix(".json")
