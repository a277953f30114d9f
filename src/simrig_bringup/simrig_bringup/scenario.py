"""Scenario files: a kind of run, and defaults for its arguments."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simrig_bringup import common
from simrig_bringup.arguments import Argument, Settings
from simrig_bringup.installed import find_file
from simrig_bringup.plan import Plan
from simrig_bringup.scenarios import KINDS
from simrig_core.errors import Faults, Place, unknown_choice
from simrig_core.files import MEBIBYTE
from simrig_core.yaml_reader import Value, read_yaml

FORMAT_VERSION = 1
COMMAND_LINE = Place("arguments")


@dataclass(frozen=True)
class Scenario:
    """A scenario file, read and checked."""

    name: str
    description: str
    arguments: tuple[Argument, ...]
    defaults: Settings
    rviz_config: Value
    planner: Callable[[Plan], None]

    def settings(self, given: Mapping[str, str]) -> Settings:
        """Return every argument's value. An unknown name raises InputError."""
        typed = {name: Value(text, COMMAND_LINE, name) for name, text in given.items()}
        return {**self.defaults, **_by_main_name(typed, self.arguments)}

    def plan(self, given: Mapping[str, str], run_dir: Path) -> Plan:
        """Generate the run's files in `run_dir`, and return its plan."""
        plan = Plan(self.name, self.settings(given), run_dir)
        self.planner(plan)
        common.complete(plan, self.rviz_config)
        return plan


def load_scenario(name_or_file: str) -> Scenario:
    """Read a shipped scenario, or a user's scenario file."""
    wanted = Value(name_or_file, COMMAND_LINE, "scenario")
    path = find_file(wanted, "config/scenarios", ".yaml")
    document = read_yaml(path, MEBIBYTE)
    if (version := document.mapping().get("version")) and version.integer() != FORMAT_VERSION:
        raise version.error(f"this simrig reads version {FORMAT_VERSION}, not {version.text()}")
    keys = document.mapping(
        ("version", "description", "kind", "rviz_config", "defaults"), required=("kind",)
    )
    kind: Any = importlib.import_module(f"simrig_bringup.scenarios.{keys['kind'].choice(KINDS)}")
    # A kind may restate a common argument, to give it another default.
    arguments = tuple({a.name: a for a in (*common.ARGUMENTS, *kind.ARGUMENTS)}.values())
    defaults = {a.name: Value(a.default, COMMAND_LINE, a.name) for a in arguments}
    if "defaults" in keys:
        defaults |= _by_main_name(keys["defaults"].mapping(), arguments)
    return Scenario(
        name=path.stem,
        description=keys["description"].text() if "description" in keys else "",
        arguments=arguments,
        defaults=defaults,
        rviz_config=keys.get("rviz_config", Value(kind.RVIZ_CONFIG, COMMAND_LINE, "rviz_config")),
        planner=kind.plan_scenario,
    )


def _by_main_name(values: Settings, arguments: tuple[Argument, ...]) -> dict[str, Value]:
    main_names = {name: a.name for a in arguments for name in (a.name, *a.aliases)}
    result: dict[str, Value] = {}
    faults = Faults()
    for name, value in values.items():
        if name not in main_names:
            faults.add(unknown_choice("argument", name, main_names, value.place))
        elif not isinstance(value.content, str):
            faults.add(value.error(f"{name} must be a single value, as on the command line"))
        elif other := result.get(main_names[name]):
            faults.add(value.error(f"{name} and {other.name} are the same argument; give one"))
        else:
            result[main_names[name]] = value
    faults.raise_any()
    return result
