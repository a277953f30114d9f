version: 2
description: A tug plans its way past a pillar, and backs its cart into a loading bay.
world: empty
robots:
  - {name: tug, kind: tug, footprint: tug_and_cart, pose: [-5, 1.5], goal: [0, -2.9, 90deg]}
objects:
  - {name: dock, box: [16, 0.3, 0.9], pose: [0, -5.05, 0.45], static: true, colour: grey}
  - {name: north_wall, box: [16, 0.2, 0.5], pose: [0, 4.1, 0.25], static: true, colour: grey}
  - {name: west_wall, box: [0.2, 9.4, 0.5], pose: [-8.1, -0.5, 0.25], static: true, colour: grey}
  - {name: east_wall, box: [0.2, 9.4, 0.5], pose: [8.1, -0.5, 0.25], static: true, colour: grey}
  - {name: pillar, cylinder: [0.25, 1.6], pose: [-2.5, 1.1, 0.8], static: true, colour: yellow}
  - {name: stack_1, box: [1.1, 2.6, 0.5], pose: [-2.5, -3.6, 0.25], static: true, colour: skyblue}
  - {name: stack_2, box: [1.1, 2.6, 0.7], pose: [-1.15, -3.6, 0.35], static: true, colour: wood}
  - {name: stack_3, box: [1.1, 2.6, 0.6], pose: [1.15, -3.6, 0.3], static: true, colour: wood}
  - {name: stack_4, box: [1.1, 2.6, 0.8], pose: [3.5, -3.6, 0.4], static: true, colour: skyblue}
