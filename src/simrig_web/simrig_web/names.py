"""The topics that the server, or its viewer, treats apart from the rest."""

SCENE_TOPICS = ("/scene", "/scene/collisions")
"""Their markers decide which files are served."""

DRIVING_TOPIC = "/sim/driving"
"""On which a page tells the deadman that it drives."""
