"""Plays keyframe dances as joint commands, in simulated time."""

__all__: list[str] = []
