version: 1
topic_namespace: blueboat
base: {type: blueboat_chassis}
parts:
- {slot: motor_port, type: m200_weedless_prop_ccw}
- {slot: motor_stbd, type: m200_weedless_prop_cw}
hull_displacement: {length: 1.05, width: 0.18, height: 0.18, x: 0.027, y: 0.361, z: 0.059, segments: 6}
