"""Relays simulated and real camera feeds to ROS 2."""

__all__: list[str] = []
