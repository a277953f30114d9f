<?xml version="1.0"?>
<package format="3">
  <name>simrig_planner</name>
  <version>0.1.0</version>
  <description>Paths that a robot and its trailers are proved to clear.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_footprint</exec_depend>

  <test_depend>python3-pil</test_depend>
  <test_depend>python3-pip</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-scipy</test_depend>
  <test_depend>python3-wheel</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
