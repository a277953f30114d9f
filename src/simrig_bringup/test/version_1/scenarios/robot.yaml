version: 1
description: Your own robot or world, from URDF, xacro or SDF, Gazebo Classic's included.
kind: robot
defaults:
  world: empty
