"""A user's model or world file, as `simrig up` and `simrig import` both take it."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from simrig_bringup.installed import shipped
from simrig_core.errors import unknown_choice
from simrig_core.names import ros_name
from simrig_core.yaml_reader import Value
from simrig_description import Robot
from simrig_description.elements import unused_name
from simrig_description.reading.documents import Loading, read_document
from simrig_description.reading.uris import Resolver
from simrig_description.robot import robot_of
from simrig_description.worlds import LoadedWorld, Resident, world_of


class OwnFile(NamedTuple):
    """The robots of a file, and its world if it is one."""

    robots: list[Robot]
    world: LoadedWorld | None


def load_own_file(
    path: Path, xacro_args: Mapping[str, str], namespace: str = "", names: Sequence[str] = ()
) -> OwnFile:
    """Read the file. `names` pick a world's robots; several each get a namespace."""
    loading = Loading(Resolver([shipped("models")]))
    document = read_document(path, loading, xacro_args)
    if document.element.tag != "world":
        robot = robot_of(document, loading, namespace=namespace)
        robot.check()
        return OwnFile([robot], None)
    models = []

    def is_wanted(resident: Resident) -> bool:
        models.append(resident.name)
        return resident.name in names if names else resident.is_robot

    world = world_of(document, loading, is_wanted)
    for name in names:
        if name not in models:
            raise unknown_choice("model in this world", name, models)
    robots: list[Robot] = []
    while world.residents:
        resident = world.residents.pop(0)
        own = f"{namespace}/{ros_name(resident.name)}".strip("/")
        own = unused_name(own, [robot.namespace for robot in robots])
        robots.append(resident.robot(own if robots or world.residents else namespace))
        robots[-1].check()
    world.check()
    return OwnFile(robots, world)


def parse_xacro_args(value: Value) -> dict[str, str]:
    """Return the pairs of a text such as `arm:=long label:='my robot'`."""
    try:
        words = shlex.split("" if value.is_null else value.text())
    except ValueError as error:
        raise value.error(f"{value.name}: {error}") from None
    if stray := [word for word in words if ":=" not in word]:
        raise value.error(f"xacro arguments are written name:=value, not {stray[0]!r}")
    return {name: text for name, _, text in (word.partition(":=") for word in words)}
