<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="blueboat_chassis">
    <!-- With its default parts the boat weighs 14.5 kg and floats level. -->
    <inertial>
      <origin xyz="0.02828 0 0.072"/>
      <mass value="14"/>
      <inertia ixx="1.871" iyy="1.153" izz="2.953" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <xacro:macro name="side" params="sign">
      <visual>
        <origin xyz="0 ${0.361 * sign} 0"/>
        <geometry><mesh filename="meshes/hull.glb"/></geometry>
      </visual>
      <collision>
        <origin xyz="0.027 ${0.361 * sign} 0.059"/>
        <geometry><box size="1.05 0.18 0.18"/></geometry>
      </collision>
      <visual>
        <origin xyz="0.02 ${0.361 * sign} 0.152"/>
        <geometry><box size="0.42 0.12 0.012"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
      <visual>
        <origin xyz="0.3 ${0.361 * sign} 0.18"/>
        <geometry><box size="0.04 0.05 0.07"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
      <visual>
        <origin xyz="-0.25 ${0.361 * sign} 0.18"/>
        <geometry><box size="0.04 0.05 0.07"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
      <visual>
        <origin xyz="-0.44 ${0.301 * sign} -0.04"/>
        <geometry><box size="0.09 0.012 0.15"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
      <visual>
        <origin xyz="-0.44 ${0.301 * sign} -0.117" rpy="0 1.5708 0"/>
        <geometry><cylinder radius="0.022" length="0.13"/></geometry>
        <material name="black"><color rgba="0.08 0.08 0.09 1"/></material>
      </visual>
    </xacro:macro>
    <xacro:side sign="1"/>
    <xacro:side sign="-1"/>
    <visual>
      <origin xyz="0.3 0 0.2" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.015" length="0.72"/></geometry>
      <material name="metal"><color rgba="0.6 0.62 0.65 1"/></material>
    </visual>
    <visual>
      <origin xyz="-0.25 0 0.2" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.015" length="0.72"/></geometry>
      <material name="metal"><color rgba="0.6 0.62 0.65 1"/></material>
    </visual>
  </xacro:macro>
</robot>
