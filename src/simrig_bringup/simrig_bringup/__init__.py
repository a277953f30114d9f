"""Scenarios, launch files and the simrig command."""

__all__: list[str] = []
