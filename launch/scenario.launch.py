"""Runs the scenario file that `file:=` names."""

from launch import LaunchDescription

from simrig_bringup.launch_description import file_launch_description


def generate_launch_description() -> LaunchDescription:
    """Return the launch description."""
    return file_launch_description()
