<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="camera">
    <xacro:box_inertial mass="0.08" x="0.04" y="0.04" z="0.04" xyz="0 0 0.02"/>
    <xacro:box size="0.04 0.04 0.04" xyz="0 0 0.02" colour="black"/>
    <xacro:rod radius="0.012" length="0.01" xyz="0.025 0 0.02" rpy="${along_x}" colour="metal"/>
  </xacro:macro>
</robot>
