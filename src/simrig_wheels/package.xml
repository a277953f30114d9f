<?xml version="1.0"?>
<package format="3">
  <name>simrig_wheels</name>
  <version>0.1.0</version>
  <description>Wheeled bases in Gazebo: their commands, their odometry and their frames.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_description</exec_depend>
  <exec_depend>simrig_ros</exec_depend>
  <exec_depend>simrig_systems</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <test_depend>python3-numpy</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-scipy</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
