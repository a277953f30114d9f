# A Ping2 echosounder, which hangs from its origin.
frames:
  # A LaserScan has no vertical angle, so it is the frame whose x axis points down.
  - {name: beam, xyz: 0 0 -0.044, rpy: 0 90deg 0}
sensor: {kind: echosounder, frame: beam, rate: 10, min_range: 0.5, max_range: 100, resolution: 0.01}
