<?xml version="1.0"?>
<robot name="blueboat">
  <assembly_part name="base_link" type="blueboat_chassis"/>
  <assembly_part name="motor_port" type="m200_weedless_prop_ccw"/>
  <assembly_part name="motor_stbd" type="m200_weedless_prop_cw"/>
  <assembly_part name="flag" type="blueboat_flag"/>
  <assembly_part name="ping_mount" type="blueboat_ping_singlebeam_mount"/>
  <assembly_part name="ping" type="ping_singlebeam"/>
  <assembly_slot of="base_link" name="motor_port"/>
  <assembly_slot of="base_link" name="motor_stbd"/>
  <assembly_slot of="base_link" name="flag"/>
  <assembly_slot of="base_link" name="mast"/>
  <assembly_slot of="base_link" name="payload"/>
  <assembly_slot of="base_link" name="ping_mount"/>
  <assembly_slot of="ping_mount" name="ping"/>
  <link name="base_link">
    <inertial>
      <origin xyz="0.02828 0 0.072"/>
      <mass value="14"/>
      <inertia ixx="1.871" ixy="0" ixz="0" iyy="1.153" iyz="0" izz="2.953"/>
    </inertial>
    <visual>
      <origin xyz="0 0.361 0" rpy="1.5707963268 0 0"/>
      <geometry>
        <mesh filename="model://blueboat/meshes/blueboat_chassis/hull.glb"/>
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.027 0.361 0.059"/>
      <geometry>
        <box size="1.05 0.18 0.18"/>
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.02 0.361 0.152"/>
      <geometry>
        <box size="0.42 0.12 0.012"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin xyz="0.3 0.361 0.18"/>
      <geometry>
        <box size="0.04 0.05 0.07"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin xyz="-0.25 0.361 0.18"/>
      <geometry>
        <box size="0.04 0.05 0.07"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin xyz="-0.44 0.301 -0.04"/>
      <geometry>
        <box size="0.09 0.012 0.15"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin rpy="0 1.5708 0" xyz="-0.44 0.301 -0.117"/>
      <geometry>
        <cylinder length="0.13" radius="0.022"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin xyz="0 -0.361 0" rpy="1.5707963268 0 0"/>
      <geometry>
        <mesh filename="model://blueboat/meshes/blueboat_chassis/hull.glb"/>
      </geometry>
    </visual>
    <collision>
      <origin xyz="0.027 -0.361 0.059"/>
      <geometry>
        <box size="1.05 0.18 0.18"/>
      </geometry>
    </collision>
    <visual>
      <origin xyz="0.02 -0.361 0.152"/>
      <geometry>
        <box size="0.42 0.12 0.012"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin xyz="0.3 -0.361 0.18"/>
      <geometry>
        <box size="0.04 0.05 0.07"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin xyz="-0.25 -0.361 0.18"/>
      <geometry>
        <box size="0.04 0.05 0.07"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin xyz="-0.44 -0.301 -0.04"/>
      <geometry>
        <box size="0.09 0.012 0.15"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin rpy="0 1.5708 0" xyz="-0.44 -0.301 -0.117"/>
      <geometry>
        <cylinder length="0.13" radius="0.022"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin rpy="1.5708 0 0" xyz="0.3 0 0.2"/>
      <geometry>
        <cylinder length="0.72" radius="0.015"/>
      </geometry>
      <material name="metal">
        <color rgba="0.6 0.62 0.65 1"/>
      </material>
    </visual>
    <visual>
      <origin rpy="1.5708 0 0" xyz="-0.25 0 0.2"/>
      <geometry>
        <cylinder length="0.72" radius="0.015"/>
      </geometry>
      <material name="metal">
        <color rgba="0.6 0.62 0.65 1"/>
      </material>
    </visual>
  </link>
  <link name="base_link_motor_port"/>
  <joint name="base_link_motor_port_joint" type="fixed">
    <origin xyz="-0.52 0.301 -0.117" rpy="0 0 0"/>
    <parent link="base_link"/>
    <child link="base_link_motor_port"/>
  </joint>
  <link name="motor_port">
    <inertial>
      <mass value="0.074"/>
      <inertia ixx="2.8e-05" ixy="0" ixz="0" iyy="2.1e-05" iyz="0" izz="2.1e-05"/>
    </inertial>
    <visual>
      <origin rpy="0 1.5708 0"/>
      <geometry>
        <cylinder length="0.03" radius="0.016"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin rpy="0 0.45 0" xyz="0 0.028 0"/>
      <geometry>
        <box size="0.002 0.056 0.028"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin rpy="3.1416 -0.45 0" xyz="0 -0.028 0"/>
      <geometry>
        <box size="0.002 0.056 0.028"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
  </link>
  <joint name="motor_port_joint" type="continuous">
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <parent link="base_link_motor_port"/>
    <child link="motor_port"/>
    <axis xyz="1 0 0"/>
  </joint>
  <link name="base_link_motor_stbd"/>
  <joint name="base_link_motor_stbd_joint" type="fixed">
    <origin xyz="-0.52 -0.301 -0.117" rpy="0 0 0"/>
    <parent link="base_link"/>
    <child link="base_link_motor_stbd"/>
  </joint>
  <link name="motor_stbd">
    <inertial>
      <mass value="0.074"/>
      <inertia ixx="2.8e-05" ixy="0" ixz="0" iyy="2.1e-05" iyz="0" izz="2.1e-05"/>
    </inertial>
    <visual>
      <origin rpy="0 1.5708 0"/>
      <geometry>
        <cylinder length="0.03" radius="0.016"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin rpy="0 -0.45 0" xyz="0 0.028 0"/>
      <geometry>
        <box size="0.002 0.056 0.028"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <visual>
      <origin rpy="3.1416 0.45 0" xyz="0 -0.028 0"/>
      <geometry>
        <box size="0.002 0.056 0.028"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
  </link>
  <joint name="motor_stbd_joint" type="continuous">
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <parent link="base_link_motor_stbd"/>
    <child link="motor_stbd"/>
    <axis xyz="1 0 0"/>
  </joint>
  <link name="base_link_flag"/>
  <joint name="base_link_flag_joint" type="fixed">
    <origin xyz="-0.25 0 0.215" rpy="0 0 0"/>
    <parent link="base_link"/>
    <child link="base_link_flag"/>
  </joint>
  <link name="flag">
    <inertial>
      <origin xyz="0 0 0.25"/>
      <mass value="0.06"/>
      <inertia ixx="0.00125" ixy="0" ixz="0" iyy="0.001262" iyz="0" izz="1.3e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.25"/>
      <geometry>
        <cylinder length="0.5" radius="0.004"/>
      </geometry>
      <material name="white">
        <color rgba="0.78 0.78 0.78 1"/>
      </material>
    </visual>
    <visual>
      <origin xyz="-0.09 0 0.44"/>
      <geometry>
        <box size="0.18 0.002 0.12"/>
      </geometry>
      <material name="orange">
        <color rgba="0.8 0.3 0.04 1"/>
      </material>
    </visual>
  </link>
  <joint name="flag_joint" type="fixed">
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <parent link="base_link_flag"/>
    <child link="flag"/>
  </joint>
  <link name="base_link_mast"/>
  <joint name="base_link_mast_joint" type="fixed">
    <origin xyz="-0.25 0.2 0.215" rpy="0 0 0"/>
    <parent link="base_link"/>
    <child link="base_link_mast"/>
  </joint>
  <link name="base_link_payload"/>
  <joint name="base_link_payload_joint" type="fixed">
    <origin xyz="0.027 0 0.215" rpy="0 0 0"/>
    <parent link="base_link"/>
    <child link="base_link_payload"/>
  </joint>
  <link name="base_link_ping_mount"/>
  <joint name="base_link_ping_mount_joint" type="fixed">
    <origin xyz="0.3 0 0.185" rpy="0 0 0"/>
    <parent link="base_link"/>
    <child link="base_link_ping_mount"/>
  </joint>
  <link name="ping_mount">
    <inertial>
      <origin xyz="0 0 -0.12"/>
      <mass value="0.105"/>
      <inertia ixx="0.0005046" ixy="0" ixz="0" iyy="0.000518" iyz="0" izz="1.456e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.12"/>
      <geometry>
        <box size="0.04 0.008 0.24"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
  </link>
  <joint name="ping_mount_joint" type="fixed">
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <parent link="base_link_ping_mount"/>
    <child link="ping_mount"/>
  </joint>
  <link name="ping_mount_ping"/>
  <joint name="ping_mount_ping_joint" type="fixed">
    <origin xyz="0 0 -0.24" rpy="0 0 0"/>
    <parent link="ping_mount"/>
    <child link="ping_mount_ping"/>
  </joint>
  <link name="ping">
    <inertial>
      <origin xyz="0 0 -0.022"/>
      <mass value="0.187"/>
      <inertia ixx="6.913e-05" ixy="0" ixz="0" iyy="6.913e-05" iyz="0" izz="7.792e-05"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.017"/>
      <geometry>
        <cylinder length="0.034" radius="0.025"/>
      </geometry>
      <material name="blue">
        <color rgba="0.05 0.35 0.75 1"/>
      </material>
    </visual>
    <visual>
      <origin xyz="0 0 -0.039"/>
      <geometry>
        <cylinder length="0.01" radius="0.023"/>
      </geometry>
      <material name="black">
        <color rgba="0.08 0.08 0.09 1"/>
      </material>
    </visual>
    <collision>
      <origin xyz="0 0 -0.022"/>
      <geometry>
        <box size="0.05 0.05 0.044"/>
      </geometry>
    </collision>
  </link>
  <joint name="ping_joint" type="fixed">
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <parent link="ping_mount_ping"/>
    <child link="ping"/>
  </joint>
  <link name="ping_beam"/>
  <joint name="ping_beam_joint" type="fixed">
    <origin xyz="0 0 -0.044" rpy="0 1.5707963268 0"/>
    <parent link="ping"/>
    <child link="ping_beam"/>
  </joint>
</robot>
