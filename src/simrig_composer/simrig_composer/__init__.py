"""Composes a vehicle from a YAML file into a URDF, an SDF model and a bridge config."""

__all__: list[str] = []
