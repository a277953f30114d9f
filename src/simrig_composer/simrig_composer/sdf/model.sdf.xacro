<?xml version="1.0"?>
<!-- What every vehicle's Gazebo model has. The emitters add its hull, thrusters and sensors.
     The arguments are names that have been checked; no other text of a config gets here. -->
<sdf version="1.11" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <model name="$(arg name)" canonical_link="$(arg root)">
    <include merge="true">
      <uri/>
    </include>
    <plugin filename="gz-sim-joint-state-publisher-system" name="gz::sim::systems::JointStatePublisher">
      <topic>$(arg joint_states_topic)</topic>
    </plugin>
    <!-- This system's twist is wrong for its first 11 steps, which at 40 Hz and 2 ms it never sends. -->
    <plugin filename="gz-sim-odometry-publisher-system" name="gz::sim::systems::OdometryPublisher">
      <odom_topic>$(arg odometry_topic)</odom_topic>
      <odom_frame>world</odom_frame>
      <robot_base_frame>$(arg name)/$(arg root)</robot_base_frame>
      <odom_publish_frequency>40</odom_publish_frequency>
      <dimensions>3</dimensions>
    </plugin>
  </model>
</sdf>
