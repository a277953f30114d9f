<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="camera">
    <inertial>
      <origin xyz="0 0 0.02"/>
      <mass value="0.08"/>
      <inertia ixx="2.133e-05" iyy="2.133e-05" izz="2.133e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.02"/>
      <geometry><box size="0.04 0.04 0.04"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0.025 0 0.02" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.012" length="0.01"/></geometry>
      <material name="metal"><color rgba="0.6 0.62 0.65 1"/></material>
    </visual>
  </xacro:macro>
</robot>
