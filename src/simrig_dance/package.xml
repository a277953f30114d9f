<?xml version="1.0"?>
<package format="3">
  <name>simrig_dance</name>
  <version>0.1.0</version>
  <description>Plays keyframe dances as joint commands, in simulated time.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>rclpy</exec_depend>
  <exec_depend>roboy_communication_middleware</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_description</exec_depend>
  <exec_depend>simrig_ros</exec_depend>
  <exec_depend>simrig_systems</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
