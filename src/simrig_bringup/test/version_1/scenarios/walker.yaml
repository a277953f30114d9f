version: 1
description: A hiker on a rolling ball, in a park with ramps, hills and a house.
kind: walker
defaults:
  world: walker
