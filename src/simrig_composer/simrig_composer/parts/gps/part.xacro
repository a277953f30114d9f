<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="gps">
    <xacro:box_inertial mass="0.05" x="0.055" y="0.055" z="0.018" xyz="0 0 0.009"/>
    <xacro:rod radius="0.03" length="0.018" xyz="0 0 0.009" colour="white"/>
  </xacro:macro>
</robot>
