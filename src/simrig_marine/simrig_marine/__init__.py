"""Hydrostatics and wind inside Gazebo, and the driver of a vehicle's thrusters."""

__all__: list[str] = []
