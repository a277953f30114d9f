<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="payload_15kg">
    <xacro:box_inertial mass="15" x="0.58" y="0.24" z="0.12" xyz="0 0 0.06"/>
    <xacro:box size="0.58 0.24 0.12" xyz="0 0 0.06" colour="orange"/>
    <xacro:contact_box size="0.58 0.24 0.12" xyz="0 0 0.06"/>
  </xacro:macro>
</robot>
