"""An object that a script spawns, from the keys that it has in a scenario file."""

from typing import Any

from lxml import etree

from simrig.values import as_key
from simrig_bringup.installed import model_folders
from simrig_bringup.kinds.robot import find_model
from simrig_core.arguments import COMMAND_LINE
from simrig_core.xml_reader import xml_text
from simrig_core.yaml_reader import Value
from simrig_description.elements import pose_of, remove_all, unmarked_copy
from simrig_description.objects import read_object
from simrig_description.reading.documents import SDF_VERSION, Loading
from simrig_description.reading.uris import Resolver


def object_sdf(keys: dict[str, Any]) -> tuple[str, tuple[Any, ...]]:
    """Return a passive model's SDF, and its position and rotation in the world."""
    given = {name: as_key(value, name) for name, value in keys.items() if value is not None}
    loading = Loading(Resolver(model_folders()))
    model = unmarked_copy(read_object(Value(given, COMMAND_LINE, "object"), loading, find_model))
    model.set("name", "object")
    remove_all(model, ".//plugin")
    root = etree.Element("sdf", version=SDF_VERSION)
    root.append(model)
    position, rotation = pose_of(model)
    return xml_text(root), (tuple(map(float, position)), tuple(map(float, rotation)))
