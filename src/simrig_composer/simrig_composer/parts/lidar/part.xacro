<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="lidar">
    <xacro:box_inertial mass="0.19" x="0.07" y="0.07" z="0.055" xyz="0 0 0.0275"/>
    <xacro:rod radius="0.038" length="0.035" xyz="0 0 0.0175" colour="black"/>
    <xacro:rod radius="0.033" length="0.02" xyz="0 0 0.045" colour="blue"/>
  </xacro:macro>
</robot>
