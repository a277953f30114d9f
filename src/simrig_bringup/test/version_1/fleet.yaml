# Two boats abreast, and a submersible below them.
version: 1
vehicles:
  - {name: boat_a, config: blueboat, y: 1.5}
  - {name: boat_b, config: survey_boat, y: -1.5}
  - {name: rov, config: bluerov2, x: 2, y: 0, z: -1.5}
