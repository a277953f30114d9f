<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="blueboat_antenna_mast">
    <xacro:box_inertial mass="0.35" x="0.02" y="0.02" z="0.6" xyz="0 0 0.3"/>
    <xacro:rod radius="0.011" length="0.6" xyz="0 0 0.3" colour="black"/>
    <xacro:rod radius="0.035" length="0.006" xyz="0 0 0.597" colour="metal"/>
    <xacro:contact_box size="0.022 0.022 0.6" xyz="0 0 0.3"/>
  </xacro:macro>
</robot>
