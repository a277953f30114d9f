"""Robot descriptions: URDF, SDF, Gazebo Classic conversion and bridge files."""

__all__: list[str] = []
