"""`simrig up`: the front end that needs no `ros2 launch`."""

import shlex
import sys
from pathlib import Path

from simrig_bringup.installed import model_folders, shipped
from simrig_bringup.lifetime import planned_run
from simrig_bringup.scenario import Scenario, load_scenario
from simrig_bringup.supervisor import supervise
from simrig_core.arguments import COMMAND_LINE, split_command_line
from simrig_core.errors import InputError
from simrig_core.yaml_reader import Value
from simrig_description.own_file import parse_xacro_args
from simrig_description.reading.documents import MODEL_SUFFIXES
from simrig_description.reading.uris import Resolver

DEFAULT_SCENARIO = "roboy"

# The first release left these words to its users, whose own meanings of them still come first.
_LATER_SCENARIOS = ("arm", "harbour_day", "parking")
_LATER_ARGUMENTS = {
    *("controllers", "goal", "gripper", "localization", "map", "motors", "navigate"),
    *("ready_timeout", "seed", "tf", "wall_height"),
    *("current", "gusts", "sea_state", "swell", "waves", "wind"),
    *("origin", "seabed", "seabed_size", "seabed_z", "tls", "tls_cert", "tls_key"),
    *("record", "record_folder", "record_topics"),
}


def parse(argv: list[str]) -> tuple[Scenario, dict[str, str]]:
    """Return the scenario and the arguments that a command line names."""
    targets, given = split_command_line(argv, most_targets=1)
    target = targets[0] if targets else DEFAULT_SCENARIO
    if not _is_model(target):
        return load_scenario(target), given
    scenario = load_scenario("robot")
    if "model" in given:
        raise InputError(f"the model is given twice: as {target} and as model:=")
    ours = {name for each in scenario.arguments for name in (each.name, *each.aliases)}
    ours -= _claimed_by_xacro(Path(target), given, ours)
    if pairs := [f"{name}:={given.pop(name)}" for name in list(given) if name not in ours]:
        given["xacro_args"] = f"{given.get('xacro_args', '')} {shlex.join(pairs)}"
    return scenario, {**given, "model": target}


def _claimed_by_xacro(path: Path, given: dict[str, str], ours: set[str]) -> set[str]:
    """Return those of the later arguments that are given, and that the file takes too."""
    if not (contested := _LATER_ARGUMENTS & given.keys()) or not path.is_file():
        return set()
    from simrig_description.reading.xacro_reader import argument_names  # Slow to import.

    arguments = {name: given[name] for name in given.keys() - (ours - contested)}
    listed = parse_xacro_args(Value(given.get("xacro_args", ""), COMMAND_LINE, "xacro_args"))
    taken = argument_names(path, arguments | listed, Resolver(model_folders()))
    # With the same name in `xacro_args`, the one outside can only be simrig's.
    claimed = contested & taken - listed.keys()
    for name in sorted(claimed):
        print(f"note: {name}:= goes to {path.name}, which has such an argument", file=sys.stderr)
    return claimed


def _is_model(target: str) -> bool:
    """Whether a command line's target is a model or a world, and not a scenario."""
    path = Path(target)
    if target in _LATER_SCENARIOS and path.is_dir():
        return any(each.suffix in MODEL_SUFFIXES for each in path.iterdir())
    if path.suffix.lower() in (".yaml", ".yml") or target in _shipped_scenarios():
        return False
    return path.suffix in MODEL_SUFFIXES or path.exists()


def _shipped_scenarios() -> list[str]:
    return sorted(path.stem for path in shipped("config/scenarios").glob("*.yaml"))


def usage(scenario: Scenario) -> str:
    """Return the help for one scenario."""
    lines = [
        "usage: simrig up [SCENARIO or FILE] [name:=value ...]",
        f"scenarios: {', '.join(_shipped_scenarios())}",
        "",
        f"{scenario.name}: {scenario.description}",
    ]
    for argument in scenario.arguments:
        example = f"{argument.name}:={scenario.defaults[argument.name]}"
        lines.append(f"  {example:<28} {argument.description}")
    if names := [entry.name for entry in scenario.cast.robots]:
        lines.append(f"  {'NAME.KEY:=':<28} a key of one robot: {', '.join(names)}")
    return "\n".join(lines)


def main(argv: list[str]) -> int:
    """Run a scenario until Ctrl-C, its `duration` or a failure."""
    words = [word for word in argv if word not in ("-h", "--help")]
    scenario, given = parse(words)
    if words != argv:
        print(usage(scenario))
        return 0
    with planned_run(scenario, given) as plan:
        supervise(plan.processes, plan.environment)
    return 0
