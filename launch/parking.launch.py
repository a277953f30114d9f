"""Runs the parking scenario; `--show-args` lists its arguments."""

from launch import LaunchDescription

from simrig_bringup.launch_description import scenario_launch_description


def generate_launch_description() -> LaunchDescription:
    """Return the scenario's launch description."""
    return scenario_launch_description("parking")
