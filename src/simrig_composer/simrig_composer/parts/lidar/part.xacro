<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="lidar">
    <inertial>
      <origin xyz="0 0 0.0275"/>
      <mass value="0.19"/>
      <inertia ixx="0.0001255" iyy="0.0001255" izz="0.0001552" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.0175"/>
      <geometry><cylinder radius="0.038" length="0.035"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0 0.045"/>
      <geometry><cylinder radius="0.033" length="0.02"/></geometry>
      <material name="blue"><color rgba="0.05 0.35 0.75 1"/></material>
    </visual>
  </xacro:macro>
</robot>
