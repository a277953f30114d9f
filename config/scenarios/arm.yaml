version: 2
description: A six-joint arm with a gripper and a wrist camera, at a table with cubes.
world: empty
robots:
  - {name: arm, kind: robot, model: arm, motors: true, pose: [0, 0, 0.75]}
objects:
  - {name: table, model: table, pose: [0.3, 0, 0], static: true}
  - {name: red_cube, box: [0.04, 0.04, 0.04], mass: 0.1, pose: [0.35, -0.1, 0.77], colour: red}
  - {name: green_cube, box: [0.04, 0.04, 0.04], mass: 0.1, pose: [0.2, 0.35, 0.77], colour: green}
  - {name: blue_cube, box: [0.04, 0.04, 0.04], mass: 0.1, pose: [0.2, -0.35, 0.77], colour: blue}
