# A six-thruster submersible that neither rises nor sinks.
version: 1
topic_namespace: bluerov2

base:
  type: bluerov2_chassis

parts:
  - {type: imu, name: imu, xyz: 0 0 0.19}
  - {type: depth_sensor, name: gauge, xyz: -0.16 0 0.19}

buoyancy: {net_buoyancy: 0, cob_offset: 0 0 0.04, cob_frame: com}
