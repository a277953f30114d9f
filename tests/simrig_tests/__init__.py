"""Whole-system tests, with real Gazebo, DDS and a browser."""

__all__: list[str] = []
