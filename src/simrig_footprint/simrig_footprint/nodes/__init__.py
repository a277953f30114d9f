"""The ROS nodes. Nothing else in the package imports ROS."""
