# A T200 thruster's propeller, at 16 V. Thrusts are newtons.
drive: {diameter: 0.076, max_thrust: 51.5, min_thrust: -40.2, rotation: ccw}
