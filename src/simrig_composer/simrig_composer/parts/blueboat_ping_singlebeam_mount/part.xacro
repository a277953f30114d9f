<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="blueboat_ping_singlebeam_mount">
    <inertial>
      <origin xyz="0 0 -0.12"/>
      <mass value="0.105"/>
      <inertia ixx="0.0005046" iyy="0.000518" izz="1.456e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.12"/>
      <geometry><box size="0.04 0.008 0.24"/></geometry>
      <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
    </visual>
  </xacro:macro>
</robot>
