<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../solids.xacro"/>

  <xacro:macro name="t200_thruster">
    <xacro:box_inertial mass="0.305" x="0.09" y="0.08" z="0.08"/>
    <xacro:rod radius="0.02" length="0.06" xyz="0.045 0 0" rpy="${along_x}" colour="black"/>
    <xacro:macro name="guard" params="left">
      <xacro:if value="${left}">
        <xacro:property name="turn" value="${left * pi / 4}"/>
        <xacro:box size="0.05 0.004 0.039" rpy="${round(turn, 6)} 0 0" colour="black"
            xyz="0 ${round(0.045 * cos(turn), 6)} ${round(0.045 * sin(turn), 6)}"/>
        <xacro:guard left="${left - 1}"/>
      </xacro:if>
    </xacro:macro>
    <xacro:guard left="8"/>
  </xacro:macro>
</robot>
