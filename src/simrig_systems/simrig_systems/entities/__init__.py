"""The system through which the world node lists, measures and places models."""

NAME = "simrig's entities"
"""Names its socket."""
