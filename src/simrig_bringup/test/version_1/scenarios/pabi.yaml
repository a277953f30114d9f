version: 1
description: PaBi, a pair of legs, dancing.
kind: puppet
rviz_config: pabi
defaults:
  model: pabi
  world: pabi
  simulation_pose_topic: /roboy/pabi_pose
  dance: default
