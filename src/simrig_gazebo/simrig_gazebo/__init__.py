"""Nodes that talk to Gazebo: world control, topic bridge, state publisher and scene."""

__all__: list[str] = []
