<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="m200_weedless_prop_cw">
    <!-- It turns about x, with its mass on that axis so that it does not shake the hull. -->
    <inertial>
      <mass value="0.074"/>
      <inertia ixx="2.8e-05" iyy="2.1e-05" izz="2.1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin rpy="0 1.5708 0"/>
      <geometry><cylinder length="0.03" radius="0.016"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 0.028 0" rpy="0 -0.45 0"/>
      <geometry><box size="0.002 0.056 0.028"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
    <visual>
      <origin xyz="0 -0.028 0" rpy="3.1416 0.45 0"/>
      <geometry><box size="0.002 0.056 0.028"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
  </xacro:macro>
</robot>
