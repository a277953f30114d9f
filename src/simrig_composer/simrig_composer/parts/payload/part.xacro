<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="payload">
    <inertial>
      <origin xyz="0 0 0.05"/>
      <mass value="1"/>
      <inertia ixx="0.004167" iyy="0.008333" izz="0.01083" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.05"/>
      <geometry><box size="0.3 0.2 0.1"/></geometry>
      <material name="orange"><color rgba="0.8 0.3 0.04 1"/></material>
    </visual>
    <collision>
      <origin xyz="0 0 0.05"/>
      <geometry><box size="0.3 0.2 0.1"/></geometry>
    </collision>
  </xacro:macro>
</robot>
