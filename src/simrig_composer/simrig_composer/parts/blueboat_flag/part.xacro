<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="blueboat_flag">
    <inertial>
      <origin xyz="0 0 0.25"/>
      <mass value="0.06"/>
      <inertia ixx="0.00125" iyy="0.001262" izz="1.3e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.25"/>
      <geometry><cylinder radius="0.004" length="0.5"/></geometry>
      <material name="white"><color rgba="0.78 0.78 0.78 1"/></material>
    </visual>
    <visual>
      <origin xyz="-0.09 0 0.44"/>
      <geometry><box size="0.18 0.002 0.12"/></geometry>
      <material name="orange"><color rgba="0.8 0.3 0.04 1"/></material>
    </visual>
  </xacro:macro>
</robot>
