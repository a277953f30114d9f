"""Describe: each robot alone, and each of the things round them, becomes a Part."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from simrig_bringup.installed import model_folders
from simrig_bringup.kinds import kind_named
from simrig_bringup.kinds.robot import find_model, is_match, motor_patterns
from simrig_bringup.nodes import Node
from simrig_bringup.options import CameraOptions
from simrig_bringup.parts import Entry, Part, Site, Wait
from simrig_bringup.phases.read import Setup, read_name
from simrig_bringup.phases.seabed import seabed
from simrig_core.arguments import read_arguments, user_path, words
from simrig_core.errors import Faults, InputError, Place, unknown_choice
from simrig_core.yaml_reader import Value
from simrig_description.elements import attribute, unmarked_copy
from simrig_description.model.gazebo_check import check_with_gazebo
from simrig_description.objects import read_object
from simrig_description.reading.documents import Loading
from simrig_description.reading.uris import Resolver
from simrig_description.scenery import Scenery
from simrig_description.world_draft import World


def describe(setup: Setup, run_dir: Path, faults: Faults) -> tuple[Part, ...]:
    """Return the robots, in their order, and then the rest. What is faulty is left out."""
    others = tuple(_surroundings(setup, run_dir, faults))
    world = World(setup.world.root)
    places = {attribute(model): Place("the world") for model in world.element.iterfind("model")}
    for other in others:
        if other.model is not None:
            world.add_model(other.model)
    has_map = setup.surroundings.map is not None
    is_external = setup.options.localization == "external"
    site = Site(
        world.element, run_dir / "robots", has_map, is_external, setup.weather, setup.sea_seed
    )
    described: list[tuple[Entry, Part]] = []
    names = []
    for entry in setup.robots:
        if part := _robot(entry, site, faults):
            described.append((entry, part))
        names.append((part.name if part else entry.name, entry.place))
    for name, place in (*names, *((part.name, part.place) for part in others)):
        if name in places:
            problem = f"duplicate name {name!r}, which {places[name]} has too; give each its own"
            faults.add(InputError(problem, place))
        elif name:
            places[name] = place
    robots = tuple(part for _, part in described)
    _check_claims(robots, faults)
    if len(described) == len(setup.robots):
        _check_patterns("passive_joints", "passive joint", words, described, faults)
        _check_patterns("motors", "joint for a motor", _named_motors, described, faults)
    return (*robots, *others)


def _robot(entry: Entry, site: Site, faults: Faults) -> Part | None:
    kind, cameras = kind_named(entry.kind), None
    with faults.gather():
        cameras = read_arguments(CameraOptions, entry.values)
    with faults.gather(entry.place):
        part = kind.describe(entry, read_arguments(kind.Keys, entry.values), site)
        further = {**part.further_topics, **entry.further_topics}
        return replace(part, place=entry.place, camera_options=cameras, further_topics=further)
    return None


def _surroundings(setup: Setup, run_dir: Path, faults: Faults) -> Iterator[Part]:
    scenery = setup.world.scenery.copy()
    for item in setup.objects:
        name, loading = "", Loading(Resolver(model_folders()))
        with faults.gather():
            name = read_name(item)
        with faults.gather(item.place):
            model = read_object(item, loading, find_model)
            model.set("name", name or "unnamed")
            scenery.add(model, loading.report)
            if "model" in item.mapping():
                check_with_gazebo(model, loading.report)
            if name:
                model, remarks = unmarked_copy(model), str(loading.report)
                yield Part(model, item.place, camera_options=setup.cameras, remarks=remarks)
    if setup.surroundings.map:
        with faults.gather(setup.surroundings.map.place):
            yield _map(setup.surroundings.map, setup.surroundings.wall_height, run_dir)
    with faults.gather():
        yield from seabed(setup.surroundings, run_dir)
    yield _scenery(scenery, setup.cameras)


def _map(value: Value, height: float, run_dir: Path) -> Part:
    from simrig_footprint import read_map  # numpy is slow to load.
    from simrig_footprint.walls import raise_walls

    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always", UserWarning)
        walls = raise_walls(read_map(user_path(value)), height, run_dir / "map")
    return Part(
        walls.model,
        value.place,
        solid=walls.solid,
        nodes=(Node("simrig_footprint", "map_publisher", {"map": user_path(value)}),),
        waits=(Wait("message", "/map"),),
        remarks="".join(f"warning: {doubt.message}\n" for doubt in doubts),
    )


def _scenery(scenery: Scenery, cameras: CameraOptions) -> Part:
    """Return the sensors of all the models that are no robots, and their frames."""
    parameters = {"robot_description": scenery.urdf()}
    node = Node("simrig_gazebo", "state_publisher", parameters, namespace="scenery")
    return Part(
        nodes=(node,) if scenery.frames else (),
        bridge=tuple(scenery.bridge),
        cameras=tuple(scenery.cameras),
        camera_options=cameras,
        stock_systems=tuple(scenery.systems),
    )


def _check_claims(robots: Sequence[Part], faults: Faults) -> None:
    for index, part in enumerate(robots):
        for other in robots[:index]:
            if other.name != part.name and (shared := part.claims & other.claims):
                side, topic = max(shared)
                problem = (
                    f"{other.name} ({other.place}) and {part.name} are both on the {side} topic "
                    f"{topic}; give one of them another topic"
                )
                faults.add(InputError(problem, part.place))


def _named_motors(value: Value) -> list[str]:
    return [pattern for pattern in motor_patterns(value) if pattern != "*"]


def _check_patterns(
    key: str,
    what: str,
    patterns: Callable[[Value], Sequence[str]],
    described: Sequence[tuple[Entry, Part]],
    faults: Faults,
) -> None:
    """A pattern must name a joint of one of the robots that it was given to."""
    given = [(entry.values.get(key), part) for entry, part in described]
    for value in (value for value, _ in given if value and not value.is_null):
        parts = [part for other, part in given if other is value]
        joints = [(part.name, joint) for part in parts if part.body for joint in part.body.joints]
        for pattern in patterns(value):
            if not any(is_match(pattern, *each) for each in joints):
                valid = {joint for _, joint in joints}
                faults.add(unknown_choice(what, pattern, valid, value.place))
