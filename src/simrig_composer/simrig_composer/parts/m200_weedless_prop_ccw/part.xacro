<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="m200_weedless_prop_ccw">
    <xacro:propeller mass="0.074" inertia="1.4e-5" diameter="0.112" blades="2" hand="1" colour="black"/>
  </xacro:macro>
</robot>
