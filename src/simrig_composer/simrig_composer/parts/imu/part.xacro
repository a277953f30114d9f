<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="imu">
    <inertial>
      <mass value="0.02"/>
      <inertia ixx="1.74e-06" iyy="2.907e-06" izz="4.167e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <geometry><box size="0.04 0.03 0.012"/></geometry>
      <material name="orange"><color rgba="0.8 0.3 0.04 1"/></material>
    </visual>
  </xacro:macro>
</robot>
