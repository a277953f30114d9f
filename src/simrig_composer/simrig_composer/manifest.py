"""The bridge's entries for a URDF that exists already, from its `<assembly_part>` manifest."""

from collections.abc import Iterable
from pathlib import Path

from simrig_composer.assembly import assemble
from simrig_composer.catalogue import Catalogue
from simrig_composer.config import read_config
from simrig_composer.topics import Fitting, name_topics
from simrig_core.errors import Faults, InputError, Place, unknown_choice
from simrig_core.names import check_name
from simrig_core.xml_reader import place_of, read_xml
from simrig_description.bridge_config import BridgeEntry


def bridge_from_manifest(config_file: Path, urdf: Path, parts: Iterable[Path]) -> list[BridgeEntry]:
    """Return entries for the URDF's parts, under its robot's name, with the config's overrides."""
    robot = read_xml(urdf)
    manifest = robot.findall("assembly_part")
    if not manifest:
        raise InputError("no <assembly_part> here; give a URDF that simrig composed", Place(urdf))
    faults, catalogue = Faults(), Catalogue(parts)
    config = read_config(config_file, check_name(robot.get("name", ""), place_of(robot)), faults)
    instances = assemble(config, catalogue, faults).instances
    entries = {name: instance.entry for name, instance in instances.items() if instance.entry}
    spinning = {joint.get("name") for joint in robot.iterfind("joint[@type='continuous']")}
    fittings = []
    for record in manifest:
        with faults.gather():
            name = check_name(record.get("name", ""), place_of(record))
            part = catalogue.part(record.get("type", ""), place_of(record))
            entry = entries.get(name)
            place = entry.keys.place if entry else place_of(record)
            fittings.append(Fitting(name, part, f"{name}_joint" in spinning, entry, place))
    listed = [record.get("name", "") for record in manifest]
    for name, entry in entries.items():
        if name not in listed:
            faults.add(unknown_choice(f"part of {urdf}", name, listed, entry.keys.place))
    topics = name_topics(config, fittings, faults)
    faults.raise_any()
    return topics.bridge
