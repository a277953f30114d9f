"""The topics and actions of ros2_control's controllers, served by a puppet's node."""
