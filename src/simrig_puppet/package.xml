<?xml version="1.0"?>
<package format="3">
  <name>simrig_puppet</name>
  <version>0.1.0</version>
  <description>Holds any model at a commanded pose.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>coal</exec_depend>
  <exec_depend>control_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>pinocchio</exec_depend>
  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-typing-extensions</exec_depend> <!-- for pink -->
  <exec_depend>rclpy</exec_depend>
  <exec_depend>roboy_communication_middleware</exec_depend>
  <exec_depend>roboy_communication_simulation</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_description</exec_depend>
  <exec_depend>simrig_gazebo</exec_depend>
  <exec_depend>simrig_msgs</exec_depend>
  <exec_depend>simrig_ros</exec_depend>
  <exec_depend>simrig_systems</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>trajectory_msgs</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
