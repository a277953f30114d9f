"""Spawning, deleting, listing, measuring and placing models while a world runs."""

STATIC_MOVED_TOPIC = "/sim/_static_moved"
"""Tells the scene's node that a static model has been moved, which Gazebo does not announce."""
