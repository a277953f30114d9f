version: 1
description: A boat, composed from a vehicle file, on calm water or in waves.
kind: boat
rviz_config: boat
defaults:
  world: water
