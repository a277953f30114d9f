<?xml version="1.0"?>
<package format="3">
  <name>simrig_tests</name>
  <version>0.1.0</version>
  <description>Whole-system tests, with real Gazebo, DDS and a browser.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-cbor2</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-pytest</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-websockets</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>roboy_communication_middleware</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>simrig</exec_depend>
  <exec_depend>simrig_bringup</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_dance</exec_depend>
  <exec_depend>simrig_description</exec_depend>
  <exec_depend>simrig_gazebo</exec_depend>
  <exec_depend>simrig_msgs</exec_depend>
  <exec_depend>simrig_puppet</exec_depend>
  <exec_depend>simrig_record</exec_depend>
  <exec_depend>simrig_ros</exec_depend>
  <exec_depend>simrig_systems</exec_depend>
  <exec_depend>simrig_tug</exec_depend>
  <exec_depend>simrig_walker</exec_depend>
  <exec_depend>simulation_interfaces</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <test_depend>action_msgs</test_depend>
  <test_depend>builtin_interfaces</test_depend>
  <test_depend>control_msgs</test_depend>
  <test_depend>pinocchio</test_depend>
  <test_depend>python3-lxml</test_depend>
  <test_depend>python3-opencv</test_depend>
  <test_depend>python3-packaging</test_depend>
  <test_depend>python3-pip</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>
  <test_depend>python3-shapely</test_depend>
  <test_depend>python3-wheel</test_depend>
  <test_depend>rcl_interfaces</test_depend>
  <test_depend>roboy_communication_simulation</test_depend>
  <test_depend>simrig_camera</test_depend>
  <test_depend>simrig_composer</test_depend>
  <test_depend>simrig_footprint</test_depend>
  <test_depend>simrig_web</test_depend>
  <test_depend>trajectory_msgs</test_depend>
  <test_depend>unique_identifier_msgs</test_depend>
  <test_depend>visualization_msgs</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
