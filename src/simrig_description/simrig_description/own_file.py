"""A user's model or world file, as `simrig up` and `simrig import` both take it."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from simrig_core.errors import Place, unknown_choice
from simrig_core.names import ros_name
from simrig_core.yaml_reader import Value
from simrig_description.elements import unused_name
from simrig_description.reading.documents import Document, Loading, read_document
from simrig_description.reading.uris import Resolver
from simrig_description.robot import Robot, robot_of
from simrig_description.worlds import LoadedWorld, Resident, world_of


class OwnFile(NamedTuple):
    """The robots of a file, and its world if it is one."""

    robots: list[Robot]
    world: LoadedWorld | None


def load_own_file(
    path: Path,
    shipped: Sequence[Path],
    xacro_args: Mapping[str, str],
    namespace: str = "",
    picks: Sequence[str] | None = None,
    name: str = "",
) -> OwnFile:
    """Read the file. `name` renames a model. Several robots of a world each get a namespace.

    `shipped` are the folders of simrig's own models, which need no check.
    """
    loading = Loading(Resolver(shipped))
    document = read_document(path, loading, xacro_args)
    if document.element.tag != "world":
        robot = robot_of(document, loading, name, namespace)
        if not any(map(path.is_relative_to, shipped)):
            robot.check()
        return OwnFile([robot], None)
    world = pick_robots(document, loading, picks)
    robots: list[Robot] = []
    for resident in world.residents:
        own = f"{namespace}/{ros_name(resident.name)}".strip("/")
        own = unused_name(own, [robot.namespace for robot in robots])
        robots.append(resident.robot(own if len(world.residents) > 1 else namespace))
        robots[-1].check()
    world.check()
    return OwnFile(robots, world)


def pick_robots(
    document: Document,
    loading: Loading,
    picks: Sequence[str] | None,
    is_robot: Callable[[Resident], bool] = lambda resident: resident.is_robot,
) -> LoadedWorld:
    """Convert a world, and take out the models that `picks` name, or else all its robots."""
    models = ["none"]

    def is_wanted(resident: Resident) -> bool:
        models.append(resident.name)
        return resident.name in picks if picks else is_robot(resident)

    world = world_of(document, loading, is_wanted)
    for name in picks or ():
        if name not in models:
            raise unknown_choice("model in this world", name, models, Place(document.path))
    return world


def parse_xacro_args(value: Value) -> dict[str, str]:
    """Return the pairs of a mapping, or of a text such as `arm:=long label:='my robot'`."""
    if isinstance(value.content, dict):
        return {name: each.text() for name, each in value.content.items()}
    try:
        words = shlex.split("" if value.is_null else value.text())
    except ValueError as error:
        raise value.error(f"{value.name}: {error}") from None
    if stray := [word for word in words if ":=" not in word]:
        raise value.error(f"xacro arguments are written name:=value, not {stray[0]!r}")
    return {name: text for name, _, text in (word.partition(":=") for word in words)}
