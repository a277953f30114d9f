"""Scenario and fleet files of version 1, whose kind and arguments stand for a list of robots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from simrig_bringup.installed import find_file, model_folders
from simrig_bringup.kinds import kind_named
from simrig_bringup.kinds.robot import Keys, find_model
from simrig_bringup.options import COMMON, WorldOptions
from simrig_bringup.parts import Entry
from simrig_core.arguments import (
    COMMAND_LINE,
    Argument,
    Settings,
    arguments_of,
    as_given,
    optional,
    read_arguments,
)
from simrig_core.errors import Faults, UnusedArgumentError, unknown_choice
from simrig_core.files import MEBIBYTE
from simrig_core.names import is_namespace
from simrig_core.yaml_reader import Value, read_yaml
from simrig_description.own_file import load_own_file
from simrig_description.robot import Robot
from simrig_description.worlds import LoadedWorld, Resident

MOST_VEHICLES = 32
BERTH_SPACING = 2.0
"""Metres along y from one vehicle of a fleet to the next, where the file gives no y."""

_VEHICLE_KEYS = ("config", "name", "x", "y", "z", "roll", "pitch", "yaw", "goal", "mission")


def _namespace(value: Value) -> str:
    if not is_namespace(value.text()):
        raise value.error(f"namespace must be words of letters, digits and _, not {value.text()!r}")
    return value.text().strip("/")


@dataclass(frozen=True)
class _RobotArguments:
    namespace: str | None = optional(_namespace, "goes before the robot's topics and frames")


@dataclass(frozen=True)
class _BoatArguments:
    name: Value | None = optional(as_given, "model name and topic prefix (default: the config's)")
    fleet: Path | None = optional(
        lambda value: find_file(value, "config/fleets", ".yaml"),
        "fleet file, or a shipped one, in place of config, name and the start",
    )


class OldKind(NamedTuple):
    """The kind of robot that a file's `kind` stands for, and what more it has."""

    kind: str
    rviz_config: str
    further: tuple[type, ...] = ()


KINDS = {
    "puppet": OldKind("puppet", "roboy"),
    "robot": OldKind("robot", "robot", (_RobotArguments,)),
    "boat": OldKind("boat", "boat", (_BoatArguments,)),
    "walker": OldKind("walker", "walker"),
    "corridor": OldKind("tug", "corridor"),
}


def arguments(old_kind: str) -> tuple[Argument, ...]:
    """Return the arguments that a kind has beside the common ones."""
    kind, _, further = KINDS[old_kind]
    found = arguments_of(kind_named(kind).Keys, *further)
    return tuple(each._replace(default="tight") if each.name == "route" else each for each in found)


def read(
    old_kind: str, values: Settings, surroundings: WorldOptions, faults: Faults
) -> tuple[tuple[Entry, ...], LoadedWorld | None]:
    """Return the robots, and the world if the argument `model` names one."""
    entry = Entry(KINDS[old_kind].kind, values)
    if old_kind == "corridor":
        entry = replace(entry, values={"route": Value("tight", COMMAND_LINE, "route"), **values})
    if old_kind == "boat":
        return _boats(values, faults), None
    return _own_robots(entry, surroundings) if old_kind in ("puppet", "robot") else ((entry,), None)


def with_stand_in(
    entry: Entry, residents: Sequence[Resident]
) -> tuple[tuple[Entry, ...], list[Resident]]:
    """Let a world's puppet take the place of the scenario's own. Return the other residents too."""
    wanted = entry.values.get("model", Value("roboy", COMMAND_LINE, "model"))
    for each in residents:
        is_classic = each.is_puppet and not each.is_stand_in
        if each.name == wanted.content or (wanted.place.line and is_classic):
            taken = replace(entry, robot=each.robot(entry.namespace), is_placed=True)
            return (taken,), [other for other in residents if other is not each]
    return (entry,), list(residents)


def bare_topics(robot: Robot, bare: Robot) -> dict[str, str]:
    """Return the topics that a world's robot has with no namespace, by those that it has in one."""

    def topics(each: Robot) -> list[str]:
        images = [t for camera in each.cameras for t in (camera.image_topic, camera.info_topic)]
        return [*images, *(entry.ros_topic for entry in each.bridge)]

    pairs = zip(topics(robot), topics(bare), strict=False)
    return {topic: other for topic, other in pairs if topic != other}


def _own_robots(
    entry: Entry, surroundings: WorldOptions
) -> tuple[tuple[Entry, ...], LoadedWorld | None]:
    values, keys = entry.values, read_arguments(Keys, entry.values)
    namespace = read_arguments(_RobotArguments, values).namespace or ""
    path = find_model(keys.model, prefer_shipped=entry.kind == "puppet")
    try:
        robots, world = load_own_file(
            path, model_folders(), keys.xacro_args or {}, namespace, surroundings.robots
        )
    except UnusedArgumentError as error:
        ours = {each.name for each in (*COMMON, *arguments(entry.kind))}
        if error.name in ours:
            raise
        # `simrig up` hands the file every argument that it does not know, slips included.
        raise unknown_choice("argument", error.name, {*ours, *error.valid}, COMMAND_LINE) from None
    for name in ("world", "pose") if world else ():
        if name in values and not values[name].is_null and values[name].place.line is None:
            raise values[name].error(f"{name}:= is for a model, and {path.name} is a world")
    own = {name: value for name, value in values.items() if not (world and name == "pose")}
    entries = (
        Entry(entry.kind, own, "", robot.namespace, robot=robot, is_placed=bool(world))
        for robot in robots
    )
    return tuple(entries), world


def _boats(values: Settings, faults: Faults) -> tuple[Entry, ...]:
    if (fleet := read_arguments(_BoatArguments, values).fleet) is None:
        return (Entry("boat", values, _boats_name(values)),)
    for key in (*_VEHICLE_KEYS, "pose"):
        if key in values and not values[key].is_null:
            raise values[key].error(
                f"{key} is for a single vehicle; with a fleet, it goes in that file"
            )
    document = read_yaml(fleet, MEBIBYTE // 4)
    keys, shared = document.mapping(), {}
    with faults.gather():
        document.mapping(("version", "parts", "vehicles"))
    if "version" in keys and keys["version"].integer() != 1:
        raise keys["version"].error(f"this simrig reads version 1, not {keys['version'].text()}")
    if "parts" in keys:
        typed = [values["parts"]] if "parts" in values and not values["parts"].is_null else []
        shared["parts"] = keys["parts"]._replace(content=[*typed, *keys["parts"].items()])
    items = keys["vehicles"].items() if "vehicles" in keys else []
    if not 1 <= len(items) <= MOST_VEHICLES:
        problem = f"vehicles must list 1 to {MOST_VEHICLES} vehicles, not {len(items)}"
        raise keys.get("vehicles", document).error(problem)
    entries = []
    for index, item in enumerate(items):
        with faults.gather():
            given = {
                k: v for k, v in item.mapping((*_VEHICLE_KEYS, "speed")).items() if not v.is_null
            }
            own = {"y": Value(str(index * BERTH_SPACING), item.place, "y"), **shared, **given}
            entries.append(Entry("boat", own, _boats_name(own), place=item.place))
    return tuple(entries)


def _boats_name(values: Settings) -> str:
    from simrig_composer import fields  # Only a run with a boat pays for the composer.

    return fields.name(values["name"]) if "name" in values and not values["name"].is_null else ""
