<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="t200_thruster">
    <inertial>
      <mass value="0.305"/>
      <inertia ixx="0.0003253" iyy="0.0003685" izz="0.0003685" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0.045 0 0" rpy="0 1.5708 0"/>
      <geometry><cylinder length="0.06" radius="0.02"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0.045 0" rpy="6.2832 0 0"/>
      <geometry><box size="0.05 0.004 0.039"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0.0318 -0.0318" rpy="5.4978 0 0"/>
      <geometry><box size="0.05 0.004 0.039"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0 -0.045" rpy="4.7124 0 0"/>
      <geometry><box size="0.05 0.004 0.039"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 -0.0318 -0.0318" rpy="3.927 0 0"/>
      <geometry><box size="0.05 0.004 0.039"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 -0.045 0" rpy="3.1416 0 0"/>
      <geometry><box size="0.05 0.004 0.039"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 -0.0318 0.0318" rpy="2.3562 0 0"/>
      <geometry><box size="0.05 0.004 0.039"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0 0.045" rpy="1.5708 0 0"/>
      <geometry><box size="0.05 0.004 0.039"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0.0318 0.0318" rpy="0.7854 0 0"/>
      <geometry><box size="0.05 0.004 0.039"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
  </xacro:macro>
</robot>
