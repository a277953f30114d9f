<robot name="rover">
  <material name="blue"><color rgba="0.1 0.4 0.8 1"/></material>
  <material name="black"><color rgba="0.1 0.1 0.1 1"/></material>

  <link name="body">
    <visual>
      <origin xyz="-0.1 0 0.02"/><geometry><box size="0.4 0.26 0.1"/></geometry>
      <material name="blue"/>
    </visual>
    <collision><origin xyz="-0.1 0 0.02"/><geometry><box size="0.4 0.26 0.1"/></geometry></collision>
    <inertial>
      <origin xyz="-0.06 0 0"/><mass value="4"/>
      <inertia ixx="0.03" iyy="0.06" izz="0.08" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <link name="left_wheel">
    <visual>
      <origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.08" length="0.04"/></geometry>
      <material name="black"/>
    </visual>
    <collision><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.08" length="0.04"/></geometry></collision>
    <inertial><mass value="0.3"/><inertia ixx="0.0005" iyy="0.001" izz="0.0005" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="left" type="continuous">
    <parent link="body"/><child link="left_wheel"/><origin xyz="0 0.16 0"/><axis xyz="0 1 0"/>
  </joint>

  <link name="right_wheel">
    <visual>
      <origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.08" length="0.04"/></geometry>
      <material name="black"/>
    </visual>
    <collision><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.08" length="0.04"/></geometry></collision>
    <inertial><mass value="0.3"/><inertia ixx="0.0005" iyy="0.001" izz="0.0005" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="right" type="continuous">
    <parent link="body"/><child link="right_wheel"/><origin xyz="0 -0.16 0"/><axis xyz="0 1 0"/>
  </joint>

  <!-- A ball with no friction carries the tail. -->
  <link name="skid">
    <visual><geometry><sphere radius="0.03"/></geometry><material name="black"/></visual>
    <collision><geometry><sphere radius="0.03"/></geometry></collision>
    <inertial><mass value="0.1"/><inertia ixx="4e-5" iyy="4e-5" izz="4e-5" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="tail" type="fixed">
    <parent link="body"/><child link="skid"/><origin xyz="-0.25 0 -0.05"/>
  </joint>
  <gazebo reference="skid"><mu1>0</mu1><mu2>0</mu2></gazebo>

  <!-- The lidar measures 91 distances, in a fan of 90 degrees, ten times a second. -->
  <gazebo reference="body">
    <sensor name="lidar" type="gpu_lidar">
      <pose>0.1 0 0.1 0 0 0</pose><topic>scan</topic><update_rate>10</update_rate>
      <lidar>
        <scan><horizontal>
          <samples>91</samples><min_angle>-0.7854</min_angle><max_angle>0.7854</max_angle>
        </horizontal></scan>
        <range><min>0.05</min><max>10</max></range>
      </lidar>
    </sensor>
  </gazebo>

  <!-- The drive turns a speed and a rate of turn into the speeds of the two wheels. -->
  <gazebo>
    <plugin filename="gz-sim-diff-drive-system" name="gz::sim::systems::DiffDrive">
      <left_joint>left</left_joint><right_joint>right</right_joint>
      <wheel_separation>0.32</wheel_separation><wheel_radius>0.08</wheel_radius>
      <max_linear_acceleration>2</max_linear_acceleration><min_linear_acceleration>-2</min_linear_acceleration>
    </plugin>
  </gazebo>
</robot>
