<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="blueboat_chassis">
    <!-- With its default parts the boat weighs 14.5 kg and floats level. -->
    <xacro:inertial mass="14" xyz="0.02828 0 0.072" ixx="1.871" iyy="1.153" izz="2.953"/>
    <xacro:macro name="side" params="sign">
      <visual>
        <origin xyz="0 ${0.361 * sign} 0"/>
        <geometry><mesh filename="meshes/hull.glb"/></geometry>
      </visual>
      <xacro:contact_box size="1.05 0.18 0.18" xyz="0.027 ${0.361 * sign} 0.059"/>
      <xacro:box size="0.42 0.12 0.012" xyz="0.02 ${0.361 * sign} 0.152" colour="black"/>
      <xacro:box size="0.04 0.05 0.07" xyz="0.3 ${0.361 * sign} 0.18" colour="black"/>
      <xacro:box size="0.04 0.05 0.07" xyz="-0.25 ${0.361 * sign} 0.18" colour="black"/>
      <xacro:box size="0.09 0.012 0.15" xyz="-0.44 ${0.301 * sign} -0.04" colour="black"/>
      <xacro:rod radius="0.022" length="0.13" xyz="-0.44 ${0.301 * sign} -0.117" rpy="${along_x}" colour="black"/>
    </xacro:macro>
    <xacro:side sign="1"/>
    <xacro:side sign="-1"/>
    <xacro:rod radius="0.015" length="0.72" xyz="0.3 0 0.2" rpy="${along_y}" colour="metal"/>
    <xacro:rod radius="0.015" length="0.72" xyz="-0.25 0 0.2" rpy="${along_y}" colour="metal"/>
  </xacro:macro>
</robot>
