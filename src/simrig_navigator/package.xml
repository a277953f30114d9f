<?xml version="1.0"?>
<package format="3">
  <name>simrig_navigator</name>
  <version>0.1.0</version>
  <description>Takes a robot in Gazebo to a goal: plans round the world, and drives the plan.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_description</exec_depend>
  <exec_depend>simrig_footprint</exec_depend>
  <exec_depend>simrig_gazebo</exec_depend>
  <exec_depend>simrig_planner</exec_depend>
  <exec_depend>simrig_ros</exec_depend>
  <exec_depend>simrig_systems</exec_depend>


  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
