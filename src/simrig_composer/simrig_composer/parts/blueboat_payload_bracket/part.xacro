<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="blueboat_payload_bracket">
    <xacro:box_inertial mass="0.6" x="0.6" y="0.26" z="0.008" xyz="0 0 0.004"/>
    <xacro:box size="0.6 0.26 0.008" xyz="0 0 0.004" colour="metal"/>
    <xacro:contact_box size="0.6 0.26 0.008" xyz="0 0 0.004"/>
  </xacro:macro>
</robot>
