<?xml version="1.0"?>
<package format="3">
  <name>simrig_camera</name>
  <version>0.1.0</version>
  <description>Relays simulated and real camera feeds to ROS 2.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_gazebo</exec_depend>
  <exec_depend>simrig_ros</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
