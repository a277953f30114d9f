# A colour camera, which stands on its origin and looks along x.
frames:
  - {name: lens, xyz: 0.03 0 0.02}
sensor: {kind: camera, frame: lens, rate: 15, width: 640, height: 480, fov: 80deg}
