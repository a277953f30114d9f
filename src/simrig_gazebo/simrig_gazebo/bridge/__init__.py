"""The topic bridge between ROS 2 and Gazebo."""
