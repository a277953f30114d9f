# A BlueBoat with T200 propellers and one sensor of each kind.
version: 1
topic_namespace: survey_boat

base:
  type: blueboat_chassis

parts:
  - {slot: motor_port, type: t200_prop_ccw}
  - {slot: motor_stbd, type: t200_prop_cw}
  - {slot: mast, type: blueboat_antenna_mast}
  - {slot: masthead, of: mast, type: lidar, name: lidar}
  - {slot: payload, type: blueboat_payload_bracket}
  - {slot: cargo, of: payload, type: camera, name: camera, xyz: 0.27 0 0}
  - {type: imu, name: imu, parent: payload, xyz: 0 0 0.014}
  - {type: gps, name: gps, xyz: -0.25 -0.2 0.215}

hull_displacement: {length: 1.05, width: 0.18, height: 0.18, x: 0.027, y: 0.361, z: 0.059, segments: 6}
