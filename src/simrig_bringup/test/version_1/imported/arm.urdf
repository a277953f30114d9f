<?xml version="1.0"?>
<robot name="arm">
  <link name="base">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.01"/>
      <inertia ixx="6.66666666667e-07" ixy="0" ixz="0" iyy="6.66666666667e-07" iyz="0" izz="6.66666666667e-07"/>
    </inertial>
  </link>
  <link name="upper">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.01"/>
      <inertia ixx="6.66666666667e-07" ixy="0" ixz="0" iyy="6.66666666667e-07" iyz="0" izz="6.66666666667e-07"/>
    </inertial>
  </link>
  <joint name="shoulder" type="revolute">
    <parent link="base"/>
    <child link="upper"/>
    <origin xyz="0 0 0.5" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit effort="1e+16" velocity="1" lower="-1" upper="1"/>
  </joint>
</robot>
