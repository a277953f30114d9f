"""Read: a file's lists and the arguments become a Setup, which the world's own robots join."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from simrig_bringup.installed import model_folders, shipped
from simrig_bringup.kinds import shared_keys_of
from simrig_bringup.options import CameraOptions, Options, WorldOptions
from simrig_bringup.parts import Entry
from simrig_bringup.phases import version_1
from simrig_bringup.phases.seabed import remove_seabed
from simrig_core.arguments import COMMAND_LINE, Settings, read_arguments
from simrig_core.errors import Faults, InputError
from simrig_core.names import check_name, ros_name
from simrig_core.xml_reader import Element
from simrig_core.yaml_reader import Value
from simrig_description.elements import ensure, set_text, text_in, unused_name
from simrig_description.own_file import pick_robots
from simrig_description.reading.documents import Loading, read_document
from simrig_description.reading.uris import Resolver
from simrig_description.worlds import LoadedWorld, Resident
from simrig_marine.sea.weather import NAMES, Weather, read_changes
from simrig_record.options import RecordOptions
from simrig_web.options import WebOptions

T = TypeVar("T")


class Cast(NamedTuple):
    """What a scenario file puts in its world."""

    robots: tuple[Entry, ...] = ()
    objects: tuple[Value, ...] = ()
    version_1_kind: str = ""
    """Such a file lists nothing: its arguments say what robots there are."""


@dataclass(frozen=True)
class Setup:
    """A run as it was asked for, with every argument typed."""

    options: Options
    web: WebOptions
    recording: RecordOptions
    surroundings: WorldOptions
    cameras: CameraOptions
    """For the cameras that are no robot's."""
    world: LoadedWorld
    """With no robot in it."""
    robots: tuple[Entry, ...]
    objects: tuple[Value, ...]
    weather: Weather
    weather_arguments: Settings
    """Those that gave it."""

    @property
    def sea_seed(self) -> int:
        """That of the waves and the gusts, which unlike noise repeat with no seed too."""
        return self.options.seed or 0


def read(cast: Cast, values: Settings, faults: Faults) -> Setup:
    """Return the run. What is faulty is recorded and left out, so that more faults can be found."""

    def typed(declaring: type[T]) -> T:
        with faults.gather():
            return read_arguments(declaring, values)
        return read_arguments(declaring, {})

    surroundings, robots, world = typed(WorldOptions), cast.robots, None
    if cast.version_1_kind:
        with faults.gather():
            robots, world = version_1.read(cast.version_1_kind, values, surroundings, faults)
    if world is None:
        is_wet = any(entry.kind == "boat" for entry in robots)
        plain = shipped("worlds", "water.world" if is_wet else "empty.world")
        with faults.gather():
            world = _read_world(surroundings.world or plain, surroundings.robots)
        world = world or _read_world(plain, None)
        residents = world.residents
        if cast.version_1_kind == "puppet" and robots:
            robots, residents = version_1.with_stand_in(robots[0], residents)
        for resident in residents:
            robots = (*robots, _guest(resident, robots, values, bool(cast.version_1_kind)))
    robots = tuple(
        replace(entry, values={**_shared(entry, values), **entry.values}) for entry in robots
    )
    options = (
        typed(Options),
        typed(WebOptions),
        typed(RecordOptions),
        surroundings,
        typed(CameraOptions),
    )
    weather, given = Weather(), {n: v for n, v in values.items() if n in NAMES and not v.is_null}
    with faults.gather():
        weather = weather.changed(read_changes(given, {}))
    if surroundings.seabed:
        remove_seabed(world.root)
    if surroundings.origin:
        _move_on_earth(world.root, *surroundings.origin)
    return Setup(*options, world, robots, cast.objects, weather, given)


def read_name(item: Value) -> str:
    """Return the name of a robot or an object, which is valid in ROS and in SDF alike."""
    value = item.mapping(required=("name",))["name"]
    if (name := value.text()) == "world" or name.startswith("simrig_"):
        raise value.error(f"the name {name!r} is kept for simrig's own use; choose another")
    return check_name(name, value.place)


def _move_on_earth(root: Element, latitude: float, longitude: float) -> None:
    place = ensure(root, "world/spherical_coordinates")
    set_text(place, "surface_model", text_in(place, "surface_model", "EARTH_WGS84"))
    set_text(place, "latitude_deg", latitude)
    set_text(place, "longitude_deg", longitude)


def _read_world(path: Path, picks: tuple[str, ...] | None) -> LoadedWorld:
    loading = Loading(Resolver(model_folders()))

    def is_robot(resident: Resident) -> bool:
        if resident.is_robot and not resident.is_puppet:
            try:
                resident.robot()
            except InputError as error:
                loading.report.add(True, resident.place, f"not run as a robot: {error}")
                return False
        return resident.is_robot

    return pick_robots(read_document(path, loading), loading, picks, is_robot)


def _guest(
    resident: Resident, others: tuple[Entry, ...], values: Settings, is_version_1: bool
) -> Entry:
    """Return the entry of a robot that the world brings, under a namespace of its name."""
    namespace = unused_name(ros_name(resident.name), [entry.namespace for entry in others])
    robot, own, further = resident.robot(namespace), {}, {}
    if not resident.is_puppet:
        # Its world has left it to physics, which it needs if it has a drive, or nothing to pose.
        is_driven = robot.driven_joints or robot.drives
        if "hold" not in values and (is_driven or not robot.movable_joints):
            own["hold"] = Value("false", COMMAND_LINE, "hold")
        if is_version_1:
            further = version_1.bare_topics(robot, resident.robot())
    is_name_taken = namespace == "roboy" and any(e.robot and not e.namespace for e in others)
    return Entry(
        "puppet" if resident.is_puppet else "robot",
        own,
        robot.name,
        namespace,
        resident.place,
        robot,
        is_placed=True,
        has_plain_names=not is_name_taken,
        further_topics=further,
    )


def _shared(entry: Entry, values: Settings) -> dict[str, Value]:
    return {a.name: values[a.name] for a in shared_keys_of(entry.kind) if a.name in values}
