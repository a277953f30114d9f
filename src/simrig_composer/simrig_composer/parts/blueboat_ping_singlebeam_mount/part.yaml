# A strut that hangs from its origin and holds a Ping under water.
slots:
  - {name: ping, xyz: 0 0 -0.24, accepts: [ping_singlebeam], default: ping_singlebeam}
