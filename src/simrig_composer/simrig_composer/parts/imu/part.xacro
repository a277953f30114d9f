<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="imu">
    <xacro:box_inertial mass="0.02" x="0.04" y="0.03" z="0.012"/>
    <xacro:box size="0.04 0.03 0.012" colour="orange"/>
  </xacro:macro>
</robot>
