"""The Gazebo scene as RViz markers."""
