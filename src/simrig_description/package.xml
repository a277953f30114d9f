<?xml version="1.0"?>
<package format="3">
  <name>simrig_description</name>
  <version>0.1.0</version>
  <description>Robot descriptions: URDF, SDF, Gazebo Classic conversion and bridge files.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>python3-collada</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>xacro</exec_depend>

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-scipy</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
