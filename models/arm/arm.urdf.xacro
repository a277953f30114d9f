<?xml version="1.0"?>
<!--
  A six-joint arm with a two-finger gripper and a wrist camera. It is fixed to the world.

  With every joint at zero the upper arm stands upright, the forearm points along x, and the
  fingers point down. The frame `hand` lies between the fingertips, with z along the fingers.
-->
<robot name="arm" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="shell"><color rgba="0.9 0.9 0.88 1"/></material>
  <material name="drive"><color rgba="0.95 0.45 0.1 1"/></material>
  <material name="dark"><color rgba="0.16 0.17 0.2 1"/></material>

  <xacro:macro name="solid" params="at rpy material *shape">
    <visual>
      <origin xyz="${at}" rpy="${rpy}"/>
      <geometry><xacro:insert_block name="shape"/></geometry>
      <material name="${material}"/>
    </visual>
    <collision>
      <origin xyz="${at}" rpy="${rpy}"/>
      <geometry><xacro:insert_block name="shape"/></geometry>
    </collision>
  </xacro:macro>

  <xacro:macro name="tube" params="at axis radius length material">
    <xacro:solid at="${at}" rpy="${pi / 2 * (axis == 'y')} ${pi / 2 * (axis == 'x')} 0" material="${material}">
      <cylinder radius="${radius}" length="${length}"/>
    </xacro:solid>
  </xacro:macro>

  <xacro:macro name="block" params="at size material">
    <xacro:solid at="${at}" rpy="0 0 0" material="${material}"><box size="${size}"/></xacro:solid>
  </xacro:macro>

  <!-- The inertia of a uniform box with these edges. -->
  <xacro:macro name="weight" params="mass at x y z">
    <inertial>
      <origin xyz="${at}"/>
      <mass value="${mass}"/>
      <inertia ixx="${mass * (y * y + z * z) / 12}" iyy="${mass * (x * x + z * z) / 12}"
               izz="${mass * (x * x + y * y) / 12}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </xacro:macro>

  <xacro:macro name="hinge" params="name parent child at axis lower upper effort velocity rpy:='0 0 0'">
    <joint name="${name}" type="revolute">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${at}" rpy="${rpy}"/>
      <axis xyz="${axis}"/>
      <limit lower="${radians(lower)}" upper="${radians(upper)}" effort="${effort}" velocity="${velocity}"/>
      <dynamics damping="${effort / 200}"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="weld" params="parent child at:='0 0 0' rpy:='0 0 0'">
    <joint name="${child}_mount" type="fixed">
      <parent link="${parent}"/>
      <child link="${child}"/>
      <origin xyz="${at}" rpy="${rpy}"/>
    </joint>
  </xacro:macro>

  <link name="world"/>
  <xacro:weld parent="world" child="base"/>
  <link name="base">
    <xacro:tube at="0 0 0.02" axis="z" radius="0.075" length="0.04" material="dark"/>
    <xacro:weight mass="2" at="0 0 0.02" x="0.13" y="0.13" z="0.04"/>
  </link>

  <xacro:hinge name="waist" parent="base" child="turret" at="0 0 0.04" axis="0 0 1"
               lower="-170" upper="170" effort="30" velocity="2"/>
  <link name="turret">
    <xacro:tube at="0 0 0.04" axis="z" radius="0.048" length="0.08" material="shell"/>
    <xacro:tube at="0 0 0.09" axis="y" radius="0.045" length="0.11" material="drive"/>
    <xacro:weight mass="1.5" at="0 0 0.065" x="0.09" y="0.1" z="0.13"/>
  </link>

  <xacro:hinge name="shoulder" parent="turret" child="upper_arm" at="0 0 0.09" axis="0 1 0"
               lower="-90" upper="100" effort="40" velocity="2"/>
  <link name="upper_arm">
    <xacro:tube at="0 0 0.15" axis="z" radius="0.03" length="0.3" material="shell"/>
    <xacro:tube at="0 0 0.3" axis="y" radius="0.038" length="0.09" material="drive"/>
    <xacro:weight mass="1.4" at="0 0 0.18" x="0.06" y="0.07" z="0.33"/>
  </link>

  <xacro:hinge name="elbow" parent="upper_arm" child="forearm" at="0 0 0.3" axis="0 1 0"
               lower="-150" upper="65" effort="25" velocity="2.5"/>
  <link name="forearm">
    <xacro:tube at="0.08 0 0" axis="x" radius="0.027" length="0.16" material="shell"/>
    <xacro:weight mass="0.6" at="0.08 0 0" x="0.16" y="0.05" z="0.05"/>
  </link>

  <xacro:hinge name="forearm_roll" parent="forearm" child="cuff" at="0.16 0 0" axis="1 0 0"
               lower="-170" upper="170" effort="8" velocity="3"/>
  <link name="cuff">
    <xacro:tube at="0.01 0 0" axis="x" radius="0.029" length="0.02" material="dark"/>
    <xacro:tube at="0.08 0 0" axis="x" radius="0.023" length="0.12" material="shell"/>
    <xacro:tube at="0.14 0 0" axis="y" radius="0.03" length="0.07" material="drive"/>
    <xacro:weight mass="0.5" at="0.09 0 0" x="0.16" y="0.05" z="0.05"/>
  </link>

  <xacro:hinge name="wrist_pitch" parent="cuff" child="wrist" at="0.14 0 0" axis="0 1 0"
               lower="-190" upper="20" effort="8" velocity="3"/>
  <link name="wrist">
    <xacro:tube at="0 0 -0.035" axis="z" radius="0.022" length="0.07" material="shell"/>
    <xacro:weight mass="0.25" at="0 0 -0.035" x="0.04" y="0.04" z="0.07"/>
  </link>

  <xacro:hinge name="wrist_roll" parent="wrist" child="palm" at="0 0 -0.07" rpy="${pi} 0 0" axis="0 0 1"
               lower="-175" upper="175" effort="4" velocity="3"/>
  <link name="palm">
    <xacro:block at="0 0 0.02" size="0.04 0.11 0.04" material="dark"/>
    <xacro:block at="0.035 0 0.015" size="0.03 0.035 0.025" material="drive"/>
    <xacro:weight mass="0.35" at="0.003 0 0.02" x="0.045" y="0.11" z="0.04"/>
  </link>

  <xacro:weld parent="palm" child="hand" at="0 0 0.1"/>
  <link name="hand"/>

  <!-- A finger's position is how far its pad is from the middle: 0 is shut. -->
  <xacro:macro name="finger" params="name joint side">
    <joint name="${joint}" type="prismatic">
      <parent link="palm"/>
      <child link="${name}"/>
      <origin xyz="0 0 0.04"/>
      <axis xyz="0 ${side} 0"/>
      <limit lower="0" upper="0.04" effort="20" velocity="0.1"/>
      <xacro:if value="${side == -1}"><mimic joint="gripper"/></xacro:if>
    </joint>
    <link name="${name}">
      <xacro:block at="0 ${side * 0.005} 0.036" size="0.022 0.01 0.072" material="shell"/>
      <xacro:weight mass="0.04" at="0 ${side * 0.005} 0.036" x="0.022" y="0.01" z="0.072"/>
    </link>
    <gazebo reference="${name}"><mu1>1</mu1><mu2>1</mu2></gazebo>
  </xacro:macro>

  <xacro:finger name="left_finger" joint="gripper" side="1"/>
  <xacro:finger name="right_finger" joint="gripper_mirror" side="-1"/>

  <!-- It looks past the fingertips. -->
  <gazebo reference="palm">
    <sensor name="wrist" type="camera">
      <pose>0.04 0 0.029 0 ${-radians(70)} ${pi}</pose>
      <topic>wrist/image_raw</topic>
      <update_rate>5</update_rate>
      <camera>
        <optical_frame_id>wrist_optical_frame</optical_frame_id>
        <horizontal_fov>1.3</horizontal_fov>
        <image><width>320</width><height>240</height><anti_aliasing>1</anti_aliasing></image>
        <clip><near>0.01</near><far>20</far></clip>
      </camera>
    </sensor>
  </gazebo>
</robot>
