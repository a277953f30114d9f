<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="gps">
    <inertial>
      <origin xyz="0 0 0.009"/>
      <mass value="0.05"/>
      <inertia ixx="1.395e-05" iyy="1.395e-05" izz="2.521e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.009"/>
      <geometry><cylinder radius="0.03" length="0.018"/></geometry>
      <material name="white"><color rgba="0.78 0.78 0.78 1"/></material>
    </visual>
  </xacro:macro>
</robot>
