"""A scenario file of any version, and the way from it and its arguments to a plan."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from simrig_bringup.installed import find_file
from simrig_bringup.kinds import MODULES, keys_of, shared_keys_of
from simrig_bringup.options import COMMON
from simrig_bringup.parts import Entry
from simrig_bringup.phases import version_1
from simrig_bringup.phases.assemble import assemble
from simrig_bringup.phases.describe import describe
from simrig_bringup.phases.launch import launch
from simrig_bringup.phases.read import Cast, read, read_name
from simrig_bringup.plan import Plan
from simrig_core.arguments import COMMAND_LINE, Argument, Settings, by_main_name
from simrig_core.errors import Faults, InputError
from simrig_core.files import MEBIBYTE
from simrig_core.yaml_reader import Value, read_yaml

MOST_ROBOTS = 64

_KEYS = ("version", "description", "rviz_config", "defaults")
_LISTING_KEYS = ("world", "map", "robots", "objects")
_BOATS_WEATHER = ("wind", "current")


@dataclass(frozen=True)
class Scenario:
    """A scenario file, as far as it can be read without its arguments."""

    name: str
    description: str
    arguments: tuple[Argument, ...]
    presets: Settings
    """The values that the file gives to arguments."""
    rviz_config: Value
    cast: Cast
    faults: tuple[InputError, ...] = ()
    """Those found so far. They are raised together with those that planning finds."""

    @property
    def defaults(self) -> dict[str, str]:
        """Each argument's value if none is given, as it would be typed."""
        presets = {name: _as_typed(value) for name, value in self.presets.items()}
        return {each.name: each.default for each in self.arguments} | presets

    def plan(self, given: Mapping[str, str], run_dir: Path, *, is_scripted: bool = False) -> Plan:
        """Generate the run's files in `run_dir`, and return its plan.

        Raises one InputError that lists every fault of the files and the arguments.
        """
        faults = Faults()
        faults.errors += self.faults
        values, cast = self._with_arguments(given, faults)
        setup = read(cast, values, faults)
        parts = describe(setup, run_dir, faults)
        faults.errors.sort(key=_first_line)
        faults.raise_any()
        assembly = assemble(setup, parts, run_dir)
        remarks = (setup.world.report, *(part.remarks for part in assembly.parts))
        print(*remarks, sep="", end="", file=sys.stderr, flush=True)
        return launch(
            self.name, self.rviz_config, setup, assembly, run_dir, is_scripted=is_scripted
        )

    def _with_arguments(self, given: Mapping[str, str], faults: Faults) -> tuple[Settings, Cast]:
        """Return the run's values, and the cast with each `NAME.KEY` given to its robot."""
        typed = {name: Value(text, COMMAND_LINE, name) for name, text in given.items()}
        robots = []
        for entry in self.cast.robots:
            start = f"{entry.name}."
            own = {n.removeprefix(start): typed.pop(n) for n in list(typed) if n.startswith(start)}
            values = by_main_name(own, keys_of(entry.kind), "key", faults)
            robots.append(replace(entry, values={**entry.values, **values}))
        values = by_main_name(typed, self.arguments, "argument", faults)
        presets = dict(self.presets)
        if "map" in values and not values["map"].is_null:
            presets.pop("world", None)
        return presets | values, self.cast._replace(robots=tuple(robots))


def load_scenario(name_or_file: str) -> Scenario:
    """Read a shipped scenario, or a user's scenario file."""
    path = find_file(Value(name_or_file, COMMAND_LINE, "scenario"), "config/scenarios", ".yaml")
    document, faults = read_yaml(path, MEBIBYTE), Faults()
    keys = document.mapping()
    is_a_list = "kind" not in keys and not keys.keys().isdisjoint(_LISTING_KEYS)
    version = keys["version"].integer() if "version" in keys else 2 if is_a_list else 1
    if version == 1:
        document.mapping((*_KEYS, "kind"), required=("kind",))
        kind = keys["kind"].choice(version_1.KINDS)
        cast, own = Cast(version_1_kind=kind), version_1.arguments(kind)
        rviz_config = version_1.KINDS[kind].rviz_config
    elif version == 2:
        cast, rviz_config = _read_cast(document, faults), "scenario"
        own = tuple(each for entry in cast.robots for each in shared_keys_of(entry.kind))
    else:
        raise keys["version"].error(f"this simrig reads versions 1 and 2, not {version}")
    # A world's own robots take the arguments of their kind in every scenario.
    arguments = tuple({a.name: a for a in (*COMMON, *shared_keys_of("robot"), *own)}.values())
    presets: dict[str, Value] = {}
    description = ""
    with faults.gather():
        if "description" in keys and not keys["description"].is_null:
            description = keys["description"].text()
    with faults.gather():
        presets = dict(keys["defaults"].mapping()) if "defaults" in keys else {}
    for name in keys.keys() & {"world", "map"}:
        if presets.setdefault(name, keys[name]) is not keys[name]:
            faults.add(keys[name].error(f"{name} is given under defaults too"))
    presets = by_main_name(
        _with_boats_weather(presets, cast, faults), arguments, "argument", faults
    )
    rviz = keys.get("rviz_config", Value(rviz_config, COMMAND_LINE, "rviz_config"))
    return Scenario(path.stem, description, arguments, presets, rviz, cast, tuple(faults.errors))


def _read_cast(document: Value, faults: Faults) -> Cast:
    with faults.gather():
        document.mapping((*_KEYS, *_LISTING_KEYS))
    lists: dict[str, list[Value]] = {"robots": [], "objects": []}
    for name in lists.keys() & document.mapping():
        with faults.gather():
            items = document.mapping()[name].items()
            lists[name] = [item._replace(name=f"each of the {name}") for item in items]
    for item in lists["robots"][MOST_ROBOTS:][:1]:
        faults.add(item.error(f"a scenario lists at most {MOST_ROBOTS} robots"))
    robots: list[Entry] = []
    for item in lists["robots"][:MOST_ROBOTS]:
        with faults.gather():
            keys, name = dict(item.mapping()), f"unnamed_{len(robots)}"
            with faults.gather():
                name = read_name(item)
            kind = item.mapping(required=("kind",))["kind"].choice(MODULES)
            own = {key: value for key, value in keys.items() if key not in ("name", "kind")}
            weather = {key: own.pop(key) for key in _BOATS_WEATHER if kind == "boat" and key in own}
            values = by_main_name(own, keys_of(kind), "key", faults) | weather
            robots.append(Entry(kind, values, name, name, item.place))
    return Cast(tuple(robots), tuple(lists["objects"]))


def _with_boats_weather(presets: Settings, cast: Cast, faults: Faults) -> Settings:
    """Return the file's arguments, with a wind or current that stands among a boat's keys."""
    found: dict[str, Value] = {}
    for name, value in (item for entry in cast.robots for item in entry.values.items()):
        if name in _BOATS_WEATHER and _as_typed(found.setdefault(name, value)) != _as_typed(value):
            faults.add(value.error(f"a world has one {name}; give it once, under defaults"))
    return {**presets, **found}


def _as_typed(value: Value) -> str:
    if isinstance(value.content, str):
        return value.content
    if isinstance(value.content, list):
        return ",".join(map(_as_typed, value.content))
    return " ".join(f"{name}:={_as_typed(each)}" for name, each in value.content.items())


def _first_line(error: InputError) -> tuple[str, int]:
    return (str(error.place.path), error.place.line or 0) if error.place else ("", 0)
