<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="t200_prop_ccw">
    <xacro:propeller mass="0.039" inertia="7.7e-6" diameter="0.076" blades="3" hand="1" colour="blue"/>
  </xacro:macro>
</robot>
