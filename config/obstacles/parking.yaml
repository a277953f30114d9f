# The scenario parking from above, for `simrig plan`. A run reads the world itself.
version: 1
circles:
  - {name: pillar, x: -2.5, y: 1.1, radius: 0.25}
polygons:
  - {name: dock, points: [[-8, -5.2], [8, -5.2], [8, -4.9], [-8, -4.9]]}
  - {name: north_wall, points: [[-8, 4], [8, 4], [8, 4.2], [-8, 4.2]]}
  - {name: west_wall, points: [[-8.2, -5.2], [-8, -5.2], [-8, 4.2], [-8.2, 4.2]]}
  - {name: east_wall, points: [[8, -5.2], [8.2, -5.2], [8.2, 4.2], [8, 4.2]]}
  - {name: stack_1, points: [[-3.05, -4.9], [-1.95, -4.9], [-1.95, -2.3], [-3.05, -2.3]]}
  - {name: stack_2, points: [[-1.7, -4.9], [-0.6, -4.9], [-0.6, -2.3], [-1.7, -2.3]]}
  - {name: stack_3, points: [[0.6, -4.9], [1.7, -4.9], [1.7, -2.3], [0.6, -2.3]]}
  - {name: stack_4, points: [[2.95, -4.9], [4.05, -4.9], [4.05, -2.3], [2.95, -2.3]]}
