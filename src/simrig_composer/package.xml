<?xml version="1.0"?>
<package format="3">
  <name>simrig_composer</name>
  <version>0.1.0</version>
  <description>Composes a vehicle from YAML into a URDF, an SDF model and a bridge config.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_description</exec_depend>
  <exec_depend>xacro</exec_depend>

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-numpy</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-scipy</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

