<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="blueboat_antenna_mast">
    <inertial>
      <origin xyz="0 0 0.3"/>
      <mass value="0.35"/>
      <inertia ixx="0.01051" iyy="0.01051" izz="2.333e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.3"/>
      <geometry><cylinder radius="0.011" length="0.6"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0 0.597"/>
      <geometry><cylinder radius="0.035" length="0.006"/></geometry>
      <material name="metal"><color rgba="0.6 0.62 0.65 1"/></material>
    </visual>
    <collision>
      <origin xyz="0 0 0.3"/>
      <geometry><box size="0.022 0.022 0.6"/></geometry>
    </collision>
  </xacro:macro>
</robot>
