# worlds/corridor.world from above, for `simrig check`. The scenario reads the world itself.
version: 1
circles:
  - {name: pillar_1, x: 1.0, y: 1.1, radius: 0.2}
  - {name: pillar_2, x: 1.0, y: -1.1, radius: 0.2}
  - {name: pillar_3, x: 4.0, y: -1.1, radius: 0.2}
  - {name: pillar_4, x: 5.55, y: 0.95, radius: 0.2}
  - {name: pillar_5, x: 8.1, y: 2.5, radius: 0.2}
  - {name: pillar_6, x: 5.25, y: 4.5, radius: 0.2}
  - {name: pillar_7, x: 8.1, y: 5.5, radius: 0.2}
polygons:
  - {name: south_wall, points: [[-2.6, -1.7], [-2.6, -1.5], [8.6, -1.5], [8.6, -1.7]]}
  - {name: east_wall, points: [[8.6, -1.7], [8.6, 7.7], [8.8, 7.7], [8.8, -1.7]]}
  - {name: north_wall, points: [[-2.6, 1.5], [-2.6, 1.7], [4.8, 1.7], [4.8, 1.5]]}
  - {name: west_wall, points: [[4.6, 1.7], [4.6, 7.5], [4.8, 7.5], [4.8, 1.7]]}
  - {name: start_wall, points: [[-2.8, -1.7], [-2.8, 1.7], [-2.6, 1.7], [-2.6, -1.7]]}
  - {name: end_wall, points: [[4.6, 7.5], [4.6, 7.7], [8.6, 7.7], [8.6, 7.5]]}
