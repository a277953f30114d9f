version: 1
description: Roboy, held at the pose that you command, with its head camera.
kind: puppet
rviz_config: roboy
defaults:
  model: roboy
  world: camera
  pose_topic: /roboy/pose  # Where the RoboyVR client looks.
