"""The readers of mission files: CSV in metres or degrees, and QGroundControl's plans."""
