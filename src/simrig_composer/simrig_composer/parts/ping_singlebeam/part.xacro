<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="ping_singlebeam">
    <xacro:box_inertial mass="0.187" x="0.05" y="0.05" z="0.044" xyz="0 0 -0.022"/>
    <xacro:rod radius="0.025" length="0.034" xyz="0 0 -0.017" colour="blue"/>
    <xacro:rod radius="0.023" length="0.01" xyz="0 0 -0.039" colour="black"/>
    <xacro:contact_box size="0.05 0.05 0.044" xyz="0 0 -0.022"/>
  </xacro:macro>
</robot>
