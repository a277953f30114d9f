<?xml version="1.0"?>
<package format="3">
  <name>simrig</name>
  <version>0.1.0</version>
  <description>Simulations scripted from Python step by step, a pytest plugin, and sweeps.</description>
  <maintainer email="maintainers@simrig.example">simrig maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-pytest</exec_depend>
  <exec_depend>python3-tqdm</exec_depend>
  <exec_depend>simrig_bringup</exec_depend>
  <exec_depend>simrig_camera</exec_depend>
  <exec_depend>simrig_core</exec_depend>
  <exec_depend>simrig_dance</exec_depend>
  <exec_depend>simrig_description</exec_depend>
  <exec_depend>simrig_gazebo</exec_depend>
  <exec_depend>simrig_marine</exec_depend>
  <exec_depend>simrig_puppet</exec_depend>
  <exec_depend>simrig_record</exec_depend>
  <exec_depend>simrig_systems</exec_depend>

  <!-- For Dask, which has no rosdep key and is in env/ubuntu-requirements.txt. -->
  <exec_depend>python3-click</exec_depend>
  <exec_depend>python3-cryptography</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-msgpack</exec_depend>
  <exec_depend>python3-packaging</exec_depend>
  <exec_depend>python3-tornado</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
