"""The system through which the world node lists, measures and places models."""

NAME = "simrig's entities"
"""Names its socket."""

OWN_PREFIX = "simrig_"
"""Starts the name of each model that is simrig's own, and that requests cannot see."""
