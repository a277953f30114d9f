version: 1
description: A boat, composed from a vehicle file, on calm water.
kind: boat
rviz_config: boat
defaults:
  world: water
