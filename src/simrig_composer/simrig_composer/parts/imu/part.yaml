# An inertial measurement unit, centred on its origin.
sensor: {kind: imu, rate: 100}
