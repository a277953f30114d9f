"""The front end for `ros2 launch`: a scenario's plan as launch actions."""

import atexit
import shlex
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch.substitutions import TextSubstitution
from launch_ros.actions import Node

from simrig_bringup.lifetime import failure, planned_run
from simrig_bringup.plan import Plan
from simrig_bringup.process import Process
from simrig_bringup.scenario import Scenario, load_scenario
from simrig_bringup.tether import tethered
from simrig_web.command_line import hide_token_argument


def scenario_launch_description(name_or_file: str) -> LaunchDescription:
    """Return the launch description of a shipped scenario, or of a scenario file."""
    hide_token_argument()
    scenario = load_scenario(name_or_file)
    defaults, declared = scenario.defaults, {}
    for argument in scenario.arguments:
        declared[argument.name] = (defaults[argument.name], argument.description)
        declared |= dict.fromkeys(argument.aliases, ("", f"the same as {argument.name}"))

    def start(context: LaunchContext) -> list[Any]:
        # A declared argument has its default whether or not it was given.
        values = context.launch_configurations.items()
        return _start(
            scenario, {n: v for n, v in values if n not in declared or v != declared[n][0]}
        )

    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in declared.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=start)])


def file_launch_description() -> LaunchDescription:
    """Return the launch description that runs whichever scenario its argument `file` names."""
    hide_token_argument()

    def start(context: LaunchContext) -> list[Any]:
        values = context.launch_configurations
        return _start(load_scenario(values["file"]), values)

    text = "a scenario file, or a shipped scenario; `simrig up FILE --help` lists its arguments"
    file = DeclareLaunchArgument("file", description=text)
    return LaunchDescription([file, OpaqueFunction(function=start)])


def _start(scenario: Scenario, configurations: Mapping[str, Any]) -> list[Any]:
    """Plan the run. Among the configurations are those of any launch file that includes this."""
    names = {name for each in scenario.arguments for name in (each.name, *each.aliases)}
    robots = tuple(f"{entry.name}." for entry in scenario.cast.robots)
    given = {n: text for n, text in configurations.items() if n in names or n.startswith(robots)}
    # The folder must outlast every process, and launch has no event for that moment.
    stack = ExitStack()
    atexit.register(stack.close)
    plan = stack.enter_context(planned_run(scenario, given))
    return [_action(plan, process) for process in plan.processes]


def _action(plan: Plan, process: Process) -> Any:
    def on_exit(event: Any, context: LaunchContext) -> Any:
        if context.is_shutdown:
            return None
        # An exception is the one way to make `ros2 launch` exit non-zero.
        if error := failure(process, event.returncode):
            raise error
        return Shutdown(reason=f"{process.name} finished")

    label = process.name.replace("/", ".")
    options = {
        "prefix": shlex.join(tethered((), holds_interrupt=process.is_own_node)),
        "additional_env": {**plan.environment, **process.environment},
        "output": "screen",
        "output_format": "{line}" if process.is_monitor else f"[{label}] {{line}}",
        "on_exit": on_exit,
    }
    program, *words = (TextSubstitution(text=word) for word in process.command)
    if process.is_node:
        # As Nodes, they obey the SetRemap and SetParameter of a launch file that includes this.
        return Node(executable=program, arguments=words, exec_name=label, **options)
    return ExecuteProcess(cmd=[program, *words], name=label, **options)
