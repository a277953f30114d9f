<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="blueboat_ping_singlebeam_mount">
    <xacro:box_inertial mass="0.105" x="0.04" y="0.008" z="0.24" xyz="0 0 -0.12"/>
    <xacro:box size="0.04 0.008 0.24" xyz="0 0 -0.12" colour="black"/>
  </xacro:macro>
</robot>
