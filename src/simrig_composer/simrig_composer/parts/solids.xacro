<?xml version="1.0"?>
<!-- Shorthand for the shipped parts. Metres, kilograms and radians; a rod lies along its z axis. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:property name="along_x" value="0 ${pi / 2} 0"/>
  <xacro:property name="along_y" value="${pi / 2} 0 0"/>

  <xacro:macro name="black"><material name="black"><color rgba="0.08 0.08 0.09 1"/></material></xacro:macro>
  <xacro:macro name="blue"><material name="blue"><color rgba="0.05 0.35 0.75 1"/></material></xacro:macro>
  <xacro:macro name="metal"><material name="metal"><color rgba="0.6 0.62 0.65 1"/></material></xacro:macro>
  <xacro:macro name="orange"><material name="orange"><color rgba="0.8 0.3 0.04 1"/></material></xacro:macro>
  <xacro:macro name="white"><material name="white"><color rgba="0.78 0.78 0.78 1"/></material></xacro:macro>

  <xacro:macro name="inertial" params="mass ixx iyy izz xyz:='0 0 0'">
    <inertial>
      <origin xyz="${xyz}"/>
      <mass value="${mass}"/>
      <inertia ixx="${ixx}" iyy="${iyy}" izz="${izz}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </xacro:macro>

  <xacro:macro name="box_inertial" params="mass x y z xyz:='0 0 0'">
    <xacro:inertial mass="${mass}" xyz="${xyz}" ixx="${round(mass * (y*y + z*z) / 12, 10)}"
        iyy="${round(mass * (x*x + z*z) / 12, 10)}" izz="${round(mass * (x*x + y*y) / 12, 10)}"/>
  </xacro:macro>

  <xacro:macro name="box" params="size colour xyz:='0 0 0' rpy:='0 0 0'">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><box size="${size}"/></geometry>
      <xacro:call macro="${colour}"/>
    </visual>
  </xacro:macro>

  <xacro:macro name="rod" params="radius length colour xyz:='0 0 0' rpy:='0 0 0'">
    <visual>
      <origin xyz="${xyz}" rpy="${rpy}"/>
      <geometry><cylinder radius="${radius}" length="${length}"/></geometry>
      <xacro:call macro="${colour}"/>
    </visual>
  </xacro:macro>

  <xacro:macro name="contact_box" params="size xyz:='0 0 0'">
    <collision>
      <origin xyz="${xyz}"/>
      <geometry><box size="${size}"/></geometry>
    </collision>
  </xacro:macro>

  <!-- It turns about x, with its mass on that axis. `hand` is 1 for ccw and -1 for cw. -->
  <xacro:macro name="propeller" params="mass inertia diameter blades hand colour">
    <xacro:inertial mass="${mass}" ixx="${2 * inertia}" iyy="${1.5 * inertia}" izz="${1.5 * inertia}"/>
    <xacro:rod radius="${diameter / 7}" length="0.03" rpy="${along_x}" colour="${colour}"/>
    <xacro:blades count="${blades}" left="${blades}" diameter="${diameter}" hand="${hand}" colour="${colour}"/>
  </xacro:macro>

  <xacro:macro name="blades" params="count left diameter hand colour">
    <xacro:if value="${left}">
      <xacro:property name="turn" value="${2 * pi * left / count}"/>
      <!-- Twisted 0.45 rad about its own length, and then turned about the shaft. -->
      <xacro:property name="twist" value="${0.45 * hand}"/>
      <xacro:box size="0.002 ${diameter / 2} ${diameter / 4}" colour="${colour}"
          xyz="0 ${round(diameter / 4 * cos(turn), 6)} ${round(diameter / 4 * sin(turn), 6)}"
          rpy="${atan2(sin(turn), cos(turn) * cos(twist))} ${asin(cos(turn) * sin(twist))}
               ${atan2(sin(turn) * sin(twist), cos(twist))}"/>
      <xacro:blades count="${count}" left="${left - 1}" diameter="${diameter}" hand="${hand}" colour="${colour}"/>
    </xacro:if>
  </xacro:macro>
</robot>
