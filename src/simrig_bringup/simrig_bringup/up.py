"""`simrig up`: the front end that needs no `ros2 launch`."""

from simrig_bringup.installed import shipped
from simrig_bringup.lifetime import planned_run
from simrig_bringup.scenario import Scenario, load_scenario
from simrig_bringup.supervisor import supervise
from simrig_core.errors import InputError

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
    return load_scenario(targets[0] if targets else DEFAULT_SCENARIO), given


def usage(scenario: Scenario) -> str:
    """Return the help for one scenario."""
    shipped_names = sorted(path.stem for path in shipped("config/scenarios").glob("*.yaml"))
    lines = [
        "usage: simrig up [SCENARIO or FILE] [name:=value ...]",
        f"scenarios: {', '.join(shipped_names)}",
        "",
        f"{scenario.name}: {scenario.description}",
    ]
    for argument in scenario.arguments:
        example = f"{argument.name}:={scenario.defaults[argument.name].content}"
        lines.append(f"  {example:<28} {argument.description}")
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
