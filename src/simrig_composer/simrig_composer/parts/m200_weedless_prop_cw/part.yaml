# A weedless propeller on an M200 motor. Thrusts are newtons.
drive: {diameter: 0.112, max_thrust: 40.22, min_thrust: -20.1, deadband: 0.2, rotation: cw}
