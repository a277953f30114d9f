<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="t200_prop_ccw">
    <!-- It turns about x, with its mass on that axis so that it does not shake the hull. -->
    <inertial>
      <mass value="0.039"/>
      <inertia ixx="1.54e-05" iyy="1.155e-05" izz="1.155e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin rpy="0 1.5708 0"/>
      <geometry><cylinder length="0.03" radius="0.0109"/></geometry>
      <material name="blue"><color rgba="0.05 0.35 0.75 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0.019 0" rpy="0 0.45 0"/>
      <geometry><box size="0.002 0.038 0.019"/></geometry>
      <material name="blue"><color rgba="0.05 0.35 0.75 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 -0.0095 -0.0165" rpy="-2.0502 -0.2192 -0.3962"/>
      <geometry><box size="0.002 0.038 0.019"/></geometry>
      <material name="blue"><color rgba="0.05 0.35 0.75 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 -0.0095 0.0165" rpy="2.0502 -0.2192 0.3962"/>
      <geometry><box size="0.002 0.038 0.019"/></geometry>
      <material name="blue"><color rgba="0.05 0.35 0.75 1"/></material>
    </visual>
  </xacro:macro>
</robot>
