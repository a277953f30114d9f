"""The sea, the forces on a vessel in it, and a vessel's driver and autopilot."""

__all__: list[str] = []
