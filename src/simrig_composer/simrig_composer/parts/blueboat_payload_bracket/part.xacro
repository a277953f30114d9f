<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="blueboat_payload_bracket">
    <inertial>
      <origin xyz="0 0 0.004"/>
      <mass value="0.6"/>
      <inertia ixx="0.003383" iyy="0.018" izz="0.02138" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.004"/>
      <geometry><box size="0.6 0.26 0.008"/></geometry>
      <material name="metal"><color rgba="0.6 0.62 0.65 1"/></material>
    </visual>
    <collision>
      <origin xyz="0 0 0.004"/>
      <geometry><box size="0.6 0.26 0.008"/></geometry>
    </collision>
  </xacro:macro>
</robot>
