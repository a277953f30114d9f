# A BlueROV2-style frame, with its origin at the bottom centre: x forward, y to port, z up.
# Thrusters 1 to 4 are level, at 45 degrees. Positive thrust of 5 and 6 pushes down.
slots:
  - &ccw {name: thruster_1, xyz: 0.153 -0.091 0.128, rpy: 0 0 -135deg,
          accepts: [t200_prop_cw, t200_prop_ccw], default: t200_prop_ccw}
  - {<<: *ccw, name: thruster_2, xyz: 0.153 0.091 0.128, rpy: 0 0 135deg}
  - &cw {<<: *ccw, name: thruster_3, xyz: -0.148 -0.0895 0.128, rpy: 0 0 -45deg, default: t200_prop_cw}
  - {<<: *cw, name: thruster_4, xyz: -0.148 0.0895 0.128, rpy: 0 0 45deg}
  - {<<: *ccw, name: thruster_5, xyz: 0.014 -0.111 0.19, rpy: 0 90deg 0}
  - {<<: *cw, name: thruster_6, xyz: 0.011 0.111 0.183, rpy: 0 90deg 0}
  - &body {name: thruster_body_1, xyz: 0.153 -0.091 0.128, rpy: 0 0 -135deg,
           accepts: [t200_thruster], default: t200_thruster}
  - {<<: *body, name: thruster_body_2, xyz: 0.153 0.091 0.128, rpy: 0 0 135deg}
  - {<<: *body, name: thruster_body_3, xyz: -0.148 -0.0895 0.128, rpy: 0 0 -45deg}
  - {<<: *body, name: thruster_body_4, xyz: -0.148 0.0895 0.128, rpy: 0 0 45deg}
  - {<<: *body, name: thruster_body_5, xyz: 0.014 -0.111 0.19, rpy: 0 90deg 0}
  - {<<: *body, name: thruster_body_6, xyz: 0.011 0.111 0.183, rpy: 0 90deg 0}
  - {name: camera, xyz: 0.19 0 0.17, default: camera}
  - {name: sonar, xyz: 0.1 0 0.05}
  - {name: payload, xyz: 0 0 0.012}

# Estimates for a frame of this size, not measurements. Drag acts in the plane of the level thrusters.
hydrodynamics:
  {centre: 0 0 0.128,
   xU: -4, yV: -6, zW: -5, kP: -0.5, mQ: -0.5, nR: -0.5,
   xUabsU: -60, yVabsV: -90, zWabsW: -110, kPabsP: -1.5, mQabsQ: -1.5, nRabsR: -1.5}
