# A planar scanning lidar, which stands on its origin.
frames:
  - {name: scan, xyz: 0 0 0.045}
sensor:
  {kind: lidar, frame: scan, rate: 10, samples: 360, fov: 360deg,
   min_range: 0.15, max_range: 40, resolution: 0.01}
