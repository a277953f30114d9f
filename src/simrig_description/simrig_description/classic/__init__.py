"""What Gazebo Classic's files say, in the terms of Harmonic and ROS 2."""
