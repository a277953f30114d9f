version: 2
description: One of each thing that the format has.
world: empty
rviz_config: scenario
defaults: {camera_rate: 5, pose_rate: 30}
robots:
  - {name: left, kind: robot, model: ../version_1/arm.urdf, hold: false, pose: [2, 1, 0.1]}
  - {name: right, kind: puppet, model: roboy, pose: [4, 1], pose_rate: 10, camera_rate: 2}
  - {name: visitor, kind: walker, pose: [0, 3, 0]}
  - {name: gull, kind: boat, config: survey_boat, pose: [8, 0], yaw: 90deg}
  - {name: train, kind: tug, footprint: tug_and_cart, pose: [0, -3, 0, 0, 0, 90deg]}
objects:
  - {name: cube, box: [0.05, 0.05, 0.05], mass: 0.2, pose: [0.4, 0, 0.025], colour: red}
  - {name: ball, sphere: 0.1, pose: [1, -1], colour: [0, 0.5, 1]}
  - {name: post, cylinder: [0.1, 2], pose: [-2, 0], static: true}
  - {name: beacon, model: red_beacon, pose: [-5, 5, 0], static: true}
