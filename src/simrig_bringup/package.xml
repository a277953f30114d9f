<?xml version="1.0"?>
<package format="3">
  <name>simrig_bringup</name>
  <version>0.1.0</version>
  <description>Scenarios, launch files and the simrig command.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <depend>simrig_composer</depend>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>simrig_camera</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_dance</exec_depend>
  <exec_depend>simrig_description</exec_depend>
  <exec_depend>simrig_footprint</exec_depend>
  <exec_depend>simrig_gazebo</exec_depend>
  <exec_depend>simrig_marine</exec_depend>
  <exec_depend>simrig_navigator</exec_depend>
  <exec_depend>simrig_planner</exec_depend>
  <exec_depend>simrig_puppet</exec_depend>
  <exec_depend>simrig_record</exec_depend>
  <exec_depend>simrig_ros</exec_depend>
  <exec_depend>simrig_systems</exec_depend>
  <exec_depend>simrig_tug</exec_depend>
  <exec_depend>simrig_walker</exec_depend>
  <exec_depend>simrig_web</exec_depend>
  <exec_depend>simrig_wheels</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-numpy</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
