"""The base of Python systems that run inside Gazebo."""

__all__: list[str] = []
