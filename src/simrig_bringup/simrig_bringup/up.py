"""`simrig up`: the front end that needs no `ros2 launch`."""

import shlex
from pathlib import Path

from simrig_bringup.installed import shipped
from simrig_bringup.lifetime import planned_run
from simrig_bringup.scenario import Scenario, load_scenario
from simrig_bringup.supervisor import supervise
from simrig_core.errors import InputError
from simrig_description.reading.documents import MODEL_SUFFIXES

DEFAULT_SCENARIO = "roboy"


def parse(argv: list[str]) -> tuple[Scenario, dict[str, str]]:
    """Return the scenario and the arguments that a command line names."""
    targets = [word for word in argv if ":=" not in word]
    given: dict[str, str] = {}
    for name, _, value in (word.partition(":=") for word in argv if ":=" in word):
        if name in given:
            raise InputError(f"the argument {name} is given twice")
        given[name] = value
    if stray := [word for word in targets if word.startswith("-")] or targets[1:]:
        raise InputError(f"cannot use {stray[0]!r}: arguments are written name:=value")
    target = targets[0] if targets else DEFAULT_SCENARIO
    if not _is_model(target):
        return load_scenario(target), given
    scenario = load_scenario("robot")
    if "model" in given:
        raise InputError(f"the model is given twice: as {target} and as model:=")
    ours = {name for each in scenario.arguments for name in (each.name, *each.aliases)}
    if pairs := [f"{name}:={given.pop(name)}" for name in list(given) if name not in ours]:
        given["xacro_args"] = f"{given.get('xacro_args', '')} {shlex.join(pairs)}"
    return scenario, {**given, "model": target}


def _is_model(target: str) -> bool:
    """Whether a command line's target is a model or a world, and not a scenario."""
    path = Path(target)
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
        supervise(plan)
    return 0
