<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="ping_singlebeam">
    <inertial>
      <origin xyz="0 0 -0.022"/>
      <mass value="0.187"/>
      <inertia ixx="6.913e-05" iyy="6.913e-05" izz="7.792e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.017"/>
      <geometry><cylinder radius="0.025" length="0.034"/></geometry>
      <material name="blue"><color rgba="0.05 0.35 0.75 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0 -0.039"/>
      <geometry><cylinder radius="0.023" length="0.01"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <collision>
      <origin xyz="0 0 -0.022"/>
      <geometry><box size="0.05 0.05 0.044"/></geometry>
    </collision>
  </xacro:macro>
</robot>
