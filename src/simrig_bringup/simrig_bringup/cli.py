"""The simrig command: it only picks the module that does the work."""

import importlib
import sys

from simrig_bringup.with_gazebo import restart_with_gazebo
from simrig_core.command import run_command
from simrig_core.errors import InputError, unknown_choice
from simrig_web.command_line import hide_token_argument

# Each module has `main(argv) -> int`, and is imported only when it is asked for.
COMMANDS = {
    "up": ("simrig_bringup.up", "run a scenario or a model file"),
    "pose": (
        "simrig_puppet.pose_command",
        "pose the running robot's joints or a link, or list them",
    ),
    "keys": ("simrig_walker.keys_node", "drive the running walker with the arrow keys"),
    "replay": ("simrig_bringup.replay", "publish a recording's topics, and show it in the viewer"),
    "video": ("simrig_record.video", "render a recording as a video"),
    "check": ("simrig_footprint.cli", "check that a robot and its trailers clear a path"),
    "plan": ("simrig_planner.cli", "find a path that a robot and its trailers clear"),
    "compose": ("simrig_bringup.compose", "compose a vehicle: URDF, model and bridge config"),
    "import": ("simrig_bringup.import_command", "convert a Gazebo Classic model or world"),
    "doctor": ("simrig_bringup.doctor", "say what is installed, and how to mend what is missing"),
    "with-gazebo": ("simrig_bringup.with_gazebo", "run a command with simrig's Gazebo, not ROS's"),
}


def _added_commands() -> dict[str, str]:
    """Return the module of each command that a package above this one adds, such as `test`.

    Such a module has a `SUMMARY` too.
    """
    from importlib.metadata import entry_points  # Slow, and `up` should not wait for it.

    return {point.name: point.module for point in entry_points(group="simrig.commands")}


def usage() -> str:
    """Return the list of commands."""
    rows = {name: summary for name, (_, summary) in COMMANDS.items()}
    for name, module in _added_commands().items():
        rows[name] = importlib.import_module(module).SUMMARY
    rows["exec"] = "run any command with the environment and the workspace sourced"
    lines = (f"  {name:<13}{summary}" for name, summary in rows.items())
    return "\n".join(["usage: simrig COMMAND [--help] ...", "", *lines])


def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0] in ("-h", "--help", "help"):
        print(usage())
        return 0
    if argv[0] == "exec":
        raise InputError("exec belongs to the ./simrig script: ./simrig exec COMMAND ...")
    module = COMMANDS[argv[0]][0] if argv[0] in COMMANDS else _added_commands().get(argv[0])
    if module is None:
        raise unknown_choice("command", argv[0], [*COMMANDS, *_added_commands(), "exec"])
    return int(importlib.import_module(module).main(argv[1:]))


def main() -> int:
    """Run the command that the arguments name."""
    restart_with_gazebo()
    hide_token_argument()
    return run_command(lambda: _dispatch(sys.argv[1:]))
