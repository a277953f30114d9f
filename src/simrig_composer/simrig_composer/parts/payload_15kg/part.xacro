<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="payload_15kg">
    <inertial>
      <origin xyz="0 0 0.06"/>
      <mass value="15"/>
      <inertia ixx="0.09" iyy="0.4385" izz="0.4925" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.06"/>
      <geometry><box size="0.58 0.24 0.12"/></geometry>
      <material name="orange"><color rgba="0.8 0.3 0.04 1"/></material>
    </visual>
    <collision>
      <origin xyz="0 0 0.06"/>
      <geometry><box size="0.58 0.24 0.12"/></geometry>
    </collision>
  </xacro:macro>
</robot>
