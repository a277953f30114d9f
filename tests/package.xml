<?xml version="1.0"?>
<package format="3">
  <name>simrig_tests</name>
  <version>0.1.0</version>
  <description>Whole-system tests, with real Gazebo, DDS and a browser.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-cbor2</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-trimesh-pip</exec_depend>
  <exec_depend>python3-websockets</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>simrig_bringup</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_msgs</exec_depend>
  <exec_depend>simrig_ros</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <test_depend>geometry_msgs</test_depend>
  <test_depend>nav_msgs</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>roboy_communication_middleware</test_depend>
  <test_depend>roboy_communication_simulation</test_depend>
  <test_depend>roslibpy-pip</test_depend>
  <test_depend>simrig_camera</test_depend>
  <test_depend>simrig_footprint</test_depend>
  <test_depend>simrig_web</test_depend>
  <test_depend>std_msgs</test_depend>
  <test_depend>visualization_msgs</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
