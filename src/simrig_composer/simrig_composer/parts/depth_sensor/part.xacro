<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="depth_sensor">
    <inertial>
      <mass value="0.01"/>
      <inertia ixx="3.2e-07" iyy="9.1e-07" izz="9.1e-07" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.008" length="0.03"/></geometry>
      <material name="orange"><color rgba="0.8 0.3 0.04 1"/></material>
    </visual>
  </xacro:macro>
</robot>
