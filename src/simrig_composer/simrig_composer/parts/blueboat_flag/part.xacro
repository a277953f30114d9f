<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="blueboat_flag">
    <xacro:box_inertial mass="0.06" x="0.05" y="0.01" z="0.5" xyz="0 0 0.25"/>
    <xacro:rod radius="0.004" length="0.5" xyz="0 0 0.25" colour="white"/>
    <xacro:box size="0.18 0.002 0.12" xyz="-0.09 0 0.44" colour="orange"/>
  </xacro:macro>
</robot>
