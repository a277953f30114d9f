<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="bluerov2_chassis">
    <inertial>
      <origin xyz="0 0 0.135"/>
      <mass value="9.36"/>
      <inertia ixx="0.16" iyy="0.2" izz="0.25" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.127"/>
      <geometry><box size="0.457 0.338 0.254"/></geometry>
    </collision>
    <visual>
      <origin xyz="0.02 0 0.19" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.055" length="0.34"/></geometry>
      <material name="white"><color rgba="0.78 0.78 0.78 1"/></material>
    </visual>
    <visual>
      <origin xyz="-0.06 0 0.052" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.04" length="0.3"/></geometry>
      <material name="metal"><color rgba="0.6 0.62 0.65 1"/></material>
    </visual>
    <xacro:macro name="side" params="sign">
      <visual>
        <origin xyz="0 ${0.163 * sign} 0.02"/>
        <geometry><box size="0.457 0.012 0.04"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
      <visual>
        <origin xyz="0 ${0.163 * sign} 0.22"/>
        <geometry><box size="0.4 0.012 0.04"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
      <visual>
        <origin xyz="0.09 ${0.163 * sign} 0.12"/>
        <geometry><box size="0.04 0.012 0.16"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
      <visual>
        <origin xyz="-0.09 ${0.163 * sign} 0.12"/>
        <geometry><box size="0.04 0.012 0.16"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
      <visual>
        <origin xyz="0.135 ${0.107 * sign} 0.2215"/>
        <geometry><box size="0.13 0.1 0.065"/></geometry>
        <material name="blue"><color rgba="0.05 0.35 0.75 1"/></material>
      </visual>
      <visual>
        <origin xyz="-0.12 ${0.107 * sign} 0.2215"/>
        <geometry><box size="0.16 0.1 0.065"/></geometry>
        <material name="blue"><color rgba="0.05 0.35 0.75 1"/></material>
      </visual>
      <visual>
        <origin xyz="${0.17 * sign} 0 0.006"/>
        <geometry><box size="0.05 0.32 0.012"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
    </xacro:macro>
    <xacro:side sign="1"/>
    <xacro:side sign="-1"/>
  </xacro:macro>
</robot>
