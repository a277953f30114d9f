"""The Gazebo model: all that the URDF must not know."""
