<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="bluerov2_chassis">
    <xacro:inertial mass="9.36" xyz="0 0 0.135" ixx="0.16" iyy="0.2" izz="0.25"/>
    <xacro:contact_box size="0.457 0.338 0.254" xyz="0 0 0.127"/>
    <xacro:rod radius="0.055" length="0.34" xyz="0.02 0 0.19" rpy="${along_x}" colour="white"/>
    <xacro:rod radius="0.04" length="0.3" xyz="-0.06 0 0.052" rpy="${along_x}" colour="metal"/>
    <xacro:macro name="side" params="sign">
      <xacro:box size="0.457 0.012 0.04" xyz="0 ${0.163 * sign} 0.02" colour="black"/>
      <xacro:box size="0.4 0.012 0.04" xyz="0 ${0.163 * sign} 0.22" colour="black"/>
      <xacro:box size="0.04 0.012 0.16" xyz="0.09 ${0.163 * sign} 0.12" colour="black"/>
      <xacro:box size="0.04 0.012 0.16" xyz="-0.09 ${0.163 * sign} 0.12" colour="black"/>
      <xacro:box size="0.13 0.1 0.065" xyz="0.135 ${0.107 * sign} 0.2215" colour="blue"/>
      <xacro:box size="0.16 0.1 0.065" xyz="-0.12 ${0.107 * sign} 0.2215" colour="blue"/>
      <xacro:box size="0.05 0.32 0.012" xyz="${0.17 * sign} 0 0.006" colour="black"/>
    </xacro:macro>
    <xacro:side sign="1"/>
    <xacro:side sign="-1"/>
  </xacro:macro>
</robot>
