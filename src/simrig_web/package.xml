<?xml version="1.0"?>
<package format="3">
  <name>simrig_web</name>
  <version>0.1.0</version>
  <description>A rosbridge server and the browser viewer.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>npm</buildtool_depend>

  <exec_depend>action_msgs</exec_depend>
  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>python3-cbor2</exec_depend>
  <exec_depend>python3-cryptography</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-qrcode</exec_depend>
  <exec_depend>python3-websockets</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_ros</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>sensor_msgs</test_depend>
  <test_depend>unique_identifier_msgs</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
