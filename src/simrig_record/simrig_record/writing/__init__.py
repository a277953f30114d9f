"""From a ROS graph to an MCAP file."""
