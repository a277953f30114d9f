# The boat of survey.py: a BlueBoat with an RTK receiver, an IMU and a Ping that is not exact.
version: 1
topic_namespace: surveyor
base: {type: blueboat_chassis}
parts:
  - {slot: ping, of: ping_mount, sensor: {noise: 0.02}}
  - {type: gps, name: gps, xyz: 0.3 0 0.22, sensor: {rate: 10, noise: 0.02, vertical_noise: 0.03}}
  - {type: imu, name: imu, xyz: 0 0.1 0.2, sensor: {rate: 10}}
hull_displacement: {length: 1.05, width: 0.18, height: 0.18, x: 0.027, y: 0.361, z: 0.059, segments: 6}
