# A BlueBoat-style catamaran, 1.2 m by 0.93 m: x forward, y to port, z up.
slots:
  - name: motor_port
    aliases: [prop_port]
    xyz: -0.52 0.301 -0.117
    accepts: [m200_weedless_prop_ccw, t200_prop_ccw]
    default: m200_weedless_prop_ccw
  - name: motor_stbd
    aliases: [prop_stbd]
    xyz: -0.52 -0.301 -0.117
    accepts: [m200_weedless_prop_cw, t200_prop_cw]
    default: m200_weedless_prop_cw
  - {name: flag, xyz: -0.25 0 0.215, accepts: [blueboat_flag], default: blueboat_flag}
  - {name: mast, xyz: -0.25 0.2 0.215, accepts: [blueboat_antenna_mast]}
  - {name: payload, xyz: 0.027 0 0.215}
  - name: ping_mount
    xyz: 0.3 0 0.185
    accepts: [blueboat_ping_singlebeam_mount]
    default: blueboat_ping_singlebeam_mount

# Two M200s give 3.0 m/s ahead, and 1.0 rad/s when they work against each other.
hydrodynamics:
  {yV: -40, zW: -30, kP: -20, mQ: -20, nR: -18,
   xUabsU: -8.94, yVabsV: -90, zWabsW: -50, kPabsP: -40, mQabsQ: -40}
